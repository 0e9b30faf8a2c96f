// Package verify tests a caller's checks against an observed page.
package verify

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const maxDetailBytes = 200

// Check tests one check. When it fails, Detail says what was found instead. A question never passes here,
// because only a model can answer it.
func Check(p *page.Page, c schemas.Check, collected int) schemas.CheckResult {
	miss := missOf(p, c, collected)
	return schemas.CheckResult{Check: c, Passed: miss == "", Detail: miss}
}

// missOf gives what stands against a check, or nothing.
func missOf(p *page.Page, c schemas.Check, collected int) string {
	if err := Validate(c); err != nil {
		return err.Error()
	}
	switch c.Kind {
	case schemas.CheckCollectedCount:
		wanted, _ := strconv.Atoi(c.Value)
		return unless(collected >= wanted, fmt.Sprintf("%d collected", collected))
	case schemas.CheckQuestion:
		return "only Jev can answer a question; set a provider key, or use another kind of check"
	}
	if p == nil {
		return "no page has been read"
	}
	switch c.Kind {
	case schemas.CheckURLContains:
		return unless(addressHolds(p.URL, c.Value), "the address is "+quote(p.URL))
	case schemas.CheckURLMatches:
		return unless(regexp.MustCompile(c.Value).MatchString(p.URL), "the address is "+quote(p.URL))
	case schemas.CheckTextContains:
		return missingText(p, c.Value)
	}
	return missingControl(p, c)
}

// addressHolds also looks in the address as people read it, without its escapes.
func addressHolds(address, value string) bool {
	plain, _ := url.QueryUnescape(address)
	return strings.Contains(address, value) || strings.Contains(plain, value)
}

func unless(holds bool, miss string) string {
	if holds {
		return ""
	}
	return miss
}

func quote(text string) string { return strconv.Quote(page.Clip(text, maxDetailBytes)) }

// missingText looks in what the page shows. What was typed into a field proves nothing, and neither does
// a name that was guessed from an icon's markup.
func missingText(p *page.Page, value string) string {
	wanted := page.Fold(value)
	shown := slices.DeleteFunc(slices.Clone(p.Nodes), func(node *schemas.Node) bool { return node.NameFrom == "icon" })
	text := page.Fold(page.Text(shown))
	if strings.Contains(text, wanted) || acrossNodes(p.Nodes, wanted) {
		return ""
	}
	longest := ""
	for _, word := range page.Words(value) {
		if len(word) > len(longest) && strings.Contains(text, word) {
			longest = word
		}
	}
	for _, node := range p.Nodes {
		if longest != "" && strings.Contains(page.Fold(node.Name), longest) {
			return "the page does not show this text; the nearest is " + quote(node.Name)
		}
	}
	return "the page does not show this text"
}

// acrossNodes finds a text that runs through a link into punctuation, as in "See <a>terms</a>.", where
// the nodes' words joined by spaces would hold a space too many.
func acrossNodes(nodes []*schemas.Node, wanted string) bool {
	if !strings.ContainsAny(wanted, ".,;:!?()\"'") {
		return false
	}
	var text strings.Builder
	open := true
	for _, node := range nodes {
		if node.Name == "" || node.NameFrom != "" {
			continue
		}
		if !open && !strings.ContainsAny(node.Name[:1], ".,;:!?)\"'") {
			text.WriteByte(' ')
		}
		text.WriteString(node.Name)
		open = strings.ContainsAny(node.Name[len(node.Name)-1:], "(\"")
	}
	return strings.Contains(page.Fold(text.String()), wanted)
}
