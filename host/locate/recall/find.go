package recall

import (
	"slices"

	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Find gives the nodes that a described target may be today: none, the one, or twins that nothing tells apart.
//
// The name counts first, and the traits choose among namesakes. A control whose name has changed is taken
// only on the word of a key that is its alone, or of a close rewording in the same place.
func Find(p *page.Page, t schemas.Target) []*schemas.Node {
	s := search{page: p, target: t, name: newWording(t.Name)}
	all := namesakes(p, t.Name, t.Role)
	named := where(s.placed(all), s.belongs)
	controls := inFront(p, controlsOf(p))
	keyed := s.placed(where(controls, s.hasKey))
	switch {
	case len(named) > 0 && (len(keyed) == 0 || slices.ContainsFunc(named, s.hasKey)):
		return s.best(named)
	case len(keyed) > 0:
		// If one node has the name and another the key, either could be meant.
		return append(named, s.best(keyed)...)
	}
	// The heading over a form may be reworded. The text of a row is what the row is.
	if moved := where(all, func(node *schemas.Node) bool { return locate.ItemOf(p, node) == nil && s.hasKey(node) }); len(moved) > 0 {
		return s.best(moved)
	}
	similar := s.placed(similarTo(s.name, where(controls, s.sameKind)))
	return s.best(where(similar, s.isReworded))
}

type search struct {
	page   *page.Page
	target schemas.Target
	name   wording
}

func (s search) placed(nodes []*schemas.Node) []*schemas.Node {
	if s.target.Traits.Partly && s.target.Within != "" {
		nodes = locate.PartlyInside(s.page, s.target.Within, nodes)
	} else {
		nodes = inside(s.page, s.target.Within, nodes)
	}
	if lead := s.target.Traits.Lead; lead != "" {
		return where(nodes, func(node *schemas.Node) bool { return hasText(s.page, locate.ItemOf(s.page, node), lead) })
	}
	return nodes
}

func (s search) agreement(node *schemas.Node) (shared agreement, clash bool) {
	traits := traitsOf(s.page, node)
	traits.Section = sectionOf(s.page, node)
	return compare(*s.target.Traits, traits)
}

// belongs says whether a node with the right name can be the target, and not a twin that was left behind.
func (s search) belongs(node *schemas.Node) bool {
	traits := s.target.Traits
	shared, clash := s.agreement(node)
	switch {
	case traits.Twins:
		return shared&byKey != 0 || shared != 0 && !clash
	case shared&byKey == 0 && leadsElsewhere(traits.Link, traitsOf(s.page, node).Link):
		return false
	case shared&(byKey|bySection) != 0 || s.target.Within != "":
		return true
	case s.servesARecord(node):
		return false
	case traits.Section == "":
		return traits.Anywhere || sectionOf(s.page, node) == ""
	}
	// The target's section is still there, and this node stands in another.
	return !slices.ContainsFunc(s.page.Nodes, func(other *schemas.Node) bool {
		return placeName(other) == traits.Section && (other.Level > 0 || other.Kind == schemas.KindGroup)
	})
}

func (s search) servesARecord(node *schemas.Node) bool {
	if !isOfRecord(s.page, node) {
		return false
	}
	text, _ := surroundings(s.page, node, []*schemas.Node{node})
	return text != ""
}

// hasKey says whether a control carries the target's key, under a name that does not speak against it.
func (s search) hasKey(node *schemas.Node) bool {
	shared, _ := compare(*s.target.Traits, traitsOf(s.page, node))
	if shared&byKey == 0 || !s.sameKind(node) {
		return false
	}
	if locate.Normal(nameOf(node)) == locate.Normal(s.target.Name) {
		return true
	}
	if slices.Contains(s.target.Traits.Others, nameOf(node)) {
		return false
	}
	// A link's address says more of what it does than its small words do.
	if link := s.target.Traits.Link; link != "" {
		return link == traitsOf(s.page, node).Link && !s.name.reverses(newWording(node.Name))
	}
	return !s.name.opposes(newWording(node.Name))
}

// sameKind lets a button become a link, or a text box a search box, but neither become the other.
func (s search) sameKind(node *schemas.Node) bool {
	for _, kind := range [][]string{{"button", "link", "generic", "menuitem", "tab"}, {"textbox", "searchbox"}, {"checkbox", "switch"}} {
		if slices.Contains(kind, node.Role) {
			return slices.Contains(kind, s.target.Role)
		}
	}
	return node.Role == s.target.Role
}

// isReworded says whether a control with a similar name and no key is the target in other words.
func (s search) isReworded(node *schemas.Node) bool {
	traits := s.target.Traits
	if traits.Twins || traits.Exact || len(traits.Others) >= maxOthers || slices.Contains(traits.Others, nameOf(node)) {
		return false
	}
	if _, clash := s.agreement(node); clash || sectionOf(s.page, node) != traits.Section || !s.belongs(node) {
		return false
	}
	return s.name.saysAgain(newWording(node.Name), s.topic(node))
}

// topic gives the words that say what the node's place is about: its section, its item, its table's columns
// and the field before it.
func (s search) topic(node *schemas.Node) wording {
	words := s.target.Traits.Section
	if item := locate.ItemOf(s.page, node); item != nil {
		words += " " + locate.ItemText(s.page, item)
	}
	if table := s.page.Closest(node, "table", "grid"); table != nil {
		words += " " + page.Text(where(s.page.Subtree(table), func(cell *schemas.Node) bool { return cell.Role == "columnheader" }))
	}
	if i := s.page.Position(node.Ref); i > 0 && locate.Suits(s.page.Nodes[i-1], schemas.OpFill) {
		words += " " + s.page.Nodes[i-1].Name
	}
	return newWording(words)
}

// best keeps the node that shares every mark that any other shares, and more. Otherwise all stay.
func (s search) best(nodes []*schemas.Node) []*schemas.Node {
	if len(nodes) < 2 || len(nodes) > maxTwins {
		return nodes
	}
	var union agreement
	shares := map[*schemas.Node]agreement{}
	for _, node := range nodes {
		shares[node], _ = s.agreement(node)
		union |= shares[node]
	}
	// A key outweighs the looks and the place.
	if union&byKey != 0 {
		nodes = where(nodes, func(node *schemas.Node) bool { return shares[node]&byKey != 0 })
	}
	if leaders := where(nodes, func(node *schemas.Node) bool { return shares[node] == union }); len(leaders) > 0 {
		nodes = leaders
	}
	return slices.CompactFunc(nodes, func(a, b *schemas.Node) bool { return sameLink(s.page, a, b) })
}
