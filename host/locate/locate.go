// Package locate finds the node that a person means by a name, a role and the text around it.
package locate

import (
	"maps"
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Purposes that are not the operation of a step.
const (
	// Drop looks for the place where a drag ends.
	Drop schemas.Op = "drop"
	// Read looks for a node whose value or state is to be read.
	Read schemas.Op = "read"
)

// Find gives the equally best matches for a target, in reading order. None means that it is not there, and
// several that it is ambiguous: nothing but the target's own words tells twins apart.
func Find(p *page.Page, t schemas.Target, op schemas.Op) []*schemas.Node {
	if t.Ref != "" {
		if node := p.Node(t.Ref); node != nil {
			return []*schemas.Node{node}
		}
		return nil
	}
	tiers := candidates(p, t, op)
	if len(tiers) == 0 {
		return nil
	}
	area := newArea(p, t.Within)
	for _, rank := range slices.Backward(slices.Sorted(maps.Keys(tiers))) {
		slices.Sort(tiers[rank])
		if positions := area.narrow(slices.Compact(tiers[rank])); len(positions) > 0 {
			return distinct(p, positions)
		}
	}
	return nil
}

// candidates gives the positions of all nodes that could be meant, by rank.
func candidates(p *page.Page, t schemas.Target, op schemas.Op) map[rank][]int {
	name, role := newPhrase(t.Name), newRole(t.Role)
	tiers := map[rank][]int{}
	for i, node := range p.Nodes {
		found := name.in(node)
		if found.closeness == noMatch {
			continue
		}
		if field := labelled(p, i, op, found); field != nil {
			node, found.source = field, fromNeighbour
		}
		fit := role.fit(node)
		if fit == otherRole {
			continue
		}
		if rank, ok := rankOf(p, node, op, found, fit); ok {
			tiers[rank] = append(tiers[rank], p.Position(node.Ref))
		}
	}
	return tiers
}

// labelled gives the field that node i stands for without being tied to it: the only one in a named group,
// or the one straight after a text, if it has no label of its own.
func labelled(p *page.Page, i int, op schemas.Op, found match) *schemas.Node {
	node := p.Nodes[i]
	if !needsField(op) || found.closeness < sameWords || Suits(node, op) {
		return nil
	}
	if node.Role == "text" {
		if i+1 == len(p.Nodes) || op == schemas.OpSetChecked {
			return nil
		}
		next := p.Nodes[i+1]
		if Suits(next, op) && (next.Name == "" || next.NameFrom != "" || next.Name == next.Value) {
			return next
		}
		return nil
	}
	var only *schemas.Node
	for _, member := range p.Subtree(node)[1:] {
		if Suits(member, op) {
			if only != nil {
				return nil
			}
			only = member
		}
	}
	return only
}

// distinct drops the matches that are another match again: a wrapper around it, or a link to the same place.
func distinct(p *page.Page, positions []int) []*schemas.Node {
	var nodes []*schemas.Node
	links := map[[2]string]bool{}
	for i, position := range positions {
		node := p.Nodes[position]
		if i+1 < len(positions) && wraps(p, node, p.Nodes[positions[i+1]]) {
			continue
		}
		if Leads(p, node) {
			link := [2]string{Normal(node.Name), node.Href}
			if links[link] {
				continue
			}
			links[link] = true
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// wraps tells a wrapper from a parent of the same kind, such as a folder that holds one of its own name.
func wraps(p *page.Page, outer, inner *schemas.Node) bool {
	return p.Contains(outer, inner) && (outer.Role != inner.Role || outer.Role != "treeitem")
}

// Leads says whether a link's address tells where it goes, and is no placeholder for a script.
func Leads(p *page.Page, node *schemas.Node) bool {
	if !strings.HasPrefix(node.Href, "http") || strings.HasSuffix(node.Href, "#") {
		return false
	}
	address, fragment, _ := strings.Cut(node.Href, "#")
	here, _, _ := strings.Cut(p.URL, "#")
	return address != here || len(fragment) > 1 && strings.Contains(fragment, "/")
}

// Named gives every node that bears the target's whole name and fits its role.
func Named(p *page.Page, t schemas.Target) []*schemas.Node {
	name, role := newPhrase(t.Name), newRole(t.Role)
	var nodes []*schemas.Node
	for _, node := range p.Nodes {
		if name.in(node).closeness >= sameWords && role.fit(node) != otherRole {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
