package jev

import (
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// queue gives out the moves of a form, one for each Decide. An edit stands as long as its own field is as the
// model saw it. The ending stands only if the whole form is.
type queue struct {
	group  *schemas.Node
	edits  []decide.Decision
	ending *decide.Decision

	// seen is the page on which the last move was given, and given that move.
	seen  *page.Page
	given schemas.Step
	steps int
}

func (q *queue) give(s *decide.Situation) decide.Decision {
	var decision decide.Decision
	if len(q.edits) > 0 {
		decision, q.edits = q.edits[0], q.edits[1:]
	} else {
		decision, q.ending = *q.ending, nil
	}
	q.seen, q.given, q.steps = s.Page, decision.Move.Step, len(s.History)
	return decision
}

// next gives the next move, unless the model has to look again.
func (q *queue) next(s *decide.Situation) (decide.Decision, bool) {
	if q == nil || !q.wentThrough(s) || interrupted(q.seen, s.Page) {
		return decide.Decision{}, false
	}
	changed := q.sideEffects(s.Page)
	if len(changed) > 0 {
		q.ending = nil
	}
	q.edits = slices.DeleteFunc(q.edits, func(edit decide.Decision) bool { return changed[edit.Move.Step.Target.Ref] })
	if len(q.edits) == 0 && (q.ending == nil || !usable(s.Page.Node(q.ending.Move.Step.Target.Ref))) {
		return decide.Decision{}, false
	}
	decision := q.give(s)
	decision.Alternatives = slices.DeleteFunc(slices.Clone(decision.Alternatives), func(move decide.Move) bool {
		return move.Step.Target != nil && s.Page.Node(move.Step.Target.Ref) == nil
	})
	return decision, true
}

func usable(node *schemas.Node) bool { return node != nil && !node.Disabled }

func (q *queue) wentThrough(s *decide.Situation) bool {
	if len(s.History) != q.steps+1 {
		return false
	}
	entry := s.History[q.steps]
	return entry.Op == q.given.Op && entry.Target == q.given.Target.Ref && entry.Outcome == schemas.Executed && entry.Note == ""
}

// interrupted says whether something has opened that must be dealt with first, such as a list of suggestions.
func interrupted(before, now *page.Page) bool {
	return slices.ContainsFunc(now.Nodes, func(node *schemas.Node) bool {
		opens := node.Modal || slices.Contains([]string{"dialog", "alertdialog", "menu", "menuitem", "option"}, node.Role)
		return opens && before.Node(node.Ref) == nil
	})
}

// sideEffects gives the refs of the fields that came, went or changed other than by the last move, and of new alerts.
func (q *queue) sideEffects(now *page.Page) map[string]bool {
	changed := map[string]bool{}
	acted := q.seen.Node(q.given.Target.Ref)
	for _, node := range q.seen.Nodes {
		if decide.IsField(node) && q.holdsField(q.seen, node) && now.Node(node.Ref) == nil {
			changed[node.Ref] = true
		}
	}
	for _, node := range now.Nodes {
		before := q.seen.Node(node.Ref)
		switch {
		case before == node:
		case before == nil:
			if decide.IsField(node) && q.holdsField(now, node) || node.Role == "alert" || now.Closest(node, "alert") != nil {
				changed[node.Ref] = true
			}
		case !decide.IsField(before) || !q.holdsField(now, node):
		case before == acted || sameRadioGroup(before, acted):
			if node.Error != "" {
				changed[node.Ref] = true
			}
		case !alike(before, node):
			changed[node.Ref] = true
		}
	}
	return changed
}

func (q *queue) holdsField(p *page.Page, node *schemas.Node) bool {
	group := groupOf(p, node)
	return group == nil && q.group == nil || group != nil && q.group != nil && group.Ref == q.group.Ref
}

func alike(before, now *schemas.Node) bool {
	return before.Value == now.Value && before.Filled == now.Filled && decide.IsChecked(before) == decide.IsChecked(now) &&
		before.Disabled == now.Disabled && before.ReadOnly == now.ReadOnly && before.Required == now.Required &&
		(now.Error == "" || now.Error == before.Error) && slices.Equal(before.Options, now.Options)
}

// holds says whether a box or list is as a step would set it.
func holds(spec *schemas.Spec, node *schemas.Node, step schemas.Step) bool {
	if step.Checked != nil {
		return decide.IsChecked(node) == *step.Checked
	}
	wanted := step.Option
	if at := slices.IndexFunc(spec.Values, func(value schemas.Value) bool { return value.Label == step.Value }); at >= 0 {
		wanted = spec.Values[at].Text
	}
	return page.Fold(node.Value) == page.Fold(wanted)
}
