// Package local is the decider that needs no key. It matches value labels, plan stages and the goal's words
// to the names of controls, acts only on one clear match, and else hands back with candidates.
package local

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Name is what the history calls this decider.
const Name = "local"

// Decider keeps no state: it finds its place in the goal from the task's history.
type Decider struct{}

// New makes a decider.
func New() *Decider { return &Decider{} }

// Decide gives the next move of the first stage that is not used up.
func (*Decider) Decide(_ context.Context, situation *decide.Situation) (decide.Decision, error) {
	t := newTurn(situation)
	begun := t.at
	decision := t.next()
	if send := t.pendingSearch(decision); send != nil {
		// A stage such as "then search" is used up by the sending.
		var sender *stage
		for _, s := range t.stages[begun:t.at] {
			if s.Verb == goal.Search && !s.typed && len(s.rest()) == 0 {
				sender = s
			}
		}
		decision = t.only(sender, *send)
	}
	decision.Decider = Name
	return *decision, nil
}

// turn is the work of one decision.
type turn struct {
	*decide.Situation
	// controls are those that can be used now.
	controls []*schemas.Node
	// done holds the actions that reached the page.
	done   []schemas.HistoryEntry
	stages []*stage
	// at is the index of the stage in hand.
	at int
	// pageText gives all that the page says, and prose the same without its controls.
	pageText, prose func() string
}

func newTurn(situation *decide.Situation) *turn {
	t := &turn{Situation: situation, stages: stagesOf(situation.Spec)}
	t.pageText = sync.OnceValue(func() string { return t.Page.Title + " " + page.Text(t.Page.Nodes) })
	t.prose = sync.OnceValue(func() string {
		return t.Page.Title + " " + page.Text(where(t.Page.Nodes, func(node *schemas.Node) bool { return node.Kind != schemas.KindControl }))
	})
	for _, node := range t.Page.Nodes {
		if node.Kind == schemas.KindControl && !node.Disabled && !t.Page.BehindModal(node) {
			t.controls = append(t.controls, node)
		}
	}
	for _, entry := range t.History {
		if entry.Outcome == schemas.NotExecuted {
			continue
		}
		t.done = append(t.done, entry)
		if i := slices.IndexFunc(t.stages, func(s *stage) bool { return s.id == entry.Stage }); i >= 0 {
			t.at = i
			t.stages[i].record(entry, t.Spec.Values)
		}
	}
	return t
}

func (t *turn) next() *decide.Decision {
	if i := slices.IndexFunc(t.stages, func(s *stage) bool { return s.Mood == goal.Dangling }); i >= 0 {
		return t.handBack(nil, fmt.Sprintf("%q takes a judgment", t.stages[i]), t.resembling(t.stages[i]))
	}
	for ; t.at < len(t.stages); t.at++ {
		if decision := t.work(t.stages[t.at]); decision != nil {
			return decision
		}
	}
	if !slices.ContainsFunc(t.stages, func(s *stage) bool { return s.served || s.Verb == goal.Observe }) {
		return t.handBack(nil, "The goal holds no plain order", nil)
	}
	return &decide.Decision{Done: true}
}

// work gives nil once a stage needs nothing more.
func (t *turn) work(s *stage) *decide.Decision {
	switch {
	case s.Mood == goal.Negated || s.closed:
		return nil
	case s.Mood == goal.Conditional:
		if named := t.namedIn(s); len(named) > 0 {
			return t.handBack(s, fmt.Sprintf("%q hangs on a condition", s), named)
		}
		return nil
	case s.Verb == goal.Observe:
		return t.observe(s)
	case s.Verb == goal.Collect && !slices.ContainsFunc(t.controls, s.isNameOf):
		return t.only(s, schemas.Step{Op: schemas.OpCollect})
	}
	for _, rule := range [...]func(*stage) *decide.Decision{t.travel, t.enterInputs, t.enterOwnWords, t.setControls, t.click} {
		if decision := rule(s); decision != nil {
			return decision
		}
	}
	if s.served && t.understood(s) {
		if edited := t.edited(); s.Verb == goal.Fill && len(edited) > 0 {
			return t.unplaced(s, t.formOf(edited[0]))
		}
		return nil
	}
	if fields := t.namedFields(s); len(fields) == 1 && (s.Verb == goal.Fill || s.Verb == goal.Set) {
		return &decide.Decision{Stop: decide.Needs(fields[0])}
	}
	decision := t.handBack(s, fmt.Sprintf("No control clearly matches %q", s), t.resembling(s))
	decision.Stop.Patient = true
	return decision
}

