package schemas

import "fmt"

// packedTexts is how many texts a packed node has of its own.
const packedTexts = 4

// Packed is a list of nodes as it travels. Most nodes of a large page differ in only four texts, and
// sending the rest once makes the message about a third of the size.
type Packed struct {
	// Shapes are nodes whose ref, parent, name and href do not count.
	Shapes []Node `json:"shapes"`
	// Shape holds an index into Shapes for each node.
	Shape []int `json:"shape"`
	// Texts holds the ref, parent, name and href of each node in turn.
	Texts []string `json:"texts"`
}

// Unpack turns each edit's Packed into its Nodes. Nodes of one shape share its slices and pointers.
func (o *Observation) Unpack() error {
	for _, document := range o.Documents {
		for i := range document.Edits {
			edit := &document.Edits[i]
			if edit.Packed == nil {
				continue
			}
			nodes, err := edit.Packed.nodes()
			if err != nil {
				return err
			}
			edit.Nodes, edit.Packed = nodes, nil
		}
	}
	return nil
}

func (p *Packed) nodes() ([]*Node, error) {
	if len(p.Texts) != packedTexts*len(p.Shape) {
		return nil, fmt.Errorf("the browser sent %d texts for %d nodes", len(p.Texts), len(p.Shape))
	}
	nodes := make([]*Node, len(p.Shape))
	for i, shape := range p.Shape {
		if shape < 0 || shape >= len(p.Shapes) {
			return nil, fmt.Errorf("the browser sent a node of shape %d, and %d shapes", shape, len(p.Shapes))
		}
		node, own := p.Shapes[shape], p.Texts[packedTexts*i:]
		node.Ref, node.Parent, node.Name, node.Href = own[0], own[1], own[2], own[3]
		nodes[i] = &node
	}
	return nodes, nil
}
