package local

import (
	"slices"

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
	case goal.Fill, goal.Set, goal.Unset, goal.Filter, goal.Open:
		if s.served {
			return nil
		}
	case goal.Click:
		if edited := t.edited(); page.Fold(s.object()) == "enter" && len(edited) > 0 {
			return t.only(s, enter(edited[0]))
		}
	}
	if decision := t.clickAcross(s); decision != nil {
		return decision
	}
	targets := t.clickable(s)
	if len(targets) == 0 && s.takesObject() && s.mentions("result") {
		targets = t.resultAt(page.Fold(s.object()))
	}
	if len(targets) == 0 && s.Verb == goal.Open {
		targets = t.linksOfItem(s.object())
	}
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

// clickAcross presses a control whose name runs on into the next stage, as "Save and close" does.
func (t *turn) clickAcross(s *stage) *decide.Decision {
	if t.at+1 == len(t.stages) || t.stages[t.at+1].Mood != goal.Order {
		return nil
	}
	next, from := t.stages[t.at+1], s.VerbAt
	if s.Verb == goal.Click {
		from++
	}
	name := nameWords(s.Span(from, len(s.Words)) + " " + next.String())
	return t.only(next, onEach(where(t.controls, func(node *schemas.Node) bool {
		return from < len(s.Words) && slices.Equal(nameWords(node.Name), name) && t.mayClick(node)
	}), clickStep)...)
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
	// In "open Help" the link Help goes before a button Open.
	if objects := where(best, func(node *schemas.Node) bool { return !s.verbIn(node.Name) }); len(objects) > 0 {
		best = objects
	}
	if len(best) == 0 && s.takesObject() {
		// A part of a name must not bring in an order of its own: "open the cart" is not "Add to cart".
		best = where(t.find(s.object(), schemas.OpClick), func(node *schemas.Node) bool {
			return t.mayClick(node) && !slices.ContainsFunc(page.Words(node.Name), func(word string) bool { return goal.Changes(word) && !s.mentions(word) })
		})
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
	// "Go to Help" has nothing to do with a button Go.
	if slices.Equal(words, []string{"go"}) && s.verbIn(name) && len(s.rest()) > 0 {
		return nil
	}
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
// the page's own text must: "delete Grace" never takes the button of another row.
func (t *turn) inContext(s *stage, node *schemas.Node, name []int) bool {
	if len(s.rest(name...)) == 0 {
		return true
	}
	if item := t.Page.Closest(node, "row", "listitem", "card", "article", "group", "radiogroup", "region", "dialog"); item != nil {
		return s.explainedBy(page.Text(t.Page.Subtree(item)), name...)
	}
	return s.explainedBy(t.prose(), name...)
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