// observe treats what is to be made sure of as a condition of the later orders, unless those only read. Waiting
// for words is the one condition that needs no judgment.
func (t *turn) observe(s *stage) *decide.Decision {
	changes := slices.ContainsFunc(t.stages[t.at:], func(later *stage) bool {
		return later.Mood == goal.Order && !slices.Contains([]goal.Verb{goal.Observe, goal.Open, goal.Search, goal.Filter, goal.Collect}, later.Verb)
	})
	if s.Words[s.VerbAt].Text == "scroll" {
		return nil // The whole page is read, wherever it is scrolled to.
	}
	byWords := len(s.rest()) == 0 || s.Words[s.VerbAt].Text == "wait" || len(s.Quotations()) > 0 && s.mentions("page")
	if !changes || byWords && s.explainedBy(t.pageText()) {
		return nil
	}
	decision := t.handBack(s, fmt.Sprintf("What follows hangs on %q", s), nil)
	decision.Stop.Patient = byWords
	return decision
}

// understood is false for a stage that was served only in part, since going on would leave the rest undone.
func (t *turn) understood(s *stage) bool {
	switch s.Verb {
	case goal.Fill:
		return true
	case goal.Search:
		// The words before the query say where to search, and those after it which results to keep.
		query := slices.Index(s.used, true)
		return query < 0 || s.explainedBy(t.pageText(), slices.DeleteFunc(s.rest(), func(i int) bool { return i > query })...)
	case goal.Set, goal.Unset, goal.Filter:
		return s.explainedBy(t.pageText(), s.stateWords(slices.Concat(onWords, offWords), nil)...)
	default:
		return len(s.rest()) == 0
	}
}

// only acts on a single match and hands back on several. With none it gives nil.
func (t *turn) only(s *stage, steps ...schemas.Step) *decide.Decision {
	if len(steps) == 0 {
		return nil
	}
	if len(steps) > 1 {
		return t.handBack(s, fmt.Sprintf("%d controls match %q equally well", len(steps), s), steps)
	}
	move := s.move(steps[0], 1)
	if slices.Contains(t.Avoid, move.Key()) {
		return &decide.Decision{Stop: &decide.Stop{Reason: schemas.NoProgress, Message: "The one matching action had no effect."}}
	}
	return &decide.Decision{Move: &move, Lead: 1}
}

func (t *turn) handBack(s *stage, why string, candidates []schemas.Step) *decide.Decision {
	decision := &decide.Decision{Stop: &decide.Stop{
		Reason:  schemas.LowConfidence,
		Message: why + ". Without a provider key only names are matched: choose a candidate, give steps, or set a key.",
	}}
	for _, step := range candidates[:min(len(candidates), decide.MaxAlternatives)] {
		decision.Alternatives = append(decision.Alternatives, s.move(step, 0))
	}
	return decision
}

func stepOn(node *schemas.Node, op schemas.Op) schemas.Step {
	return decide.On(node, schemas.Step{Op: op})
}

// onEach aims one step at each of the nodes.
func onEach(nodes []*schemas.Node, step schemas.Step) []schemas.Step {
	steps := make([]schemas.Step, len(nodes))
	for i, node := range nodes {
		steps[i] = decide.On(node, step)
	}
	return steps
}

func where(nodes []*schemas.Node, keep func(*schemas.Node) bool) []*schemas.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(node *schemas.Node) bool { return !keep(node) })
}
