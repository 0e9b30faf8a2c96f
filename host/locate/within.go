package locate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// span is a run of positions in reading order, without its end.
type span struct{ start, end int }

func spanOf(p *page.Page, node *schemas.Node) span {
	if node == nil {
		return span{0, len(p.Nodes)}
	}
	start := p.Position(node.Ref)
	return span{start, start + len(p.Subtree(node))}
}

// of gives those of the sorted positions that lie in the span.
func (s span) of(positions []int) []int {
	start, _ := slices.BinarySearch(positions, s.start)
	end, _ := slices.BinarySearch(positions, s.end)
	return positions[start:end]
}

// IsItem says whether a node is one record among others, so that its text speaks for nothing beside it.
func IsItem(node *schemas.Node) bool {
	switch node.Role {
	case "row", "listitem", "card", "article", "treeitem", "option":
		return true
	}
	return false
}

// area is the part of a page that a target's `within` names.
type area struct {
	page *page.Page
	text phrase
	// whole and partial are the anchors: the nodes whose text is the phrase, or holds it.
	whole, partial []*schemas.Node
	// strict keeps a loose text from speaking for the items beside it.
	strict bool
}

// Inside keeps the nodes, given in reading order, that belong to the row, card or section with exactly
// that text. Unlike a target's `within`, it takes no part of a text for the whole.
func Inside(p *page.Page, within string, nodes []*schemas.Node) []*schemas.Node {
	if len(nodes) == 0 {
		return nil
	}
	a := newArea(p, within)
	a.strict = true
	a.partial = slices.DeleteFunc(a.partial, func(node *schemas.Node) bool {
		return !IsItem(node) || Normal(ItemText(p, node)) != a.text.text
	})
	return a.keep(nodes)
}

// PartlyInside is Inside as a target's `within` means it, which a part of a text may be.
func PartlyInside(p *page.Page, within string, nodes []*schemas.Node) []*schemas.Node {
	if len(nodes) == 0 {
		return nil
	}
	return newArea(p, within).keep(nodes)
}

func (a area) keep(nodes []*schemas.Node) []*schemas.Node {
	positions := make([]int, len(nodes))
	for i, node := range nodes {
		positions[i] = a.page.Position(node.Ref)
	}
	var kept []*schemas.Node
	for _, position := range a.narrow(positions) {
		kept = append(kept, a.page.Nodes[position])
	}
	return kept
}

// ItemText gives the words of a row or card, without those of its controls.
func ItemText(p *page.Page, item *schemas.Node) string {
	return page.Text(slices.DeleteFunc(slices.Clone(p.Subtree(item)), func(node *schemas.Node) bool {
		return node.Kind != schemas.KindText
	}))
}

func newArea(p *page.Page, within string) area {
	a := area{page: p, text: newPhrase(within)}
	if a.text.text == "" {
		return a
	}
	// A row such as "Ann" that lacks the control must not pass the turn to the row "Ann Lee".
	listsWithWhole := map[string]bool{}
	for _, node := range p.Nodes {
		switch max(a.text.compare(node.Name), a.text.compare(node.Text), a.text.compare(node.Value)) {
		case noMatch:
		case partly:
			a.partial = append(a.partial, node)
		default:
			a.whole = append(a.whole, node)
			if item := ItemOf(p, node); item != nil {
				listsWithWhole[item.Parent] = true
			}
		}
	}
	a.partial = slices.DeleteFunc(a.partial, func(node *schemas.Node) bool {
		item := ItemOf(p, node)
		return item != nil && listsWithWhole[item.Parent]
	})
	if len(a.whole)+len(a.partial) == 0 {
		a.partial = a.spreadAnchors()
	}
	return a
}

// ItemOf gives the node itself if it is an item, else the nearest item around it, or nil. An item that holds
// one control and nothing else, as in a row's list of actions, yields to an item around it.
func ItemOf(p *page.Page, node *schemas.Node) *schemas.Node {
	var bare *schemas.Node
	for ; node != nil; node = p.Node(node.Parent) {
		if !IsItem(node) {
			continue
		}
		if node.Kind != schemas.KindGroup || !holdsOneControl(p.Subtree(node)) {
			return node
		}
		bare = cmp.Or(bare, node)
	}
	return bare
}

func holdsOneControl(subtree []*schemas.Node) bool {
	first := slices.IndexFunc(subtree, func(node *schemas.Node) bool { return node.Kind != schemas.KindGroup })
	return first == len(subtree)-1 && subtree[first].Kind == schemas.KindControl
}

// spreadAnchors gives the items whose text holds the phrase across several nodes, such as two cells.
func (a area) spreadAnchors() []*schemas.Node {
	if len(a.text.words) < 2 {
		return nil
	}
	texts := map[*schemas.Node][]*schemas.Node{}
	for _, node := range a.page.Nodes {
		if item := ItemOf(a.page, node); item != nil {
			texts[item] = append(texts[item], node)
		}
	}
	var anchors []*schemas.Node
	for item, members := range texts {
		text := page.Text(members)
		if a.text.ruledOut(text) {
			continue
		}
		text = page.Fold(text)
		lacks := func(part string) bool {
			part = strings.TrimFunc(part, isSymbol)
			return part != "" && !holds(text, part)
		}
		if !slices.ContainsFunc(strings.Fields(a.text.text), lacks) {
			anchors = append(anchors, item)
		}
	}
	return anchors
}

// narrow keeps those of the sorted positions that belong to the area.
func (a area) narrow(positions []int) []int {
	if a.text.text == "" {
		return positions
	}
	for _, anchors := range [][]*schemas.Node{a.whole, a.partial} {
		var spans []span
		for _, anchor := range anchors {
			if reach, ok := a.reach(anchor, positions); ok && !a.onlyMentions(anchor, reach.of(positions)) {
				spans = append(spans, reach)
			}
		}
		var kept []int
		for _, reach := range tightest(spans) {
			kept = append(kept, a.outermost(reach, positions)...)
		}
		if len(kept) > 0 {
			slices.Sort(kept)
			return slices.Compact(kept)
		}
	}
	return nil
}

