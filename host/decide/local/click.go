package local

import (
	"slices"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

var clickStep = schemas.Step{Op: schemas.OpClick}

// click presses the control that a stage names. A stage has one click at most.
func (t *turn) click(s *stage) *decide.Decision {
	switch s.Verb {
	case goal.Search:
		s.served = s.served || len(s.Queries()) == 0 && len(t.edited()) > 0
		if s.served {
			return nil
		}
	case goal.Fill, goal.Set, goal.Unset, goal.Filter:
		if s.served {
			return nil
		}
	case goal.Click:
		if edited := t.edited(); page.Fold(s.object()) == "enter" && len(edited) > 0 {
			return t.only(s, enter(edited[0]))
		}
	}
	targets := t.clickable(s)
	if edited := t.edited(); len(targets) == 0 && s.Verb == goal.Submit && len(edited) > 0 {
		targets = t.submitters(t.formOf(edited[0]))
	}
	if len(targets) == 1 {
		if decision := t.incomplete(s, targets[0]); decision != nil {
			return decision
		}
	}
	return t.only(s, onEach(targets, clickStep)...)
}

// clickable gives the controls with the longest name that starts at the stage's verb or right after it, and
// whose surroundings account for the stage's other words.
func (t *turn) clickable(s *stage) []*schemas.Node {
	var best []*schemas.Node
	longest := 0
	for _, node := range t.controls {
		at := s.headedBy(node.Name)
		if at == nil || len(at) < longest || !t.mayClick(node) || !t.sendsEdits(node) && !t.inContext(s, node, at) {
			continue
		}
		if len(at) > longest {
			best, longest = nil, len(at)
		}
		best = append(best, node)
	}
	if len(best) == 0 && s.takesObject() {
		best = where(t.find(s.object(), schemas.OpClick), t.mayClick)
	}
	if senders := where(best, t.sendsEdits); len(senders) > 0 {
		return senders
	}
	if len(best) > 1 && locate.Leads(t.Page, best[0]) &&
		!slices.ContainsFunc(best, func(link *schemas.Node) bool { return link.Href != best[0].Href }) {
		return best[:1]
	}
	return best
}

// takesObject says whether the verb only points at a control that is named after it.
func (s *stage) takesObject() bool {
	return slices.Contains([]goal.Verb{goal.Open, goal.Click, goal.Set, goal.Filter}, s.Verb)
}

// headedBy gives the indexes of a name that is the stage's verb ("add it to the cart") or its object, or nil.
func (s *stage) headedBy(name string) []int {
	words := nameWords(name)
	if at := s.spell(words, s.VerbAt, s.Verb != goal.Unknown); at != nil || !s.takesObject() {
		return at
	}
	for from := s.VerbAt + 1; from < len(s.Words); from++ {
		if at := s.spell(words, from, false); at != nil || s.Words[from].Counts() {
			return at
		}
	}
	return nil
}

func (t *turn) mayClick(node *schemas.Node) bool {
	return !decide.Takes(node, schemas.OpFill) && !decide.Takes(node, schemas.OpSetChecked) && len(node.Options) == 0 && !t.forbidden(node.Name)
}

// inContext says whether the node's row, card or section holds the stage's other words. For a node in none,
// the page must: "delete Grace" never takes the button of another row.
func (t *turn) inContext(s *stage, node *schemas.Node, name []int) bool {
	if len(s.rest(name...)) == 0 {
		return true
	}
	if item := t.Page.Closest(node, "row", "listitem", "card", "article", "group", "radiogroup", "region", "dialog"); item != nil {
		return s.explainedBy(page.Text(t.Page.Subtree(item)), name...)
	}
	return s.explainedBy(t.pageText(), name...)
}

// edited gives the fields on this page that were changed since the last click, latest first.
func (t *turn) edited() []*schemas.Node {
	var fields []*schemas.Node
	for _, entry := range slices.Backward(t.done) {
		if !decide.Edits(entry.Op) {
			break
		}
		if field := t.Page.Node(entry.Target); field != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

func (t *turn) formOf(node *schemas.Node) *schemas.Node {
	return t.Page.Closest(node, "form", "search")
}

func readsOnly(form *schemas.Node) bool {
	return form.Form == nil || strings.EqualFold(form.Form.Method, "get")
}

func (t *turn) sendsEdits(node *schemas.Node) bool {
	return node.Submits && slices.ContainsFunc(t.edited(), func(field *schemas.Node) bool { return t.formOf(field) == t.formOf(node) })
}

func (t *turn) submitters(form *schemas.Node) []*schemas.Node {
	return where(t.controls, func(node *schemas.Node) bool {
		return node.Submits && t.formOf(node) == form && !t.forbidden(node.Name)
	})
}

func enter(field *schemas.Node) schemas.Step {
	step := stepOn(field, schemas.OpPress)
	step.Key = "Enter"
	return step
}

// pendingSearch gives the step that sends a search or filter, once the next decision no longer adds to it.
func (t *turn) pendingSearch(next *decide.Decision) *schemas.Step {
	edited := t.edited()
	asked := slices.ContainsFunc(t.stages, func(s *stage) bool {
		return s.served && (s.Verb == goal.Search || s.Verb == goal.Filter)
	})
	if !asked || len(edited) == 0 || len(next.Alternatives) > 0 && !next.Stop.Patient || t.forbidden("submit") || t.forbidden("search") {
		return nil
	}
	if move := next.Move; move != nil && (decide.Edits(move.Step.Op) || move.Step.Op == schemas.OpPress ||
		move.Step.Target != nil && t.Page.Node(move.Step.Target.Ref).Role == "button") {
		return nil
	}
	form := t.formOf(edited[0])
	boxes := where(edited, func(field *schemas.Node) bool { return slices.Contains(t.searchFields(), field) })
	if len(boxes) == 0 && (form == nil || !readsOnly(form)) {
		return nil
	}
	buttons := t.submitters(form)
	if form == nil {
		buttons = where(t.find("search", schemas.OpClick), func(node *schemas.Node) bool { return node.Role == "button" })
	}
	switch {
	case len(buttons) == 1:
		return new(stepOn(buttons[0], schemas.OpClick))
	case len(boxes) > 0:
		return new(enter(boxes[0]))
	}
	return nil
}

// namedIn gives a click on each control that the stage names anywhere.
func (t *turn) namedIn(s *stage) []schemas.Step {
	return onEach(where(t.controls, func(node *schemas.Node) bool { return s.find(node.Name) != nil }), clickStep)
}

// resembling gives clicks on the controls that share most words with the stage, for the caller to choose from.
func (t *turn) resembling(s *stage) []schemas.Step {
	controls := where(t.controls, func(node *schemas.Node) bool { return !decide.Takes(node, schemas.OpFill) && !t.forbidden(node.Name) })
	shared := make(map[*schemas.Node]int, len(controls))
	for _, node := range controls {
		name := page.Fold(node.Name)
		for _, word := range s.Words {
			if word.Counts() && page.HasPhrase(name, word.Text) {
				shared[node] += 2
			}
		}
		if t.sendsEdits(node) {
			shared[node]++
		}
	}
	slices.SortStableFunc(controls, func(a, b *schemas.Node) int { return shared[b] - shared[a] })
	return onEach(controls, clickStep)
}
