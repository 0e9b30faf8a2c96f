package locate

import (
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

type roleFit int

const (
	otherRole roleFit = iota
	kindredRole
	sameRole
)

// roleFamilies hold the words that people use for one another, the ARIA roles among them.
var roleFamilies = [][]string{
	{"textbox", "searchbox", "spinbutton", "input", "field", "textfield", "textarea", "editor"},
	{"combobox", "listbox", "select", "dropdown"},
	{"checkbox", "switch", "toggle", "menuitemcheckbox"},
	{"radio", "radiobutton", "menuitemradio"},
	{"menuitem", "menuitemcheckbox", "menuitemradio"},
	{"link", "a", "anchor"},
	{"img", "image", "icon"},
	{"slider", "range"},
	{"dialog", "alertdialog", "modal"},
	{"cell", "gridcell", "columnheader", "rowheader"},
	{"table", "grid", "treegrid"},
	{"region", "section", "group", "card", "article"},
	{"listitem", "item", "card"},
	{"text", "label", "paragraph"},
	{"frame", "iframe"},
}

// role is a wanted role with those that may stand in for it.
type role struct {
	name    string
	kindred []string
}

func newRole(name string) role {
	wanted := role{name: strings.Join(page.Words(name), "")}
	for _, family := range roleFamilies {
		if slices.Contains(family, wanted.name) {
			wanted.kindred = append(wanted.kindred, family...)
		}
	}
	return wanted
}

func (r role) fit(node *schemas.Node) roleFit {
	switch {
	case r.name == "" || r.name == node.Role:
		return sameRole
	case slices.Contains(r.kindred, node.Role),
		// What has no role is called by what it looks like.
		node.Evidence != "" && (r.name == "button" || r.name == "link"),
		node.Role == "combobox" && len(node.Options) == 0 && slices.Contains(r.kindred, "textbox"):
		return kindredRole
	}
	return otherRole
}
