package policy

import (
	"cmp"
	"regexp"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

var (
	dialogRoles = []string{"dialog", "alertdialog"}
	committing  = regexp.MustCompile(`^(buy|pay|purchase|place .*order|order now|delete|erase|send|publish|post|transfer|donate|book now|(confirm|complete|submit) (order|payment|purchase|booking))\b`)
)

// Irreversible says why an action needs the user's word, or "" when it is free to go.
func Irreversible(p *page.Page, action schemas.Action) string {
	target := targetOf(p, action)
	if target == nil || target.Checked != nil || action.Op != schemas.OpClick && action.Op != schemas.OpDoubleClick {
		return ""
	}
	if committing.MatchString(page.Fold(target.Name)) {
		return "its words say that it commits something"
	}
	return ""
}

// targetOf gives the node that takes the action's input, or nil.
func targetOf(p *page.Page, action schemas.Action) *schemas.Node {
	if action.Op == schemas.OpPress {
		return p.Node(cmp.Or(action.Ref, p.Focus))
	}
	return p.Node(action.Ref)
}

// surroundings gives the nodes of the form, dialog or item that holds the node, or else of the page.
func surroundings(p *page.Page, node *schemas.Node) []*schemas.Node {
	if group := p.Closest(node, "form", "search", "dialog", "alertdialog", "row", "listitem", "card", "article"); group != nil {
		return p.Subtree(group)
	}
	return p.Nodes
}
