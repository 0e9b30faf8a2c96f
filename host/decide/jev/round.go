package jev

import (
	"context"
	"fmt"
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/host/provider"
	"jevbrowser/schemas"
)

// maxRisks is how many buttons get a question of their own on whether they can be undone.
const maxRisks = 16

// round is one request that holds all the questions of a step, with its answers.
type round struct {
	*turn
	offers  []offer
	forms   []*form
	answers map[string]provider.Answer
	next    ranking
	// searched says that the round ended in a search of the controls that did not fit.
	searched bool
}

func (t *turn) askRound(ctx context.Context) (*round, error) {
	r := &round{turn: t}
	var err error
	if r.answers, err = t.askAboutPage(ctx, r.request); err != nil {
		return nil, err
	}
	r.next = rank(r.answers["next"], r.offers)
	for _, f := range r.forms {
		f.read(r.answers)
	}
	return r, nil
}

func (r *round) request() provider.Request {
	r.forms = r.formsInView()
	r.offers = r.actions()
	questions := []provider.Question{
		choice("next", askNext, r.offers),
		yesNo("done", askDone, "All of it is done", "Something remains to be done"),
		yesNo("blocked", askBlocked, "Only the user can get past this page", "The page can be used, or left by a link"),
		riskQuestion("irreversible", askNextRisk),
	}
	var risky []offer
	for _, f := range r.forms {
		for _, one := range f.fields {
			if len(one.offers) > 0 {
				questions = append(questions, choice(one.id(), fmt.Sprintf(askField, one.title), one.offers))
			}
		}
		if len(f.endings) > 0 {
			questions = append(questions, choice(f.id(), fmt.Sprintf(askThen, f.names()), f.endings))
			risky = append(risky, f.endings[1:]...)
		}
	}
	buttons := slices.DeleteFunc(slices.Clone(r.offers), func(o offer) bool {
		return o.step.Op != schemas.OpClick || o.leadsTo != "" || slices.ContainsFunc(risky, func(ending offer) bool { return ending.key == o.key })
	})
	for _, o := range append(risky, shortlist(buttons, r.view.Terms, maxRisks)...) {
		if !slices.ContainsFunc(questions, func(q provider.Question) bool { return q.ID == riskID(o) }) {
			questions = append(questions, riskOf(o))
		}
	}
	return provider.Request{State: r.view.State, Questions: questions}
}

// alternatives gives the likeliest whole moves. A field stands for the best thing to enter in it.
func (r *round) alternatives() []decide.Move {
	whole := slices.Clone(r.next)
	for i, b := range whole {
		if _, one := r.fieldOf(b.node); b.means == edit && b.step.Op == "" && one != nil {
			if moves := one.answer.moves(); len(moves) > 0 {
				whole[i].step = moves[0].Step
			}
		}
	}
	return whole.moves()
}
