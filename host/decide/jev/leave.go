package jev

import (
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/schemas"
)

// leaveFieldFirst holds back the click that sends a form until its last field has lost the focus, since a page can
// answer that with another field or an error. A form of one field is sent at once, as leaving may end its editing.
func (d *Decider) leaveFieldFirst(s *decide.Situation, decision decide.Decision) decide.Decision {
	steps := len(s.History)
	if decision.Move == nil || decision.Move.Step.Op != schemas.OpClick || steps == 0 || d.left == steps {
		return decision
	}
	last := s.History[steps-1]
	field, button := s.Page.Node(last.Target), s.Page.Node(decision.Move.Step.Target.Ref)
	typed := last.Op == schemas.OpFill || last.Op == schemas.OpFillSecret
	if !typed || last.Note != "" || field == nil || field.Ref != s.Page.Focus || button == nil || !button.Submits && d.queue == nil {
		return decision
	}
	held := &queue{
		group: groupOf(s.Page, field), ending: &decision, seen: s.Page, steps: steps - 1,
		given: schemas.Step{Op: last.Op, Target: &schemas.Target{Ref: field.Ref}},
	}
	beside := func(node *schemas.Node) bool {
		return node != field && decide.IsField(node) && held.holdsField(s.Page, node)
	}
	if !held.holdsField(s.Page, button) || !slices.ContainsFunc(s.Page.Nodes, beside) {
		return decision
	}
	d.queue, d.left = held, steps
	return decide.Decision{Focus: button.Ref}
}
