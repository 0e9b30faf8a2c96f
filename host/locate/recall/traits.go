package recall

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// traitsOf gives the traits that a node has by itself.
func traitsOf(p *page.Page, node *schemas.Node) schemas.Traits {
	traits := schemas.Traits{Look: node.Look}
	if hints := node.Hints; hints != nil {
		classes := strings.Fields(hints.Class)
		slices.Sort(classes)
		traits.Hints = schemas.Hints{
			Tag: hints.Tag, ID: chosen(hints.ID), Field: chosen(hints.Field), TestID: chosen(hints.TestID),
			Class: strings.Join(classes, " "),
		}
	}
	if locate.Leads(p, node) {
		traits.Link = linkOf(p, node.Href)
	}
	return traits
}

// chosen drops a key that a program seems to have counted out, such as row-3 or :r1:. On another day it
// belongs to another element.
func chosen(key string) string {
	if strings.ContainsAny(key, "0123456789:«") || strings.HasPrefix(key, "_r_") {
		return ""
	}
	return key
}

// linkOf shortens an address. Its query and fragment can hold a token, so only their digest is kept.
func linkOf(p *page.Page, href string) string {
	address, err := url.Parse(href)
	if err != nil {
		return ""
	}
	link := strings.TrimPrefix(address.Scheme+"://"+address.Host, p.Origin) + address.EscapedPath()
	if rest := address.RawQuery + address.Fragment; rest != "" {
		link += fmt.Sprintf("?%.6x", sha256.Sum256([]byte(rest)))
	}
	return link
}

// leadsElsewhere compares the last word of two links' paths. What comes before it, and any number, may name
// today's record.
func leadsElsewhere(recorded, now string) bool {
	lastWord := func(link string) string {
		path, _, _ := strings.Cut(link, "?")
		for _, segment := range slices.Backward(strings.Split(path, "/")) {
			if segment != "" && !strings.ContainsAny(segment, "0123456789") {
				return segment
			}
		}
		return ""
	}
	return recorded != "" && now != "" && lastWord(recorded) != lastWord(now)
}

// keys are the traits that a page's authors give to one control alone.
func keys(t *schemas.Traits) [4]*string { return [...]*string{&t.ID, &t.TestID, &t.Field, &t.Link} }

// marks are all the traits that can tell twins apart, the keys first.
func marks(t *schemas.Traits) []*string {
	own := keys(t)
	return append(own[:], &t.Look, &t.Section, &t.Class)
}

// dropShared keeps only the traits that tell the target from a twin.
func dropShared(traits *schemas.Traits, twin schemas.Traits, section string) {
	twin.Section = section
	theirs := marks(&twin)
	for i, mark := range marks(traits) {
		if *mark == *theirs[i] {
			*mark = ""
		}
	}
}

func sharesKey(node, other *schemas.Node) bool {
	same := func(own, theirs string) bool { return own != "" && own == theirs }
	own, theirs := node.Hints, other.Hints
	return same(node.Href, other.Href) ||
		own != nil && theirs != nil && (same(own.ID, theirs.ID) || same(own.TestID, theirs.TestID) || same(own.Field, theirs.Field))
}

// dropSharedKeys forgets the keys that another control has too, such as the field name of a radio button.
func dropSharedKeys(traits *schemas.Traits, node, other *schemas.Node) {
	if node.Href == other.Href {
		traits.Link = ""
	}
	if other.Hints == nil {
		return
	}
	theirs := keys(&schemas.Traits{Hints: *other.Hints})
	for i, key := range keys(traits) {
		if *key == *theirs[i] {
			*key = ""
		}
	}
}

// agreement has a bit for each recorded mark that a node shares.
type agreement uint

const (
	byKey     agreement = 1<<4 - 1
	bySection agreement = 1 << 5
	byClass   agreement = 1 << 6
)

// compare says which recorded marks the other traits share, and whether one of their keys is another.
func compare(recorded, now schemas.Traits) (shared agreement, clash bool) {
	theirs := marks(&now)
	for i, mark := range marks(&recorded) {
		switch bit := agreement(1) << i; {
		case *mark == "" || *theirs[i] == "":
		case *mark == *theirs[i]:
			shared |= bit
		case bit&byKey != 0:
			clash = true
		}
	}
	return shared, clash
}
