package page

import (
	"fmt"
	"strconv"
	"strings"

	"jevbrowser/schemas"
)

const (
	maxLabelBytes   = 80
	maxValueBytes   = 200
	maxShownOptions = 12
)

// Label names a node in a few words, such as `button "Search"`.
func Label(node *schemas.Node) string {
	label := node.Role
	if node.Name != "" {
		label += " " + strconv.Quote(Clip(node.Name, maxLabelBytes))
	}
	if node.Look != "" {
		label += " (" + node.Look + ")"
	}
	return label
}

// Describe gives a node with its value and states on one line. A page's words are quoted, so they
// cannot pass for another line.
func Describe(node *schemas.Node) string {
	if node.Role == "text" && node.Look == "" {
		return strconv.Quote(node.Name)
	}
	parts := []string{Label(node)}
	if node.Kind == schemas.KindText && len(node.Name) > maxLabelBytes {
		parts[0] = node.Role + " " + strconv.Quote(node.Name)
	}
	for _, field := range [...][2]string{
		{"text", node.Text}, {"value", node.Value}, {"about", node.Description}, {"error", node.Error},
	} {
		if field[1] != "" {
			parts = append(parts, field[0]+"="+strconv.Quote(Clip(field[1], maxValueBytes)))
		}
	}
	if shown := min(len(node.Options), maxShownOptions); shown > 0 {
		parts = append(parts, fmt.Sprintf("options=%q", node.Options[:shown]))
		if more := len(node.Options) - shown; more > 0 {
			parts = append(parts, fmt.Sprintf("and %d more", more))
		}
	}
	if node.Range != nil {
		parts = append(parts, fmt.Sprintf("range=%g..%g", node.Range.Min, node.Range.Max))
	}
	return strings.Join(append(parts, states(node)...), " ")
}

func states(node *schemas.Node) []string {
	is := func(state *bool) bool { return state != nil && *state }
	isNot := func(state *bool) bool { return state != nil && !*state }
	var words []string
	for _, state := range [...]struct {
		holds bool
		word  string
	}{
		{node.Private != "", node.Private}, {node.Filled, "filled"},
		{node.Private == "" && node.Role == "textbox" && node.InputType != "" && node.InputType != "text", node.InputType},
		{is(node.Checked), "checked"}, {isNot(node.Checked), "unchecked"},
		{is(node.Expanded), "expanded"}, {isNot(node.Expanded), "collapsed"},
		{is(node.Selected), "selected"}, {is(node.Pressed), "pressed"},
		{node.Disabled, "disabled"}, {node.ReadOnly, "read-only"}, {node.Required, "required"},
		{node.Modal, "modal"}, {node.Scroll != nil, "scrolls"}, {node.Partial, "partial"},
		{node.Evidence != "", "maybe-clickable"},
	} {
		if state.holds {
			words = append(words, state.word)
		}
	}
	return words
}

// Outline gives nodes as indented lines with the refs of controls and groups, up to limit bytes. It also
// says how many nodes it holds.
func Outline(nodes []*schemas.Node, limit int) (string, int) {
	var outline strings.Builder
	var open []string
	for i, node := range nodes {
		for len(open) > 0 && open[len(open)-1] != node.Parent {
			open = open[:len(open)-1]
		}
		line := strings.Repeat(" ", len(open))
		if node.Kind != schemas.KindText {
			line += "[" + node.Ref + "] "
		}
		line += Describe(node)
		if outline.Len()+len(line) >= limit {
			if i == 0 {
				return Clip(line, limit), 1
			}
			return outline.String(), i
		}
		outline.WriteString(line + "\n")
		open = append(open, node.Ref)
	}
	return outline.String(), len(nodes)
}

// Context gives the words of the nearest row, card or section around a node that say more than the node.
func (p *Page) Context(node *schemas.Node) string {
	const maxNodes = 12
	for _, group := range p.Ancestors(node) {
		var others []*schemas.Node
		for _, member := range p.Subtree(group) {
			if len(others) == maxNodes {
				break
			}
			if member != node && member.Name != "" {
				others = append(others, member)
			}
		}
		if len(others) > 0 {
			return Clip(Text(others), maxLabelBytes)
		}
	}
	return ""
}
