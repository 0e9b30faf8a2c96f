// Package recall describes a node so that it can be found on a later visit, and finds it again. It would
// sooner find nothing than another control.
package recall

import (
	"slices"
	"strings"
	"unicode"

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
		t.Within, twins = surroundings(p, node, twins)
	}
	traits := traitsOf(p, node)
	traits.Section = sectionOf(p, node)
	t.Traits = &traits
	if t.Within != "" {
		if lead := leadOf(p, node); lead != t.Within && lead != t.Name {
			traits.Lead = lead
		}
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
	first := slices.IndexFunc(members, func(member *schemas.Node) bool { return member.Name != "" })
	opens := first >= 0 && (members[first] == node || members[first].Name == node.Name && p.Contains(members[first], node))
	return !opens || node.Role == "button"
}

// surroundings gives the nearest text that leaves the fewest twins beside the node, if any, and those twins.
func surroundings(p *page.Page, node *schemas.Node, twins []*schemas.Node) (string, []*schemas.Node) {
	best, remaining, fewest := "", twins, len(twins)+1
	if !isOfRecord(p, node) {
		fewest--
	}
	for _, text := range nearbyTexts(p, node, len(twins) > 1) {
		left := locate.Inside(p, text, twins)
		if len(left) < fewest && slices.Contains(left, node) {
			best, remaining, fewest = text, left, len(left)
		}
		if fewest == 1 {
			break
		}
	}
	return best, remaining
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
		case other.Ref == parent && placeName(other) != "", other.Parent == parent && other.Level > 0:
			return placeName(other)
		case other.Ref == parent:
			parent = other.Parent
		}
	}
	return ""
}

// placeName gives a heading's or group's name. The edges of a page are places even without one.
func placeName(node *schemas.Node) string {
	if node.Name == "" && slices.Contains([]string{"banner", "contentinfo", "complementary", "dialog"}, node.Role) {
		return "(" + node.Role + ")"
	}
	return nameOf(node)
}

// leadOf gives the first text of the node's item, unless it is a number or a time, which change.
func leadOf(p *page.Page, node *schemas.Node) string {
	item := locate.ItemOf(p, node)
	if item == nil {
		return ""
	}
	texts := where(p.Subtree(item), func(member *schemas.Node) bool { return member.Kind == schemas.KindText && member.Role != "img" })
	if len(texts) == 0 || strings.ContainsFunc(texts[0].Name, unicode.IsDigit) {
		return ""
	}
	return nameOf(texts[0])
}

func hasText(p *page.Page, item *schemas.Node, text string) bool {
	return item != nil && slices.ContainsFunc(p.Subtree(item), func(member *schemas.Node) bool { return nameOf(member) == text })
}

// noteOthers keeps a control that is here today from passing for the target once the target is gone.
func noteOthers(p *page.Page, node *schemas.Node, t *schemas.Target) {
	others := where(controlsOf(p), func(other *schemas.Node) bool { return other != node && !sameLink(p, other, node) })
	for _, other := range inside(p, t.Within, where(others, func(other *schemas.Node) bool { return sharesKey(node, other) })) {
		dropSharedKeys(t.Traits, node, other)
	}
	others = where(others, func(other *schemas.Node) bool { return other.Name != node.Name || other.Role != node.Role })
	for _, other := range inside(p, t.Within, similarTo(newWording(t.Name), others)) {
		if len(t.Traits.Others) < maxOthers && !slices.Contains(t.Traits.Others, nameOf(other)) {
			t.Traits.Others = append(t.Traits.Others, nameOf(other))
		}
	}
}

// similarTo keeps the nodes whose name could be a rewording. A long page repeats few names many times.
func similarTo(name wording, nodes []*schemas.Node) []*schemas.Node {
	judged := map[string]bool{}
	return where(nodes, func(node *schemas.Node) bool {
		similar, known := judged[node.Name]
		if !known {
			similar = name.couldBecome(node.Name)
			judged[node.Name] = similar
		}
		return similar
	})
}

func controlsOf(p *page.Page) []*schemas.Node {
	return where(p.Nodes, func(node *schemas.Node) bool { return node.Kind == schemas.KindControl })
}

func inside(p *page.Page, within string, nodes []*schemas.Node) []*schemas.Node {
	if within == "" {
		return nodes
	}
	return locate.Inside(p, within, nodes)
}
