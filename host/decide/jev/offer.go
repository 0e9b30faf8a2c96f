package jev

import (
	"cmp"
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/host/provider"
	"jevbrowser/schemas"
)

// meaning is what picking an offer leads to.
type meaning int

const (
	// act: its step is carried out.
	act meaning = iota
	// edit: its field, and the others of that form, are filled in.
	edit
	// incomplete: its step lacks a target, a key or a place to drop, which takes another question.
	incomplete
	finished
	// unlisted asks for the controls or options that did not fit, and rare for the rarer operations.
	unlisted
	rare
	// missing: the field needs something that the caller has not given.
	missing
	nothing
)

// offer is one option of a choice. The model sees its key and label, and code keeps the rest.
type offer struct {
	key, label string
	means      meaning
	step       schemas.Step
	node       *schemas.Node
	// leadsTo is shared by links to one address, whose probabilities add up.
	leadsTo string
}

var noneOfThese = offer{key: "none", label: "none of these", means: nothing}

func choice(id, instructions string, offers []offer) provider.Question {
	question := provider.Question{ID: id, Type: provider.Choice, Instructions: instructions}
	for _, o := range offers {
		question.Options = append(question.Options, provider.Option{Key: o.key, Description: o.label})
	}
	return question
}

func sizeOf(offers []offer) int {
	size := 0
	for _, o := range offers {
		size += len(o.key) + len(o.label)
	}
	return size
}

// belief is an offer with the model's probability for it.
type belief struct {
	offer
	probability float64
}

func (b belief) move() decide.Move { return decide.Move{Step: b.step, Probability: b.probability} }

// ranking holds a choice's offers: the chosen one, then the others by falling probability.
type ranking []belief

func rank(answer provider.Answer, offers []offer) ranking {
	offers = slices.Clone(offers)
	chosen := slices.IndexFunc(offers, func(o offer) bool { return o.key == answer.Choice })
	offers = slices.Insert(slices.Delete(slices.Clone(offers), chosen, chosen+1), 0, offers[chosen])
	var r ranking
	links := map[string]int{}
	for _, o := range offers {
		if at, seen := links[o.leadsTo]; seen && o.leadsTo != "" {
			r[at].probability = min(1, r[at].probability+answer.Probabilities[o.key])
			continue
		}
		links[o.leadsTo] = len(r)
		r = append(r, belief{o, answer.Probabilities[o.key]})
	}
	slices.SortStableFunc(r[1:], func(a, b belief) int { return cmp.Compare(b.probability, a.probability) })
	return r
}

func (r ranking) lead() float64 {
	if len(r) == 1 {
		return r[0].probability
	}
	return r[0].probability - r[1].probability
}

// torn says that the model's doubt lies between two actions that it can see.
func (r ranking) torn() bool {
	return len(r) > 1 && r[0].node != nil && r[1].node != nil && r[0].probability+r[1].probability >= likely
}

// moves gives the likeliest offers that are whole moves.
func (r ranking) moves() []decide.Move {
	var moves []decide.Move
	for _, b := range r {
		if len(moves) < decide.MaxAlternatives && b.step.Op != "" && b.means != incomplete {
			moves = append(moves, b.move())
		}
	}
	return moves
}

// decision makes the move of the chosen offer.
func (r ranking) decision() decide.Decision {
	return decide.Decision{Move: new(r[0].move()), Lead: r.lead(), Alternatives: r.moves()}
}

// after lowers a decision's confidence to that of an earlier choice that led to it.
func after(decision decide.Decision, probability, lead float64) decide.Decision {
	if decision.Move != nil {
		move := *decision.Move
		move.Probability = min(move.Probability, probability)
		decision.Move, decision.Lead = &move, min(decision.Lead, lead)
	}
	return decision
}
