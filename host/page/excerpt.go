package page

import "jevbrowser/schemas"

// Excerpt outlines the part of the page that matters most: the surroundings of a ref, else the open
// dialog, else the main content.
func (p *Page) Excerpt(ref string, limit int) string {
	const nodesBefore = 6
	nodes := p.Content()
	if i := p.Position(ref); i >= 0 {
		nodes = p.Nodes[max(0, i-nodesBefore):]
	}
	outline, _ := Outline(nodes, limit)
	return outline
}

// Content gives the open dialog, else the main content, else the whole page.
func (p *Page) Content() []*schemas.Node {
	if modal := p.Modal(); modal != nil {
		return p.Subtree(modal)
	}
	for _, node := range p.Nodes {
		if node.Role == "main" {
			return p.Subtree(node)
		}
	}
	return p.Nodes
}

// Section gives a node with what belongs to it: a group's content, or what stands under a heading.
func (p *Page) Section(node *schemas.Node) []*schemas.Node {
	own := p.Subtree(node)
	if node.Level == 0 {
		return own
	}
	start, end := p.Position(node.Ref), len(p.Nodes)
	if parent := p.Node(node.Parent); parent != nil {
		end = int(p.ends[p.Position(parent.Ref)])
	}
	for i := start + len(own); i < end; i++ {
		if next := p.Nodes[i]; next.Level > 0 && next.Level <= node.Level && next.Parent == node.Parent {
			return p.Nodes[start:i]
		}
	}
	return p.Nodes[start:end]
}