// onlyMentions says that the positions all lie in records beside an anchor that is no title of theirs: a search
// field that holds the phrase, or a sentence such as "Ann was archived".
func (a area) onlyMentions(anchor *schemas.Node, positions []int) bool {
	p := a.page
	typed := a.text.compare(anchor.Name) == noMatch && a.text.compare(anchor.Text) == noMatch
	sentence := anchor.Kind == schemas.KindText && anchor.Level == 0 &&
		strings.ContainsFunc(strings.Replace(Normal(anchor.Name), a.text.text, "", 1), unicode.IsLetter)
	if !typed && !sentence || p.Closest(anchor, "row", "listitem", "article") != nil {
		return false
	}
	return !slices.ContainsFunc(positions, func(position int) bool {
		item := ItemOf(p, p.Nodes[position])
		// A card may be only a part of the card that the sentence names.
		return item == nil || p.Contains(item, anchor) || sentence && item.Role == "card" || holdsOneControl(p.Subtree(item))
	})
}

// tightest drops each span that holds another.
func tightest(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var kept []span
	for i, s := range spans {
		if i+1 == len(spans) || spans[i+1].end > s.end {
			kept = append(kept, s)
		}
	}
	return kept
}

// outermost prefers a section's own controls to those of the items nested in it.
func (a area) outermost(reach span, positions []int) []int {
	inside := reach.of(positions)
	own := slices.DeleteFunc(slices.Clone(inside), func(position int) bool {
		item := ItemOf(a.page, a.page.Nodes[position])
		return item != nil && a.page.Position(item.Ref) > reach.start
	})
	if len(own) > 0 {
		return own
	}
	return inside
}

// reach gives the smallest stretch that the anchor speaks for and that holds one of the positions.
func (a area) reach(anchor *schemas.Node, positions []int) (span, bool) {
	p := a.page
	holds := func(s span) bool { return len(s.of(positions)) > 0 }
	if own := spanOf(p, anchor); holds(own) {
		return own, true
	}
	if anchor.Level > 0 {
		section, last := a.underHeading(anchor)
		if holds(section) || !last {
			return section, holds(section)
		}
	}
	leftRecord := false
	for branch := anchor; ; {
		leftRecord = leftRecord || bounds(branch)
		parent := p.Node(branch.Parent)
		around := spanOf(p, parent)
		inside := around.of(positions)
		switch {
		case len(inside) == 0 && parent != nil:
			branch = parent
			continue
		case len(inside) == 0:
			return span{}, false
		case leftRecord:
			// A tag in a card speaks for the card, but neither a row for the next row nor a reply for its post.
			item := ItemOf(p, anchor)
			nested := item != nil && parent != nil && item != parent && item.Role == parent.Role
			return around, parent != nil && IsItem(parent) && !nested && !a.inPeer(branch, inside[0])
		}
		if run, ok := a.runAfter(anchor, inside); ok && (parent == nil || len(inside) > 1) {
			return run, true
		}
		if parent == nil || anchor.Level > 0 {
			return around, parent != nil
		}
		first := ItemOf(p, p.Nodes[inside[0]])
		return around, parent.Role != "main" && (!a.strict || first == nil || p.Contains(first, anchor))
	}
}

// bounds says whether a group keeps its text to itself.
func bounds(node *schemas.Node) bool {
	switch node.Role {
	case "cell", "gridcell", "rowheader", "generic":
		return false
	}
	return node.Kind == schemas.KindGroup || IsItem(node)
}

// inPeer says whether the position lies in a sibling of the branch that has the same role.
func (a area) inPeer(branch *schemas.Node, position int) bool {
	node := a.page.Nodes[position]
	for node != nil && node.Parent != branch.Parent {
		node = a.page.Node(node.Parent)
	}
	return node != nil && node.Role == branch.Role
}

// underHeading gives what follows a heading, up to the next of its level. It also says whether the heading
// is its group's only one, and so stands for all of the group.
func (a area) underHeading(heading *schemas.Node) (section span, alone bool) {
	p := a.page
	group := spanOf(p, p.Node(heading.Parent))
	rival := func(node *schemas.Node) bool {
		return node.Level > 0 && node.Level <= heading.Level && node.Parent == heading.Parent
	}
	start := p.Position(heading.Ref)
	if next := slices.IndexFunc(p.Nodes[start+1:group.end], rival); next >= 0 {
		return span{start, start + 1 + next}, false
	}
	return span{start, group.end}, heading.Parent != "" && !slices.ContainsFunc(p.Nodes[group.start:start], rival)
}

// runAfter serves lists with no markup around their lines: the controls straight after a text belong to it,
// provided that the list starts with a text and not with a control.
func (a area) runAfter(anchor *schemas.Node, positions []int) (span, bool) {
	nodes := a.page.Nodes
	isControl := func(i int) bool { return nodes[i].Kind == schemas.KindControl && nodes[i].Parent == anchor.Parent }
	before := positions[0] - 1
	for before >= 0 && isControl(before) && nodes[before] != anchor {
		before--
	}
	if anchor.Kind != schemas.KindText || before < 0 || nodes[before].Level > 0 || nodes[before].Parent != anchor.Parent {
		return span{}, false
	}
	start := a.page.Position(anchor.Ref)
	run := span{start, start + 1}
	for run.end < len(nodes) && isControl(run.end) {
		run.end++
	}
	return run, len(run.of(positions)) > 0
}
