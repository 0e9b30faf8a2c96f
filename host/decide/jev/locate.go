package jev

import (
	"context"
	"fmt"

	"jevbrowser/host/decide"
	"jevbrowser/host/locate"
	"jevbrowser/host/locate/recall"
	"jevbrowser/host/page"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

// Locate binds a recipe's step on a page where the recipe no longer finds its target.
func (d *Decider) Locate(ctx context.Context, s *decide.Situation, step schemas.Step) (decide.Decision, error) {
	t := d.newTurn(s)
	return t.signed(t.locate(ctx, step))
}

func (t *turn) locate(ctx context.Context, step schemas.Step) (decide.Decision, error) {
	t.view = view.Of(t.Situation, t.budget, t.focus)
	decision := decide.Decision{Move: &decide.Move{Step: step, Probability: 1}, Lead: 1}
	for _, end := range [...]struct {
		wanted  *schemas.Target
		purpose schemas.Op
	}{{step.Target, step.Op}, {step.To, locate.Drop}} {
		if end.wanted == nil {
			continue
		}
		answer, err := t.sameAs(ctx, *end.wanted, end.purpose, decision.Move.Step)
		if err != nil {
			return decide.Decision{}, err
		}
		if answer[0].means == nothing {
			return decide.Decision{Stop: &decide.Stop{
				Reason:  schemas.TargetNotFound,
				Message: fmt.Sprintf("Neither the recipe nor Jev finds %s on this page. Resume with other steps.", locate.Phrase(*end.wanted)),
			}}, nil
		}
		decision = after(answer.decision(), decision.Move.Probability, decision.Lead)
	}
	return decision, nil
}

// sameAs ranks the nodes that could be one end of a step. Each offer holds the step with that end bound.
func (t *turn) sameAs(ctx context.Context, wanted schemas.Target, purpose schemas.Op, step schemas.Step) (ranking, error) {
	bound := func(node *schemas.Node, label string) offer {
		o := offer{key: node.Ref, label: label, step: step}
		if target := (&schemas.Target{Ref: node.Ref}); purpose == locate.Drop {
			o.step.To = target
		} else {
			o.step.Target = target
		}
		return o
	}
	if wanted.Traits != nil {
		if found := recall.Find(t.Page, wanted); len(found) == 1 {
			return ranking{{bound(found[0], ""), 1}}, nil
		}
	}
	var offers []offer
	for node, label := range t.everything {
		fits := decide.Takes(node, purpose) || !decide.Edits(purpose) && (node.Role == wanted.Role || locate.Suits(node, purpose))
		if fits && !node.Disabled {
			if item := locate.ItemOf(t.Page, node); item != nil && wanted.Within != "" {
				label = fmt.Sprintf("%s of the record %q", page.Label(node), page.Clip(locate.ItemText(t.Page, item), maxTextBytes))
			}
			offers = append(offers, bound(node, label))
		}
	}
	gone := offer{key: "none", label: "none of these: it is gone", means: nothing}
	return t.pick(ctx, fmt.Sprintf(askLocate, locate.Phrase(wanted)), offers, gone)
}
