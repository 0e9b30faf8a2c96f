// Package page holds a tab's observed content as one tree, and answers questions about it.
package page

import (
	"slices"
	"sync"

	"jevbrowser/schemas"
)

// Page is a tab at one moment, with its frames in place. It never changes once made.
type Page struct {
	TabID int
	URL   string
	Title string
	// Version rises whenever the content differs from the observation before.
	Version int
	// Outside says that the address is outside the task's scope, so nothing was read.
	Outside bool
	// Nodes are in reading order, each after its parent.
	Nodes       []*schemas.Node
	Focus       string
	Scroll      schemas.ScrollRoom
	Dialog      *schemas.Dialog
	Tabs        []schemas.Tab
	Challenge   bool
	Limitations []string
	// Origin is the top document's, and FrameOrigins those of the documents that frame nodes show.
	Origin       string
	FrameOrigins map[string]string

	indexOnce sync.Once
	positions map[string]int32
	// ends[i] is the index after node i's last descendant.
	ends  []int32
	modal *schemas.Node
}

func (p *Page) index() {
	p.indexOnce.Do(func() {
		p.positions = make(map[string]int32, len(p.Nodes))
		p.ends = make([]int32, len(p.Nodes))
		var open []int32
		for i, node := range p.Nodes {
			for len(open) > 0 && p.Nodes[open[len(open)-1]].Ref != node.Parent {
				p.ends[open[len(open)-1]] = int32(i)
				open = open[:len(open)-1]
			}
			p.positions[node.Ref] = int32(i)
			open = append(open, int32(i))
			if node.Modal {
				p.modal = node
			}
		}
		for _, i := range open {
			p.ends[i] = int32(len(p.Nodes))
		}
	})
}

// Position gives the index of a ref in Nodes, or -1.
func (p *Page) Position(ref string) int {
	p.index()
	if i, ok := p.positions[ref]; ok {
		return int(i)
	}
	return -1
}

// Node gives the node with that ref, or nil.
func (p *Page) Node(ref string) *schemas.Node {
	if i := p.Position(ref); i >= 0 {
		return p.Nodes[i]
	}
	return nil
}

// Subtree gives a node followed by its descendants.
func (p *Page) Subtree(node *schemas.Node) []*schemas.Node {
	i := p.Position(node.Ref)
	if i < 0 {
		return nil
	}
	return p.Nodes[i:p.ends[i]]
}

// Contains says whether inner is outer or lies inside it.
func (p *Page) Contains(outer, inner *schemas.Node) bool {
	o, i := p.Position(outer.Ref), p.Position(inner.Ref)
	return o >= 0 && i >= o && i < int(p.ends[o])
}

// Ancestors gives a node's ancestors, nearest first.
func (p *Page) Ancestors(node *schemas.Node) []*schemas.Node {
	var ancestors []*schemas.Node
	for parent := p.Node(node.Parent); parent != nil; parent = p.Node(parent.Parent) {
		ancestors = append(ancestors, parent)
	}
	return ancestors
}

// Closest gives the nearest ancestor with one of the roles, or nil.
func (p *Page) Closest(node *schemas.Node, roles ...string) *schemas.Node {
	for parent := p.Node(node.Parent); parent != nil; parent = p.Node(parent.Parent) {
		if slices.Contains(roles, parent.Role) {
			return parent
		}
	}
	return nil
}

// FormOf says where the node's form is sent, or gives nil.
func (p *Page) FormOf(node *schemas.Node) *schemas.Form {
	for ; node != nil; node = p.Node(node.Parent) {
		if node.Form != nil {
			return node.Form
		}
	}
	return nil
}

// Modal gives the last modal dialog in reading order, or nil.
func (p *Page) Modal() *schemas.Node {
	p.index()
	return p.modal
}

// BehindModal says whether a modal dialog shuts the node out. Lists and menus that a dialog opens are
// often attached outside it, so they count as in front.
func (p *Page) BehindModal(node *schemas.Node) bool {
	modal := p.Modal()
	if modal == nil || p.Contains(modal, node) {
		return false
	}
	if frame := p.Closest(modal, "frame"); frame != nil && !p.Contains(frame, node) {
		return false
	}
	return p.Closest(node, "listbox", "menu") == nil || p.Position(node.Ref) < p.Position(modal.Ref)
}

// OriginOf gives the origin of the document that holds the node.
func (p *Page) OriginOf(node *schemas.Node) string {
	if frame := p.Closest(node, "frame"); frame != nil {
		return p.FrameOrigins[frame.Ref]
	}
	return p.Origin
}
