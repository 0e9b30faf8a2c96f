package policy

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"
)

const (
	maxAllowEntries = 1000
	eitherScheme    = `https?://`
)

// Scope is the set of sites that a task may read and act on. The zero value allows none.
type Scope struct{ origins *regexp.Regexp }

// NewScope gives the scope of a task that starts at an address, which may be empty. An entry of allow is
// an origin, a host (with or without www), *.example.com (that domain and all under it), or * for any site.
func NewScope(start string, allow []string) (Scope, error) {
	if len(allow) > maxAllowEntries {
		return Scope{}, fmt.Errorf("%d sites are allowed, but the limit is %d; use entries such as *.example.com", len(allow), maxAllowEntries)
	}
	var patterns []string
	if start != "" {
		first, err := parseOrigin(start)
		if err != nil {
			return Scope{}, err
		}
		patterns = append(patterns, startPattern(first))
	}
	for _, entry := range allow {
		pattern, err := entryPattern(strings.TrimSpace(entry))
		if err != nil {
			return Scope{}, fmt.Errorf("cannot allow %.100q: %w; write it as https://example.com, example.com or *.example.com", entry, err)
		}
		patterns = append(patterns, pattern)
	}
	if len(patterns) == 0 {
		return Scope{}, nil
	}
	origins, err := regexp.Compile("^(?:" + strings.Join(patterns, "|") + ")$")
	return Scope{origins}, err
}

func startPattern(start origin) string {
	if start.isMachine() {
		return regexp.QuoteMeta(start.String())
	}
	if start.port == "" {
		return eitherScheme + hostPattern(start)
	}
	return eitherScheme + hostPattern(start) + "(?:" + start.port + ")?"
}

func hostPattern(o origin) string {
	bare := strings.TrimPrefix(o.host, "www.")
	if o.isMachine() || isPublicSuffix(bare) {
		return regexp.QuoteMeta(o.host)
	}
	return `(?:www\.)?` + regexp.QuoteMeta(bare)
}

func entryPattern(entry string) (string, error) {
	if entry == "*" {
		return eitherScheme + `[^/]+`, nil
	}
	scheme, host, hasScheme := strings.Cut(entry, "://")
	if !hasScheme {
		scheme, host = "https", entry
	}
	host, wildcard := strings.CutPrefix(host, "*.")
	site, err := parseOrigin(scheme + "://" + host)
	if err != nil {
		return "", err
	}
	schemes := eitherScheme
	if hasScheme {
		schemes = site.scheme + "://"
	} else if site.port == ":80" {
		site.port = ""
	}
	switch {
	case wildcard && site.isMachine() && !strings.HasSuffix(site.host, "localhost"):
		return "", errors.New("an IP address has no subdomains")
	case wildcard && !site.isMachine() && isPublicSuffix(site.host):
		return "", errors.New("it covers the sites of many owners")
	case wildcard:
		return schemes + `(?:[a-z0-9_-]+\.)*` + regexp.QuoteMeta(site.host) + site.port, nil
	case hasScheme:
		return regexp.QuoteMeta(site.String()), nil
	default:
		return schemes + hostPattern(site) + site.port, nil
	}
}

func isPublicSuffix(host string) bool {
	host = strings.TrimSuffix(host, ".")
	suffix, _ := publicsuffix.PublicSuffix(host)
	return suffix == host
}

// Allows says whether the address is inside the scope.
func (s Scope) Allows(address string) bool {
	return s.origins != nil && s.origins.MatchString(Origin(address))
}

// Pattern gives a regular expression over origins that means the same in Go and JavaScript.
func (s Scope) Pattern() string {
	if s.origins == nil {
		return `[^\s\S]`
	}
	return s.origins.String()
}
