package verify

import (
	"fmt"
	"slices"
	"strings"

	"jevbrowser/host/dates"
	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// states read a node's states by name. A nil answer means that the node has no such state.
var states = map[string]func(*schemas.Node) *bool{
	"checked":  func(node *schemas.Node) *bool { return node.Checked },
	"pressed":  func(node *schemas.Node) *bool { return node.Pressed },
	"selected": func(node *schemas.Node) *bool { return node.Selected },
	"expanded": func(node *schemas.Node) *bool { return node.Expanded },
	"disabled": func(node *schemas.Node) *bool { return &node.Disabled },
}

func parseState(value string) (read func(*schemas.Node) *bool, wanted bool) {
	name, negated := strings.CutPrefix(page.Fold(value), "not ")
	return states[name], !negated
}

// missingControl tests field_equals and control_state. A part of a name is not enough for a proof.
func missingControl(p *page.Page, c schemas.Check) string {
	target := schemas.Target{Name: c.Name, Role: c.Role}
	named := slices.DeleteFunc(locate.Named(p, target), func(node *schemas.Node) bool { return !bears(node, c) })
	switch {
	case len(named) == 0:
		miss := "no control that fits the check is named " + quote(c.Name)
		if near := locate.Nearest(p, target, locate.Read, 1); len(near) > 0 {
			miss += "; the nearest is " + page.Describe(near[0])
		}
		return miss
	case c.Kind == schemas.CheckFieldEquals:
		if slices.ContainsFunc(named, func(node *schemas.Node) bool { return holdsValue(node, c.Value) }) {
			return ""
		}
		if named[0].Private != "" {
			return page.Label(named[0]) + " is private, so its value is never read"
		}
		return page.Label(named[0]) + " holds " + quote(named[0].Value)
	case len(named) > 1:
		return fmt.Sprintf("%d controls are named %s; add a role that tells them apart", len(named), quote(c.Name))
	}
	read, wanted := parseState(c.Value)
	return unless(*read(named[0]) == wanted, "found "+page.Describe(named[0]))
}

// bears says whether a node has the value or state that the check asks about.
func bears(node *schemas.Node, c schemas.Check) bool {
	if c.Kind == schemas.CheckFieldEquals {
		return node.Value != "" || locate.Suits(node, schemas.OpFill) || locate.Suits(node, schemas.OpSelect)
	}
	read, _ := parseState(c.Value)
	return node.Kind != schemas.KindText && read(node) != nil
}

func holdsValue(node *schemas.Node, value string) bool {
	if node.Private != "" {
		return value == "" && !node.Filled
	}
	wire, err := dates.For(node.InputType, value)
	return node.Value == value || err == nil && node.Value == wire
}
