// Package recipe keeps a verified run as a file of steps, and finds their targets again.
package recipe

import (
	"slices"

	"jevbrowser/host/locate"
	"jevbrowser/host/locate/recall"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Record turns a step that is bound to refs of the page into one that does the same on a later visit.
// It gives nil if a ref is not on the page.
func Record(p *page.Page, step schemas.Step) *schemas.Step {
	for _, target := range []**schemas.Target{&step.Target, &step.To, &step.Next} {
		if *target == nil || (*target).Ref == "" {
			continue
		}
		node := p.Node((*target).Ref)
		if node == nil {
			return nil
		}
		*target = recall.Describe(p, node)
		(*target).Traits.Private = node.Private != ""
	}
	return &step
}

// KeepRows gives a recorded step the words by which the caller named its rows, where they repeat one of the
// task's texts. Another text of the same row would lead back to it whatever the value.
func KeepRows(p *page.Page, recorded *schemas.Step, bound, given schemas.Step, spec *schemas.Spec) {
	keep := func(t, bound, given *schemas.Target) {
		if t != nil && t.Traits != nil && given != nil && repeatsAText(page.Fold(given.Within), spec) {
			t.Within, t.Traits.Partly = given.Within, len(locate.Inside(p, given.Within, []*schemas.Node{p.Node(bound.Ref)})) == 0
		}
	}
	keep(recorded.Target, bound.Target, given.Target)
	keep(recorded.To, bound.To, given.To)
}

func repeatsAText(folded string, spec *schemas.Spec) bool {
	repeats := func(text string) bool { return recognised(folded, page.Fold(text)) }
	return slices.ContainsFunc(spec.Values, func(value schemas.Value) bool { return repeats(value.Text) }) ||
		slices.ContainsFunc(spec.Steps, func(step schemas.Step) bool { return repeats(textOf(step, nil)) })
}

// Namesakes lists the buttons whose names hold a step's text before it is entered. That is by chance, as with a
// search for "search", so they must not follow the value. A row's button may well be named after its record.
func Namesakes(p *page.Page, step schemas.Step, spec *schemas.Spec) []string {
	const most = 8
	text := page.Fold(textOf(step, spec.Values))
	if text == "" {
		return nil
	}
	var names []string
	for _, node := range p.Nodes {
		if node.Role == "button" && len(names) < most && len(node.Name) <= maxLabelBytes && recognised(page.Fold(node.Name), text) && locate.ItemOf(p, node) == nil {
			names = append(names, node.Name)
		}
	}
	return names
}

// textOf gives the text or option that a step enters.
func textOf(step schemas.Step, given values) string {
	switch {
	case step.Text != nil:
		return *step.Text
	case step.Value != "":
		value, _ := given.get(step.Value)
		return value.Text
	}
	return step.Option
}
