// Package policy holds the rules that keep a task from doing harm: where it may go, what needs the
// user's word, what must stay hidden and which files may leave the machine.
package policy

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"jevbrowser/host/lazy"
)

// origin is the start of an address as Chrome writes it: lower case, punycode and no default port.
type origin struct{ scheme, host, port string }

var (
	defaultPorts = map[string]string{"http": "80", "https": "443"}
	hostNames    = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	plainHost    = lazy.Regexp(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?$`)
	schemeStart  = lazy.Regexp(`^[a-zA-Z][a-zA-Z0-9+.-]*:(\D|$)`)
)

// splitAddress cuts where Chrome ends the host, which a backslash does too.
func splitAddress(address string) (scheme, authority, rest string) {
	scheme, authority, _ = strings.Cut(address, "://")
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority, rest = authority[:end], authority[end:]
	}
	return strings.ToLower(scheme), authority, rest
}

// parseOrigin reads no further than the host, since Chrome takes paths that net/url refuses. Its errors
// do not repeat the address, which may hold a secret.
func parseOrigin(address string) (origin, error) {
	address = strings.TrimSpace(address)
	scheme, authority, _ := splitAddress(address)
	if defaultPorts[scheme] == "" {
		if schemeStart().MatchString(address) {
			other, _, _ := strings.Cut(scheme, ":")
			if defaultPorts[other] == "" {
				return origin{}, fmt.Errorf("%.20s: addresses are refused; only http and https pages can be opened", other)
			}
		}
		return origin{}, errors.New("the address must start with http:// or https://")
	}
	parsed, err := url.Parse(scheme + "://" + authority[strings.LastIndex(authority, "@")+1:])
	if err != nil {
		return origin{}, errors.New("the address has no valid host and port")
	}
	host, err := canonicalHost(parsed.Hostname())
	if err != nil {
		return origin{}, err
	}
	found := origin{scheme: scheme, host: host}
	if parsed.Port() != "" {
		port, err := strconv.ParseUint(parsed.Port(), 10, 16)
		if err != nil {
			return origin{}, errors.New("the address has a port above 65535")
		}
		if number := strconv.Itoa(int(port)); number != defaultPorts[scheme] {
			found.port = ":" + number
		}
	}
	return found, nil
}

func canonicalHost(host string) (string, error) {
	if ip, err := netip.ParseAddr(host); err == nil && ip.Is6() && ip.Zone() == "" {
		return "[" + ip.String() + "]", nil
	}
	name, err := hostNames.ToASCII(host)
	if err != nil || !plainHost().MatchString(name) {
		return "", errors.New("the address has no valid host")
	}
	return name, nil
}

func (o origin) String() string { return o.scheme + "://" + o.host + o.port }

// isMachine says that the host names a machine, on which each port is another site.
func (o origin) isMachine() bool {
	_, err := netip.ParseAddr(strings.Trim(o.host, "[]"))
	return err == nil || strings.HasSuffix("."+o.host, ".localhost")
}

// CheckURL says why a task cannot open the address.
func CheckURL(address string) error {
	if _, err := parseOrigin(address); err != nil {
		return err
	}
	if strings.ContainsFunc(strings.TrimSpace(address), unicode.IsControl) {
		return errors.New("the address holds a line break or another control character; remove it")
	}
	if _, authority, _ := splitAddress(address); strings.Contains(authority, "@") {
		return errors.New("the address holds a user name or password, which would be stored; remove it and sign in on the page")
	}
	return nil
}

// Origin gives an http or https address's origin as Chrome writes it, and "" for anything else.
func Origin(address string) string {
	found, err := parseOrigin(address)
	if err != nil {
		return ""
	}
	return found.String()
}

// SameSite says whether two addresses share a registrable domain, or on a machine an origin.
func SameSite(a, b string) bool {
	left, leftErr := parseOrigin(a)
	right, rightErr := parseOrigin(b)
	if leftErr != nil || rightErr != nil {
		return false
	}
	return left.site() == right.site()
}

func (o origin) site() string {
	domain, err := publicsuffix.EffectiveTLDPlusOne(o.host)
	if o.isMachine() || err != nil {
		return o.String()
	}
	return domain
}
