// Package source gets a jev binary from a git repository or an npm package.
package source

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Source is where releases come from: "npm:" and a package, or a git address with an optional "#ref".
type Source string

const npmPrefix = "npm:"

// Parse reads a source as a person writes it. A local path is made absolute.
func Parse(text string) (Source, error) {
	if spec, named := strings.CutPrefix(text, npmPrefix); named || strings.HasSuffix(text, ".tgz") {
		if strings.HasSuffix(spec, ".tgz") && !strings.Contains(spec, "://") {
			path, err := existing(strings.TrimPrefix(spec, "file:"))
			return Source(npmPrefix + path), err
		}
		return Source(npmPrefix + spec), checkWord(spec)
	}
	address, ref := splitRef(strings.TrimPrefix(text, "git+"))
	err := checkWord(address)
	if ref != "" {
		err = errors.Join(err, checkWord(ref))
		ref = "#" + ref
	}
	if err != nil {
		return "", err
	}
	// As for git, a colon before the first slash makes an address remote.
	if scheme, _, hasColon := strings.Cut(address, ":"); !hasColon || strings.Contains(scheme, "/") {
		address, err = existing(address)
	}
	return Source(address + ref), err
}

func splitRef(text string) (address, ref string) {
	if _, err := os.Stat(text); err == nil {
		return text, "" // a folder's name may hold a #
	}
	if at := strings.LastIndex(text, "#"); at >= 0 {
		return text[:at], text[at+1:]
	}
	return text, ""
}

// checkWord refuses what git or npm would take for an option.
func checkWord(word string) error {
	if word == "" || strings.HasPrefix(word, "-") || strings.ContainsFunc(word, unicode.IsControl) {
		return fmt.Errorf("%q is no source: give a git address or folder, a .tgz package, or npm:NAME", word)
	}
	return nil
}

func existing(path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the source %s is not there: give a git address or folder, a .tgz package, or npm:NAME", path)
	}
	return filepath.Abs(path)
}

// Set lets a Source be a flag.
func (s *Source) Set(text string) (err error) {
	*s, err = Parse(text)
	return err
}

// Type names the flag's value in help.
func (*Source) Type() string { return "source" }

// Local says whether the source is on this machine.
func (s Source) Local() bool {
	place := strings.TrimPrefix(string(s), npmPrefix)
	return strings.HasPrefix(place, "/") || strings.HasPrefix(place, "file:")
}

func (s Source) String() string { return string(s.Public()) }

// Public leaves out a token or password in the address.
func (s Source) Public() Source {
	place := strings.TrimPrefix(string(s), npmPrefix)
	address, err := url.Parse(place)
	if err != nil || address.User == nil || !strings.HasPrefix(address.Scheme, "http") {
		return s
	}
	address.User = nil
	return Source(strings.TrimSuffix(string(s), place) + address.String())
}
