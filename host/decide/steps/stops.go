package steps

import (
	"fmt"

	"jevbrowser/host/decide"
	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const maxErrorBytes = 200

// unbound answers for a step whose first unsettled end matches no node, or several.
func unbound(s *decide.Situation, step schemas.Step, unsettled []end) decide.Decision {
	e := unsettled[0]
	stop := &decide.Stop{Reason: schemas.TargetAmbiguous}
	offered := e.found
	if len(e.found) > 1 {
		stop.Message = fmt.Sprintf("%s: %d nodes match %s. Choose one, or add `within` or `role` to the target.",
			title(s), len(e.found), locate.Phrase(*e.wanted))
	} else {
		if move, ok := search(s, *e.wanted); ok {
			decision := certain(move)
			decision.Aside = true
			return decision
		}
		stop.Reason, stop.Patient = schemas.TargetNotFound, true
		stop.Message = fmt.Sprintf("%s: nothing on the page matches %s. Choose a candidate, or resume with other steps.",
			title(s), locate.Phrase(*e.wanted))
		offered = locate.Nearest(s.Page, *e.wanted, e.purpose, decide.MaxAlternatives)
	}
	decision := decide.Decision{Stop: stop}
	// An alternative must be a whole move, so none is offered while the step's other end is open too.
	if len(unsettled) == 1 {
		for _, node := range offered[:min(len(offered), decide.MaxAlternatives)] {
			decision.Alternatives = append(decision.Alternatives, decide.Move{Step: e.to(step, node)})
		}
	}
	return decision
}

// unready gives the reason to wait although the target was found, or nil.
func unready(s *decide.Situation, step schemas.Step, node *schemas.Node) *decide.Stop {
	switch step.Op {
	case schemas.OpHover, schemas.OpScroll, schemas.OpCollect, schemas.OpWaitFor:
		return nil
	}
	alreadySet := step.Checked != nil && node.Checked != nil && *step.Checked == *node.Checked
	if node.Disabled && !alreadySet {
		return &decide.Stop{
			Reason: schemas.TargetDisabled, Ref: node.Ref, Patient: true,
			Message: fmt.Sprintf("%s: %s is disabled. The page may need something else first.", title(s), page.Label(node)),
		}
	}
	// A page's title often bears the name of a button that is still to come.
	if step.Op == schemas.OpClick && node.Level == 1 && !s.Waited && s.Spec.Steps[s.StepsDone].Target.Ref == "" {
		return &decide.Stop{
			Reason: schemas.TargetNotFound, Ref: node.Ref, Patient: true,
			Message: fmt.Sprintf("%s: only %s has that name. To click it, give its ref.", title(s), page.Label(node)),
		}
	}
	return nil
}

// refusedForm stops steps that would go on as if a form had been sent, when the page has answered its button by
// pointing at a field's error. Steps or checks that may be about that error go on.
func refusedForm(s *decide.Situation) *decide.Stop {
	goesOn := len(s.Spec.Checks) == 0
	if s.StepsDone < len(s.Spec.Steps) {
		goesOn = s.Spec.Steps[s.StepsDone].Op == schemas.OpClick
	}
	if !goesOn || s.Previous == nil || len(s.History) == 0 {
		return nil
	}
	last, field := s.History[len(s.History)-1], s.Page.Node(s.Page.Focus)
	if field == nil || field.Error == "" || last.Op != schemas.OpClick {
		return nil
	}
	button, was := s.Previous.Node(last.Target), s.Previous.Node(field.Ref)
	// A form that was sent may have emptied a required field.
	if button == nil || !button.Submits || was == nil || was.Value != field.Value || was.Filled != field.Filled ||
		s.Previous.Closest(button, "form", "search") != s.Previous.Closest(was, "form", "search") {
		return nil
	}
	return &decide.Stop{
		Reason: schemas.ValueRejected, Ref: field.Ref,
		Message: fmt.Sprintf("%s was clicked, but the form did not go: %s has the error %q. Resume with steps that mend it and click again.",
			page.Label(button), page.Label(field), page.Clip(field.Error, maxErrorBytes)),
	}
}
