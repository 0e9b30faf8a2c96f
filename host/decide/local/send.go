package local

import (
	"fmt"
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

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

// continuesSearch says whether a step adds to a search or sends it. Any other must wait for its results.
func (t *turn) continuesSearch(step schemas.Step) bool {
	if step.Op != schemas.OpClick {
		return decide.Edits(step.Op) || step.Op == schemas.OpPress
	}
	node := t.Page.Node(step.Target.Ref)
	return t.sendsEdits(node) || node.Role == "button" && slices.ContainsFunc(page.Words(node.Name), func(word string) bool {
		return slices.Contains([]string{"search", "go", "find", "apply", "filter", "submit"}, word)
	})
}

// pendingSearch gives the step that sends a search or filter, once the next decision no longer adds to it.
func (t *turn) pendingSearch(next *decide.Decision) *schemas.Step {
	edited := t.edited()
	asked := slices.ContainsFunc(t.stages, func(s *stage) bool {
		return s.served && (s.Verb == goal.Search || s.Verb == goal.Filter)
	})
	if !asked || len(edited) == 0 || t.forbidden("submit") || t.forbidden("search") {
		return nil
	}
	if next.Move != nil && t.continuesSearch(next.Move.Step) || len(next.Alternatives) > 0 && decide.Edits(next.Alternatives[0].Step.Op) {
		return nil
	}
	form := t.formOf(edited[0])
	boxes := where(edited, func(field *schemas.Node) bool { return slices.Contains(t.searchFields(), field) })
	if len(boxes) == 0 && (form == nil || !decide.OnlyReads(form)) {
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

// incomplete hands back before a form is sent with a field that ought to be filled first.
func (t *turn) incomplete(s *stage, button *schemas.Node) *decide.Decision {
	form := t.formOf(button)
	if form == nil || !button.Submits {
		return nil
	}
	empty := where(t.controls, func(node *schemas.Node) bool {
		return t.Page.Contains(form, node) && decide.Takes(node, schemas.OpFill) && node.Value == "" && !node.Filled
	})
	if decision := t.unplaced(s, form); decision != nil {
		return decision
	}
	for _, field := range empty {
		if field.Required || field.Private == "password" {
			return &decide.Decision{Stop: decide.Needs(field)}
		}
	}
	return nil
}

// unplaced hands back in the last stage if an input has found no field, while the form has one that is untouched.
func (t *turn) unplaced(s *stage, form *schemas.Node) *decide.Decision {
	edited := t.edited()
	untouched := where(t.controls, func(node *schemas.Node) bool {
		return t.formOf(node) == form && decide.Takes(node, schemas.OpFill) && !slices.Contains(edited, node)
	})
	for _, in := range t.inputs() {
		if _, holds := t.placesFor(in, s); len(untouched) > 0 && t.at == t.lastOrder() && !holds && !t.entered(in) && t.due(in, s) {
			return t.handBack(s, fmt.Sprintf("No field is named %q", in.label), onEach(untouched, in.step))
		}
	}
	return nil
}

func (t *turn) lastOrder() int {
	last := len(t.stages) - 1
	for last > 0 && (t.stages[last].Mood != goal.Order || t.stages[last].Verb == goal.Observe) {
		last--
	}
	return last
}
