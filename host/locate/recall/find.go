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
	controls := inFront(p, controlsIn(p, t.Within))
	keyed := where(controls, s.hasKey)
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
	return s.best(where(controls, s.isReworded))
}

type search struct {
	page   *page.Page
	target schemas.Target
	name   wording
}

func (s search) placed(nodes []*schemas.Node) []*schemas.Node {
	if s.target.Within == "" {
		return nodes
	}
	return locate.Inside(s.page, s.target.Within, nodes)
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
	case shared&(byKey|bySection) != 0 || s.target.Within != "":
		return true
	case isOfRecord(s.page, node) && surroundings(s.page, node, []*schemas.Node{node}) != "":
		return false
	case traits.Section == "":
		return !clash || sectionOf(s.page, node) == ""
	}
	// The target's section is still there, and this node stands in another.
	return !slices.ContainsFunc(s.page.Nodes, func(other *schemas.Node) bool {
		return other.Name == traits.Section && (other.Level > 0 || other.Kind == schemas.KindGroup)
	})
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
	link := traitsOf(s.page, node).Link
	elsewhere := s.target.Traits.Link != "" && link != s.target.Traits.Link
	return !elsewhere && !s.name.opposes(newWording(node.Name)) && !slices.Contains(s.target.Traits.Others, nameOf(node))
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

// isReworded says whether a control with no key is the target in other words.
func (s search) isReworded(node *schemas.Node) bool {
	traits := s.target.Traits
	if traits.Twins || traits.Exact || len(traits.Others) >= maxOthers || slices.Contains(traits.Others, nameOf(node)) ||
		!s.sameKind(node) || !s.name.couldBecome(node.Name) {
		return false
	}
	shared, clash := s.agreement(node)
	if clash || sectionOf(s.page, node) != traits.Section || !s.belongs(node) {
		return false
	}
	other := newWording(node.Name)
	sameMeaning := s.name.holds(other) && other.holds(s.name)
	return sameMeaning || node.Role == s.target.Role && (shared&byClass != 0 || traits.Class == traitsOf(s.page, node).Class)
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
