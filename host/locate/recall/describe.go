// Package recall describes a node so that it can be found on a later visit, and finds it again. It would
// sooner find nothing than another control.
package recall

import (
	"slices"

	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxNameBytes = 300
	// maxTries bounds the texts that are tried as `within`, since each costs a pass over the page.
	maxTries = 6
	// maxOthers bounds the similar names that are kept. With so many, no rewording is trusted.
	maxOthers = 8
	// maxTwins bounds the twins that are compared trait by trait.
	maxTwins = 100
)

// Describe gives the target that finds the node again.
func Describe(p *page.Page, node *schemas.Node) *schemas.Target {
	t := &schemas.Target{Name: nameOf(node), Role: node.Role}
	twins := namesakes(p, t.Name, t.Role)
	if len(twins) > 1 || isOfRecord(p, node) {
		t.Within = surroundings(p, node, twins)
	}
	traits := traitsOf(p, node)
	traits.Section = sectionOf(p, node)
	t.Traits = &traits
	if t.Within != "" {
		twins = locate.Inside(p, t.Within, twins)
	}
	if len(twins) > maxTwins {
		traits = schemas.Traits{Twins: true}
		return t
	}
	for _, twin := range twins {
		if twin != node && !sameLink(p, twin, node) {
			traits.Twins = true
			dropShared(&traits, traitsOf(p, twin), sectionOf(p, twin))
		}
	}
	if node.Kind == schemas.KindControl {
		noteOthers(p, node, t)
	}
	traits.Exact = locate.ItemOf(p, node) != nil && t.Within == "" && p.Closest(node, "navigation", "menu", "menubar") == nil
	return t
}

func nameOf(node *schemas.Node) string { return page.Clip(node.Name, maxNameBytes) }

// namesakes gives the nodes with that name and role. Those behind a modal count only if none is in front.
func namesakes(p *page.Page, name, role string) []*schemas.Node {
	normal := locate.Normal(name)
	return inFront(p, where(p.Nodes, func(node *schemas.Node) bool {
		return node.Role == role && (node.Name == name || locate.Normal(nameOf(node)) == normal)
	}))
}

func inFront(p *page.Page, nodes []*schemas.Node) []*schemas.Node {
	if front := where(nodes, func(node *schemas.Node) bool { return !p.BehindModal(node) }); len(front) > 0 {
		return front
	}
	return nodes
}

func where(nodes []*schemas.Node, holds func(*schemas.Node) bool) []*schemas.Node {
	var kept []*schemas.Node
	for _, node := range nodes {
		if holds(node) {
			kept = append(kept, node)
		}
	}
	return kept
}

func sameLink(p *page.Page, a, b *schemas.Node) bool { return a.Href == b.Href && locate.Leads(p, a) }

// isOfRecord says whether a control acts on the row or card that it stands in. Today's only "Approve" button
// may be in another row tomorrow. A link or text that opens its item names the item itself.
func isOfRecord(p *page.Page, node *schemas.Node) bool {
	item := locate.ItemOf(p, node)
	if item == nil || item == node {
		return false
	}
	members := p.Subtree(item)
	opens := slices.IndexFunc(members, func(member *schemas.Node) bool { return member.Name != "" }) == slices.Index(members, node)
	return !opens || node.Role == "button"
}

// surroundings gives the nearest text that leaves the fewest twins beside the node, or nothing.
func surroundings(p *page.Page, node *schemas.Node, twins []*schemas.Node) string {
	best, fewest := "", len(twins)+1
	if !isOfRecord(p, node) {
		fewest--
	}
	for _, text := range nearbyTexts(p, node, len(twins) > 1) {
		left := locate.Inside(p, text, twins)
		if len(left) < fewest && slices.Contains(left, node) {
			best, fewest = text, len(left)
		}
		if fewest == 1 {
			break
		}
	}
	return best
}

// nearbyTexts lists what could name the node's place: its item's heading and first texts, then wider places.
func nearbyTexts(p *page.Page, node *schemas.Node, wider bool) []string {
	var texts []string
	add := func(text string) {
		if text != "" && len(text) <= maxNameBytes && text != node.Name && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if item := locate.ItemOf(p, node); item != nil {
		members := p.Subtree(item)
		add(item.Name)
		for _, names := range []func(*schemas.Node) bool{
			func(member *schemas.Node) bool { return member.Level > 0 },
			func(member *schemas.Node) bool {
				return member.Kind == schemas.KindText || member.Role == "link" && locate.Leads(p, member)
			},
		} {
			for _, member := range where(members, names) {
				if len(texts) < maxTries/2 {
					add(member.Name)
				}
			}
		}
		add(locate.ItemText(p, item))
	}
	if wider {
		add(sectionOf(p, node))
		before := p.Nodes[:p.Position(node.Ref)]
		for _, other := range slices.Backward(before[max(0, len(before)-maxTries):]) {
			if other.Kind == schemas.KindText && other.Parent == node.Parent {
				add(other.Name)
				break
			}
		}
		for _, group := range p.Ancestors(node) {
			add(group.Name)
		}
	}
	return texts[:min(len(texts), maxTries)]
}

// sectionOf gives the nearest heading before the node in a group around it, or such a group's name.
func sectionOf(p *page.Page, node *schemas.Node) string {
	parent := node.Parent
	for _, other := range slices.Backward(p.Nodes[:p.Position(node.Ref)]) {
		switch {
		case other.Ref == parent && other.Name != "", other.Parent == parent && other.Level > 0:
			return nameOf(other)
		case other.Ref == parent:
			parent = other.Parent
		}
	}
	return ""
}

// noteOthers keeps a control that is here today from passing for the target once the target is gone.
func noteOthers(p *page.Page, node *schemas.Node, t *schemas.Target) {
	name := newWording(t.Name)
	for _, other := range controlsIn(p, t.Within) {
		if other == node || sameLink(p, other, node) {
			continue
		}
		dropSharedKeys(t.Traits, node, other)
		others := t.Traits.Others
		if similar := nameOf(other); len(others) < maxOthers && name.couldBecome(similar) && !slices.Contains(others, similar) {
			t.Traits.Others = append(others, similar)
		}
	}
}

func controlsIn(p *page.Page, within string) []*schemas.Node {
	controls := where(p.Nodes, func(node *schemas.Node) bool { return node.Kind == schemas.KindControl })
	if within == "" {
		return controls
	}
	return locate.Inside(p, within, controls)
}
