// Package steps is the decider that follows a caller's steps or a saved recipe, with no model.
package steps

import (
	"context"
	"fmt"

	"jevbrowser/host/decide"
	"jevbrowser/host/locate"
	"jevbrowser/host/locate/recall"
	"jevbrowser/host/page"
	"jevbrowser/host/verify"
	"jevbrowser/schemas"
)

// Locator decides a recipe's step on a page that has changed too much for the recipe.
type Locator interface {
	Locate(ctx context.Context, s *decide.Situation, step schemas.Step) (decide.Decision, error)
}

// Decider binds each step in turn to the nodes of the page. It keeps no state, so tasks can share one.
type Decider struct{ fallback Locator }

// New gives a decider. The fallback may be nil.
func New(fallback Locator) *Decider { return &Decider{fallback} }

// Decide gives the next step as a move, or the reason why it cannot be made yet.
func (d *Decider) Decide(ctx context.Context, s *decide.Situation) (decide.Decision, error) {
	decision := next(s)
	decision.Decider = "steps"
	if s.Spec.Recipe == "" {
		return decision, nil
	}
	decision.Decider = "recipe"
	if d.fallback != nil && s.Waited && lost(decision.Stop) && s.Spec.Steps[s.StepsDone].Op != schemas.OpWaitFor {
		return d.fallback.Locate(ctx, s, s.Spec.Steps[s.StepsDone])
	}
	return decision, nil
}

func lost(stop *decide.Stop) bool { return stop != nil && stop.Reason == schemas.TargetNotFound }

func next(s *decide.Situation) decide.Decision {
	if stop := refusedForm(s); stop != nil {
		return decide.Decision{Stop: stop}
	}
	if s.StepsDone >= len(s.Spec.Steps) {
		return decide.Decision{Done: true}
	}
	step := s.Spec.Steps[s.StepsDone]
	if step.Check != nil {
		if result := verify.Check(s.Page, *step.Check, s.Collected); !result.Passed {
			message := fmt.Sprintf("%s waited for %s %q, but %s.", title(s), step.Check.Kind, step.Check.Value, result.Detail)
			return decide.Decision{Stop: &decide.Stop{Reason: schemas.ChecksFailed, Message: message, Patient: true}}
		}
	}
	return bind(s, step)
}

func title(s *decide.Situation) string {
	return fmt.Sprintf("Step %d (%s)", s.StepsDone+1, s.Spec.Steps[s.StepsDone].Op)
}

func certain(step schemas.Step) decide.Decision {
	return decide.Decision{Move: &decide.Move{Step: step, Probability: 1}, Lead: 1}
}

// end is one of a step's targets: the node that it acts on, or the place where its drag ends.
type end struct {
	wanted  *schemas.Target
	purpose schemas.Op
	found   []*schemas.Node
}

// to gives the step with this end bound to the node.
func (e end) to(step schemas.Step, node *schemas.Node) schemas.Step {
	bound := &schemas.Target{Ref: node.Ref}
	if e.purpose == locate.Drop {
		step.To = bound
		return step
	}
	step.Target = bound
	if step.Op == schemas.OpScroll && node.Scroll == nil && node.Kind == schemas.KindText {
		step.Direction = "" // Plain content has nothing to scroll, so it is brought into view.
	}
	return step
}

func bind(s *decide.Situation, step schemas.Step) decide.Decision {
	var unsettled []end
	for _, e := range []end{{wanted: step.Target, purpose: step.Op}, {wanted: step.To, purpose: locate.Drop}} {
		if e.wanted == nil {
			continue
		}
		e.found = find(s.Page, *e.wanted, e.purpose)
		if len(e.found) == 1 || len(e.found) > 1 && step.Op == schemas.OpWaitFor {
			step = e.to(step, e.found[0])
		} else {
			unsettled = append(unsettled, e)
		}
	}
	if len(unsettled) > 0 {
		return unbound(s, step, unsettled)
	}
	if step.Target != nil {
		if stop := unready(s, step, s.Page.Node(step.Target.Ref)); stop != nil {
			return decide.Decision{Stop: stop}
		}
	}
	return certain(step)
}

func find(p *page.Page, t schemas.Target, purpose schemas.Op) []*schemas.Node {
	if t.Traits != nil && t.Ref == "" {
		return recall.Find(p, t)
	}
	return locate.Find(p, t, purpose)
}
