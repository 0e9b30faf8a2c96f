package main

import (
	"fmt"
	"reflect"
	"slices"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// objection says how a step breaks the rule, if it does. A step names its nodes by the refs of the latest observation, has no
// place within them, and uses an operation that its target lists. Any control takes a click or a key,
// and a key with no target goes to the focus.
func objection(seen *schemas.Slice, step schemas.Step) string {
	if reflect.DeepEqual(step, schemas.Step{Op: schemas.OpPress, Key: step.Key}) {
		return ""
	}
	if seen == nil || step.Target == nil || step.At != nil {
		return "a step takes an observed target and no coordinates"
	}
	p := &page.Page{Nodes: seen.Nodes}
	for _, target := range []*schemas.Target{step.Target, step.To} {
		if target != nil && (p.Node(target.Ref) == nil || !reflect.DeepEqual(*target, schemas.Target{Ref: target.Ref})) {
			return fmt.Sprintf("%+v is not a ref of the observation", *target)
		}
	}
	node, op := p.Node(step.Target.Ref), step.Op
	if op == schemas.OpFillSecret && slices.Contains(node.Ops, schemas.OpFill) || slices.Contains(node.Ops, op) ||
		(op == schemas.OpClick || op == schemas.OpPress) && node.Kind == schemas.KindControl {
		return ""
	}
	return fmt.Sprintf("%s does not offer %s", page.Label(node), op)
}
