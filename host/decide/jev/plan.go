package jev

import (
	"context"
	"fmt"
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/schemas"
)

// plan turns the answers about one form into moves.
type plan struct {
	*round
	form *form
	// picked is the field that the model wants next. It is nil when it wants to send the form.
	picked *field
	// probability and lead are those of working on this form at all.
	probability, lead float64
}

// planForm gives nil unless the next action is to fill in a form, or to send one that is not ready.
func (r *round) planForm() *plan {
	top := r.next[0]
	p := &plan{round: r}
	if top.means == edit {
		p.form, p.picked = r.fieldOf(top.node)
	} else if at := slices.IndexFunc(r.forms, func(f *form) bool { return f.sentBy(top.offer) && slices.ContainsFunc(f.fields, wantsChange) }); at >= 0 {
		p.form = r.forms[at]
	} else {
		return nil
	}
	// Any of a form's fields is a right next action, so the model's belief is spread over them.
	rival := 0.0
	for i, b := range r.next {
		f, one := r.fieldOf(b.node)
		if i == 0 || f == p.form && b.means == edit && one.wants(b.offer) || p.form.endsWith(b.offer) {
			p.probability += b.probability
		} else {
			rival = max(rival, b.probability)
		}
	}
	p.probability = min(p.probability, 1)
	p.lead = p.probability - rival
	return p
}

func (f *form) sentBy(o offer) bool {
	sends := o.node != nil && (o.node.Submits || o.step.Op == schemas.OpPress)
	return f.endsWith(o) || sends && slices.ContainsFunc(f.endings, func(ending offer) bool { return ending.key == o.key })
}

func (f *form) endsWith(o offer) bool { return len(f.ending) > 0 && f.ending[0].key == o.key }

func wantsChange(f *field) bool { return len(f.answer) > 0 && f.answer[0].means != nothing }

// wants says whether a field's own answer agrees with an offer to edit it.
func (f *field) wants(o offer) bool {
	return wantsChange(f) && (o.step.Op == "" || f.answer[0].key == o.key)
}

// start queues the moves that the model is sure of. With none, it settles the field that is in doubt.
func (p *plan) start(ctx context.Context) (decide.Decision, error) {
	q := &queue{group: p.form.group, seen: p.Page}
	doubtful := p.picked
	ready := !p.form.partial
	for _, one := range p.form.fields {
		switch node := one.nodes[0]; {
		case p.sure(one.answer) && one.answer[0].means == act:
			q.edits = append(q.edits, p.editing(one.answer))
			// A list box may take further options.
			ready = ready && node.Role != "listbox"
		case wantsChange(one) || one == p.picked:
			ready = false
			if doubtful == nil {
				doubtful = one
			}
		case len(one.answer) > 0 && !p.sure(one.answer), node.Required && node.Checked == nil && node.Value == "" && !node.Filled:
			ready = false
		}
	}
	if len(q.edits) == 0 && p.probability < p.MinConfidence {
		return p.handBack(), nil
	}
	if len(q.edits) == 0 {
		return p.settle(ctx, doubtful)
	}
	if ending := p.form.ending; ready && p.sure(ending) && ending[0].means == act {
		q.ending = new(p.withRisk(ending.decision(), ending[0].offer))
	}
	p.queue = q
	return q.give(p.Situation), nil
}

func (p *plan) editing(answer ranking) decide.Decision {
	decision := answer.decision()
	if p.probability < answer[0].probability && p.lead < answer.lead() {
		decision.Alternatives = withFirst(*decision.Move, p.alternatives())
	}
	// A switch that stands in no form may take effect at once.
	if p.form.group == nil && answer[0].node == p.next[0].node {
		decision = p.withRisk(decision, answer[0].offer)
	}
	return after(decision, p.probability, p.lead)
}

func withFirst(move decide.Move, others []decide.Move) []decide.Move {
	if slices.ContainsFunc(others, func(other decide.Move) bool { return other.Key() == move.Key() }) {
		return others
	}
	return append([]decide.Move{move}, others[:min(len(others), decide.MaxAlternatives-1)]...)
}

// settle decides one field. An empty decision says that it is to stay as it is after all.
func (p *plan) settle(ctx context.Context, one *field) (decide.Decision, error) {
	node, answer := one.nodes[0], one.answer
	if opOf(node) == schemas.OpSetChecked {
		switch {
		case one != p.picked:
			return p.editing(answer), nil
		case p.sure(answer):
			return decide.Decision{}, nil
		}
		return p.withRisk(p.next.decision(), p.next[0].offer), nil
	}
	// The step's request may have listed only the likely entries.
	if entries := p.entries(node); len(answer) == 0 || len(entries) > len(answer)-2 && answer[0].means != act {
		var err error
		if answer, err = p.pick(ctx, fmt.Sprintf(askField, one.title), entries, leave, notGiven); err != nil {
			return decide.Decision{}, err
		}
	}
	switch {
	case answer[0].means == act:
		return p.editing(answer), nil
	case answer[0].means == missing || one == p.picked && len(answer) == 2 && node.Value == "" && !node.Filled:
		return p.lacking(ctx, one, answer)
	case !p.sure(answer) && len(answer.moves()) > 0:
		return decide.Decision{Alternatives: answer.moves(), Stop: &decide.Stop{
			Reason: schemas.LowConfidence, Ref: node.Ref,
			Message: fmt.Sprintf("Jev is not sure what belongs in %s. Choose a candidate, or resume with steps.", one.title),
		}}, nil
	case one != p.picked:
		return p.withRisk(p.next.decision(), p.next[0].offer), nil
	}
	return decide.Decision{}, nil
}

// lacking deals with a field for which nothing on offer fits.
func (p *plan) lacking(ctx context.Context, one *field, answer ranking) (decide.Decision, error) {
	node := one.nodes[0]
	text, err := p.write(ctx, node)
	if text == "" {
		return decide.Decision{Stop: decide.Needs(node), Alternatives: answer.moves()}, err
	}
	written := offerOn(node, schemas.Step{Op: schemas.OpFill, Text: &text}, "")
	return p.editing(ranking{{written, answer[0].probability}}), nil
}
