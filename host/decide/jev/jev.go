// Package jev is the decider that asks Jev. The model only picks among options that this package lists, so
// nothing that it returns becomes a selector, a text or an address.
package jev

import (
	"context"
	"fmt"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/host/provider"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

// Name is what the history calls this decider.
const Name = "jev"

// Decider decides the steps of one run. It is not safe for concurrent use.
type Decider struct {
	asker   provider.Asker
	options schemas.LoopOptions
	budget  view.Budget
	// queue holds what is left of a form that one request decided.
	queue *queue
	// awaited is the length of the history once the last move given is in it, or 0.
	awaited int
	// left is the length of the history when a field was last left.
	left int
	// took holds, by ref, what each field showed just after this run had filled it in.
	took map[string]string
	// judged holds the sieve's belief in each block of text.
	judged map[string]float64
}

// New makes the decider of one run.
func New(asker provider.Asker, options schemas.LoopOptions) *Decider {
	budget := view.Usual
	if options.Sieve {
		budget.TextBytes = max(budget.TextBytes, options.SieveBlocks*blockBytes)
	}
	return &Decider{asker: asker, options: options, budget: budget, took: map[string]string{}, judged: map[string]float64{}}
}

// Decide gives the next move of the form in hand, or else asks the model.
func (d *Decider) Decide(ctx context.Context, s *decide.Situation) (decide.Decision, error) {
	d.noteFill(s)
	t := d.newTurn(s)
	decision, err := t.decide(ctx)
	decision = d.leaveFieldFirst(s, decision)
	if d.awaited = 0; decision.Move != nil {
		d.awaited = len(s.History) + 1
	}
	return t.signed(decision, err)
}

// Holds gives the model's belief that the answer to a yes/no question about a page is yes.
func (d *Decider) Holds(ctx context.Context, p *page.Page, question string) (float64, schemas.Usage, error) {
	t := d.newTurn(&decide.Situation{Spec: &schemas.Spec{Goal: question}, Page: p})
	answers, err := t.askAboutPage(ctx, func() provider.Request {
		return provider.Request{
			State:     view.State{Page: t.view.State.Page},
			Questions: []provider.Question{{ID: "holds", Type: provider.Noul, Instructions: fmt.Sprintf(askHolds, question)}},
		}
	})
	return answers["holds"].Noul, t.usage, err
}
