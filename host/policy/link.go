package policy

import (
	"net/url"
	"slices"
	"strings"

	"jevbrowser/host/lazy"
	"jevbrowser/host/page"
	"jevbrowser/host/policy/lexicon"
	"jevbrowser/schemas"
)

var (
	readingPath = lazy.Regexp(`(?i)[/.](help|support|docs?|faqs?|wiki|blog|news|articles?|questions|guides?|kb|learn|reference|manual|search|tags?)[/.?]`)
	// dealPath is where a form posts a new order, payment or message.
	dealPath     = lazy.Regexp(`(?i)/(orders|payments?|purchases|charges|transfers|transactions|bookings|reservations|donations|messages|comments)(/(new|create))?/?(\?|$)`)
	actionFields = []string{"action", "do", "op", "cmd", "_method"}
)

// navigates says that a link leads to another page. One that leads nowhere is a button.
func navigates(p *page.Page, node *schemas.Node) bool {
	if node.Role != "link" || node.Href == "" || strings.HasPrefix(strings.ToLower(node.Href), "javascript:") {
		return false
	}
	address, fragment, _ := strings.Cut(node.Href, "#")
	here, _, _ := strings.Cut(p.URL, "#")
	return address != here || strings.HasPrefix(fragment, "/")
}

// following judges a link to another page. Such a page may act as it loads, so a plain order stops,
// unless it stands in a menu or leads to something to read.
func following(p *page.Page, link *schemas.Node, label lexicon.Label) string {
	if Origin(link.Href) == "" || readingPath().MatchString(link.Href) {
		return ""
	}
	isOrder := label.Leading && !isTitle(link)
	switch {
	case !isTitle(link) && addressDestroys(link.Href) && !sceneOf(p, link).isTrivial():
		return whyAddress
	case isOrder && (label.Meaning == lexicon.Destroys || label.Meaning == lexicon.Removes),
		isOrder && label.Meaning == lexicon.Commits && p.Closest(link, append(menuRoles, "banner")...) == nil,
		label.Meaning == lexicon.MayCommit && namesOneThing(link.Href) && addressMeaning(link.Href) >= lexicon.MayCommit,
		label.Meaning == lexicon.Cancels, label.Meaning == lexicon.Assent, label.Meaning == lexicon.Final:
		return pushing(p, link, label)
	}
	return ""
}

// addressDestroys says whether merely opening an address may delete, pay or send.
func addressDestroys(address string) bool {
	if readingPath().MatchString(address) {
		return false
	}
	meaning := addressMeaning(address)
	return meaning == lexicon.Destroys || meaning == lexicon.Commits && namesOneThing(address)
}

func namesOneThing(address string) bool {
	_, _, rest := splitAddress(address)
	return strings.ContainsAny(rest, "0123456789")
}

// addressMeaning reads the verb in an address: in a query field that names one, or else at the path's end.
func addressMeaning(address string) lexicon.Meaning {
	const maxWords = 3
	parsed, err := url.Parse(address)
	if err != nil {
		return lexicon.Unknown
	}
	// The noun goes with its verb in either order: /orders/7/cancel and /delete/7.
	var names []string
	for _, segment := range slices.Backward(strings.Split(parsed.Path, "/")) {
		if segment != "" && !strings.ContainsAny(segment, "0123456789") && len(names) < 2 {
			name, _, _ := strings.Cut(segment, ".")
			names = append(names, camelHump().ReplaceAllString(name, "$1 $2"))
		}
	}
	var phrases []string
	for _, field := range actionFields {
		phrases = append(phrases, parsed.Query().Get(field))
	}
	if len(names) > 0 && len(page.Words(names[0])) <= maxWords {
		phrases = append(phrases, names[0])
		if len(names) > 1 && lexicon.Read(names[0]).Meaning != lexicon.Unknown {
			phrases[len(phrases)-1] += " " + strings.TrimSuffix(names[1], "s")
		}
	}
	gravest := lexicon.Unknown
	for _, phrase := range phrases {
		if label := lexicon.Read(phrase); label.Leading {
			gravest = max(gravest, label.Meaning)
		}
	}
	return gravest
}
