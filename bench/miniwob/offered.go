package main

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// offered is the rule of the measurement. A step names its nodes by the refs of the latest observation, has no
// place within them, and uses an operation that its target lists. Any control takes a click or a key,
// and a key with no target goes to the focus.
func offered(seen *schemas.Slice, step schemas.Step) error {
	if reflect.DeepEqual(step, schemas.Step{Op: schemas.OpPress, Key: step.Key}) {
		return nil
	}
	if seen == nil || step.Target == nil || step.At != nil {
		return errors.New("a step takes an observed target and no coordinates")
	}
	p := &page.Page{Nodes: seen.Nodes}
	for _, target := range []*schemas.Target{step.Target, step.To} {
		if target != nil && (p.Node(target.Ref) == nil || !reflect.DeepEqual(*target, schemas.Target{Ref: target.Ref})) {
			return fmt.Errorf("%+v is not a ref of the observation", *target)
		}
	}
	node, op := p.Node(step.Target.Ref), step.Op
	if op == schemas.OpFillSecret && slices.Contains(node.Ops, schemas.OpFill) || slices.Contains(node.Ops, op) ||
		(op == schemas.OpClick || op == schemas.OpPress) && node.Kind == schemas.KindControl {
		return nil
	}
	return fmt.Errorf("%s does not offer %s", page.Label(node), op)
}
