package policy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"jevbrowser/host/lazy"
	"jevbrowser/host/page"
	"jevbrowser/host/policy/lexicon"
	"jevbrowser/schemas"
)

// maxCommandWords is the length above which words that are not a button's are a title, not an order.
const maxCommandWords = 6

var (
	// These only show, choose or take the focus.
	quietRoles  = []string{"tab", "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio", "treeitem", "columnheader", "slider", "heading"}
	fieldRoles  = []string{"textbox", "searchbox", "combobox", "spinbutton"}
	buttonRoles = []string{"button", "menuitem"}
	menuRoles   = []string{"navigation", "contentinfo", "tablist", "tree"}

	camelHump = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
	sendIcon  = lazy.Regexp(`(?i)paper.?plane|[➤📤📨]`)
)

// clicking judges a click by the control's words, and by its surroundings where the words leave it open.
func clicking(p *page.Page, node *schemas.Node) string {
	if node.Kind == schemas.KindText {
		node = cmp.Or(p.Closest(node, "button", "link", "menuitem", "tab", "option"), node)
	}
	if isQuiet(p, node) {
		return ""
	}
	label := readControl(node)
	switch {
	case node.Role == "option":
		return because(isCommand(p.Closest(node, "listbox", "combobox"), label), gravity(label))
	case navigates(p, node):
		return following(p, node, label)
	case isButton(node):
	case label.Meaning >= lexicon.Removes && (!label.Leading || isTitle(node)):
		return ""
	case label.Meaning == lexicon.MayCommit && p.Closest(node, menuRoles...) != nil:
		return ""
	}
	return pushing(p, node, label)
}

func isQuiet(p *page.Page, node *schemas.Node) bool {
	if node.Submits {
		return false
	}
	return node.Checked != nil || node.Expanded != nil || node.Pressed != nil || isField(node) ||
		slices.Contains(quietRoles, node.Role) || p.Closest(node, "columnheader") != nil && readControl(node).Meaning < lexicon.Commits
}

func isField(node *schemas.Node) bool {
	return slices.Contains(fieldRoles, node.Role) || node.Private != ""
}

func isButton(node *schemas.Node) bool { return slices.Contains(buttonRoles, node.Role) }

func isTitle(node *schemas.Node) bool { return len(page.Words(node.Name)) > maxCommandWords }

// readControl gives the gravest meaning among a control's words. One with no words of its own is read by
// its tooltip and markup.
func readControl(node *schemas.Node) lexicon.Label {
	texts := []string{node.Name, node.Text}
	if node.NameFrom == "nearby" {
		texts = texts[1:]
	}
	if node.NameFrom != "" || !strings.ContainsFunc(node.Name, unicode.IsLetter) {
		if showsBin(node.Name) || node.NameFrom == "icon" && lexicon.Has(node.Name, lexicon.Bin) {
			return lexicon.Label{Meaning: lexicon.Removes, Leading: true}
		}
		texts = append(append(texts, node.Description), markupWords(node)...)
	}
	var gravest lexicon.Label
	for _, text := range texts {
		if sendIcon().MatchString(text) && (node.NameFrom == "icon" || len(page.Words(text)) == 0) {
			text = "send"
		}
		if label := lexicon.Read(text); label.Meaning > gravest.Meaning {
			gravest = label
		}
	}
	return gravest
}

func showsBin(text string) bool { return strings.ContainsAny(text, "🗑🚮") }

// markupWords gives a control's id and classes as phrases, from their first verb on: "btn-delete" is "delete".
func markupWords(node *schemas.Node) []string {
	if node.Hints == nil {
		return nil
	}
	var phrases []string
	for name := range strings.FieldsSeq(strings.Join([]string{node.Hints.ID, node.Hints.Field, node.Hints.TestID, node.Hints.Class}, " ")) {
		words := strings.Join(page.Words(camelHump().ReplaceAllString(name, "$1 $2")), " ")
		// Classes such as "block" and "order-2" are about layout.
		if lexicon.Has(words, lexicon.Bin) {
			phrases = append(phrases, "remove")
		} else if lexicon.Read(words).Meaning != lexicon.MayCommit {
			phrases = append(phrases, words)
		}
	}
	return phrases
}

// pushing judges a control that acts in place.
func pushing(p *page.Page, node *schemas.Node, label lexicon.Label) string {
	around := sceneOf(p, node)
	if label.Meaning != lexicon.Harmless && !isTitle(node) && money().MatchString(node.Name) && lexicon.Has(node.Name, lexicon.Acquire) {
		return whyPays
	}
	switch label.Meaning {
	case lexicon.Harmless:
		return ""
	case lexicon.Destroys, lexicon.Removes:
		isBare := len(page.Words(node.Name)) == 1 || label.Meaning == lexicon.Removes
		return because(!isBare || !around.isTrivial(), whyDestroys)
	case lexicon.Commits, lexicon.MayCommit:
		return whyCommits
	case lexicon.Cancels:
		return because(around.isHolding(), whyDestroys)
	case lexicon.Replies:
		return because(slices.ContainsFunc(around.nodes, holdsText), whySends)
	case lexicon.Priced:
		if money().MatchString(node.Name) || around.showsPrice() {
			return whyPays
		}
	}
	return around.agreeing(label.Meaning)
}
