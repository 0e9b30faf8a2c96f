package task

import "jevbrowser/schemas"

const (
	maxLineBytes = 2100
	maxNodeCost  = 4600
)

// bounded gives a node that fits a reply, marked as partial if it had to be cut.
func bounded(node *schemas.Node) *schemas.Node {
	node = node.Plain()
	for limit := 1600; limit > 10 && nodeCost(node) > maxNodeCost; limit /= 2 {
		node.Partial, node.Options = true, node.Options[:min(len(node.Options), limit/8)]
		node.Options = edited(node.Options, func(option *string) { clip(limit, option) })
		if node.Form != nil {
			node.Form = &schemas.Form{Method: node.Form.Method, Action: schemas.Fit(node.Form.Action, limit)}
		}
		clip(limit, &node.Name, &node.Text, &node.Description, &node.Value, &node.Error, &node.Href)
	}
	return node
}

// nodeCost is at least the ReplyCost of a plain node. It encodes only unusual ones, since a page has many.
func nodeCost(node *schemas.Node) int {
	const fieldCost, stateCost = 40, 36
	if node.Options != nil || node.Form != nil || node.Range != nil || node.Scroll != nil {
		return schemas.ReplyCost(node.Plain())
	}
	cost := 0
	for _, text := range [...]string{node.Ref, node.Parent, string(node.Kind), node.Role, node.Name} {
		cost += 26 + schemas.TextCost(text)
	}
	for _, text := range [...]string{
		node.NameFrom, node.Text, node.Description, node.Value, node.Error, node.Href, node.InputType, node.Private, node.Evidence, node.Look,
	} {
		if text != "" {
			cost += fieldCost + schemas.TextCost(text)
		}
	}
	for _, set := range [...]bool{
		node.Checked != nil, node.Expanded != nil, node.Selected != nil, node.Pressed != nil, node.Filled,
		node.Disabled, node.ReadOnly, node.Required, node.Modal, node.Submits, node.Partial, node.Level > 0,
	} {
		if set {
			cost += stateCost
		}
	}
	return cost
}
