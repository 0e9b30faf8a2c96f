// Package view picks what a model sees of a task: the parts of the page that bear on the goal, what changed,
// and a bounded memory. Its size has a limit whatever the size of the page.
package view

import (
	"cmp"
	"fmt"
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxNodeBytes = 700
	// lineBytes is what a line of the outline costs beyond its node's name.
	lineBytes = 12
	// captions is how many texts of its row or card come along with a node.
	captions = 3
)

// Budget bounds a view.
type Budget struct {
	Controls  int
	TextBytes int
}

// Usual shows an ordinary page whole.
var Usual = Budget{Controls: 150, TextBytes: 7000}

// Halved is the budget to try after a request was too large.
func (b Budget) Halved() Budget { return Budget{b.Controls / 2, b.TextBytes / 2} }

// Focus overrides the ranking for some nodes.
type Focus struct {
	// Pinned nodes come first.
	Pinned map[*schemas.Node]bool
	// Dropped texts are left out, unless they report an error.
	Dropped map[*schemas.Node]bool
}

// View is a page cut down to a budget.
type View struct {
	State  State
	Budget Budget
	// Nodes are those shown, in reading order.
	Nodes []*schemas.Node
	// Hidden are the controls that did not fit, the most relevant first.
	Hidden []*schemas.Node
	// Terms are the words that the task is about.
	Terms Terms
}

// Of makes the view of a situation.
func Of(s *decide.Situation, budget Budget, focus Focus) *View {
	v := &View{Budget: budget, Terms: TermsOf(s.Spec)}
	kept := selection{page: s.Page, left: budget, has: map[*schemas.Node]bool{}, captioned: map[*schemas.Node]bool{}}
	for _, node := range byRelevance(s, v.Terms, focus.Pinned) {
		if focus.Dropped[node] && !Alarming(s.Page, node) {
			continue
		}
		if !kept.take(node) && node.Kind == schemas.KindControl {
			v.Hidden = append(v.Hidden, node)
		}
	}
	v.Hidden = slices.DeleteFunc(v.Hidden, func(node *schemas.Node) bool { return kept.has[node] })
	for _, node := range s.Page.Nodes {
		if kept.has[node] {
			v.Nodes = append(v.Nodes, node)
		}
	}
	v.State = stateOf(s)
	v.State.Page.Content = outline(s.Page, kept.has)
	return v
}

type selection struct {
	page           *page.Page
	left           Budget
	has, captioned map[*schemas.Node]bool
}

// take adds a node, with its groups and the words that say which record it belongs to.
func (k *selection) take(node *schemas.Node) bool {
	if !k.add(node) {
		return false
	}
	item := locate.ItemOf(k.page, node)
	if item == nil || k.captioned[item] {
		return true
	}
	k.captioned[item] = true
	taken := 0
	for _, member := range k.page.Subtree(item) {
		if taken < captions && member.Kind == schemas.KindText && k.add(member) {
			taken++
		}
	}
	return true
}

func (k *selection) add(node *schemas.Node) bool {
	cost := min(len(node.Name), maxNodeBytes) + lineBytes
	switch {
	case k.has[node]:
		return true
	case node.Kind == schemas.KindControl && k.left.Controls > 0:
		k.left.Controls--
	case node.Kind != schemas.KindControl && k.left.TextBytes >= cost:
		k.left.TextBytes -= cost
	default:
		return false
	}
	for ; node != nil && !k.has[node]; node = k.page.Node(node.Parent) {
		k.has[node] = true
	}
	return true
}

// outline writes the kept nodes, and marks each stretch that is left out.
func outline(p *page.Page, kept map[*schemas.Node]bool) string {
	const noLimit = 1 << 30
	var lines []*schemas.Node
	gap := 0
	mark := func(parent string) {
		if gap > 0 {
			lines = append(lines, &schemas.Node{Ref: "gap", Kind: schemas.KindText, Parent: parent, Role: fmt.Sprintf("(%d left out)", gap)})
		}
		gap = 0
	}
	for _, node := range p.Nodes {
		if !kept[node] {
			if node.Kind != schemas.KindGroup && !p.BehindModal(node) {
				gap++
			}
			continue
		}
		mark(node.Parent)
		line := *node
		line.Name = page.Clip(node.Name, maxNodeBytes)
		lines = append(lines, &line)
	}
	mark("")
	text, _ := page.Outline(lines, noLimit)
	return cmp.Or(text, "(empty)")
}
