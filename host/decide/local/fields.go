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

// input is a value, secret or file, with the step that enters it.
type input struct {
	label, text string
	step        schemas.Step
}

func (t *turn) inputs() []input {
	var inputs []input
	for _, value := range t.Spec.Values {
		inputs = append(inputs, input{value.Label, value.Text, schemas.Step{Op: schemas.OpFill, Value: value.Label}})
	}
	for _, secret := range t.Spec.Secrets {
		inputs = append(inputs, input{secret.Label, "", schemas.Step{Op: schemas.OpFillSecret, Secret: secret.Label}})
	}
	for _, file := range t.Spec.Files {
		inputs = append(inputs, input{file.Label, "", schemas.Step{Op: schemas.OpUpload, File: file.Label}})
	}
	return slices.DeleteFunc(inputs, func(in input) bool { return t.forbidden(in.label) })

}

func (t *turn) entered(in input) bool {
	return slices.ContainsFunc(t.done, func(entry schemas.HistoryEntry) bool {
		step := entry.Replay
		return step != nil && step.Value == in.step.Value && step.Secret == in.step.Secret && step.File == in.step.File
	})
}

func (in input) namedBy(s *stage) bool { return s.mentions(in.label) || s.mentions(in.text) }

// due says whether an input belongs to the stage in hand: the stage names it, or no later one would take it.
func (t *turn) due(in input, s *stage) bool {
	if s.Verb == goal.Open {
		return false
	}
	if in.namedBy(s) && s.Verb != goal.Click {
		return true
	}
	return !slices.ContainsFunc(t.stages, func(other *stage) bool {
		return other.Mood == goal.Conditional && in.namedBy(other)
	}) && !slices.ContainsFunc(t.stages[t.at+1:], func(later *stage) bool {
		return later.Mood == goal.Order && (later.Verb == goal.Fill && s.Verb != goal.Fill || later.Verb != goal.Click && in.namedBy(later))
	})
}

// enterInputs puts the caller's values, secrets and files into the fields that their labels name.
func (t *turn) enterInputs(s *stage) *decide.Decision {
	for _, in := range t.inputs() {
		if !t.due(in, s) {
			continue
		}
		steps, holds := []schemas.Step(nil), t.entered(in)
		if !holds {
			steps, holds = t.placesFor(in, s)
		}
		if !holds && len(steps) > 0 {
			return t.only(s, steps...)
		}
		if holds && s.Verb != goal.Click && s.Verb != goal.Submit && (in.namedBy(s) || s.Verb == goal.Fill) {
			s.served = true
			if !s.verbIn(in.label) {
				s.use(in.label)
			}
			s.use(in.text)
		}
	}
	return nil
}

// verbIn says whether the stage's verb is a name's first word.
func (s *stage) verbIn(name string) bool { return s.spell(nameWords(name), s.VerbAt, false) != nil }

// placesFor gives the steps that would enter an input, and whether its one field holds it already.
func (t *turn) placesFor(in input, s *stage) (steps []schemas.Step, holds bool) {
	if in.step.Op != schemas.OpFill {
		return onEach(t.find(in.label, in.step.Op), in.step), false
	}
	fields := append(t.find(in.label, schemas.OpFill), t.find(in.label, schemas.OpSelect)...)
	if spelled := where(t.controls, func(node *schemas.Node) bool {
		return letters(node.Name) == letters(in.label) && (decide.Takes(node, schemas.OpFill) || decide.Takes(node, schemas.OpSelect))
	}); len(spelled) > 0 && letters(in.label) != "" {
		fields = spelled
	}
	fields = slices.Compact(fields)
	if len(fields) == 0 && s.Verb == goal.Search && !s.typed && (len(t.Spec.Values) == 1 || s.mentions(in.text)) {
		fields = t.searchFields()
	}
	if len(fields) == 0 {
		return t.boxesFor(in)
	}
	for _, field := range fields {
		step := stepOn(field, schemas.OpFill)
		if !decide.Takes(field, schemas.OpFill) {
			step.Op = schemas.OpSelect
		}
		step.Value = in.label
		steps = append(steps, step)
	}
	return steps, len(fields) == 1 && fields[0].Value == in.text && s.Verb != goal.Search
}

// boxesFor reads a value as the state of a checkbox, or as the name of a radio button in a group.
func (t *turn) boxesFor(in input) (steps []schemas.Step, holds bool) {
	want, isState := map[string]bool{"yes": true, "true": true, "on": true, "no": false, "false": false, "off": false}[page.Fold(in.text)]
	boxes := t.find(in.label, schemas.OpSetChecked)
	if !isState || len(boxes) == 0 {
		want = true
		boxes = t.findTarget(schemas.Target{Name: in.text, Role: "radio", Within: in.label}, schemas.OpSetChecked)
	}
	return onEach(boxes, schemas.Step{Op: schemas.OpSetChecked, Checked: &want}), len(boxes) == 1 && decide.IsChecked(boxes[0]) == want
}

// letters is the form in which "E-mail" and "email", or "Last name" and "last_name", are the same.
func letters(name string) string { return strings.Join(page.Words(name), "") }

func (t *turn) find(name string, op schemas.Op) []*schemas.Node {
	return t.findTarget(schemas.Target{Name: name}, op)
}

func (t *turn) findTarget(target schemas.Target, op schemas.Op) []*schemas.Node {
	if target.Name == "" {
		return nil
	}
	return where(locate.Find(t.Page, target, op), func(node *schemas.Node) bool {
		return decide.Takes(node, op) && !t.Page.BehindModal(node)
	})
}

// searchFields gives the search boxes or, with none, the plain text fields.
func (t *turn) searchFields() []*schemas.Node {
	fields := where(t.controls, func(node *schemas.Node) bool { return decide.Takes(node, schemas.OpFill) })
	if boxes := where(fields, func(node *schemas.Node) bool { return decide.Searches(t.Page, node) }); len(boxes) > 0 {
		return boxes
	}
	return where(fields, func(node *schemas.Node) bool { return decide.MaySearch(t.Page, node) })
}

// enterOwnWords types a text that the stage itself holds: a search query, or a quotation for a named field.
func (t *turn) enterOwnWords(s *stage) *decide.Decision {
	if queries := s.Queries(); len(queries) > 0 && !s.served {
		i := slices.IndexFunc(queries, func(q goal.Query) bool { return t.endsQuery(s, q.Rest) })
		return t.only(s, onEach(t.searchFields(), schemas.Step{Op: schemas.OpFill, Text: &queries[i].Text})...)
	}
	if s.served || s.Verb != goal.Fill && s.Verb != goal.Set {
		return nil
	}
	var steps []schemas.Step
	for _, field := range t.namedFields(s) {
		if text := s.textFor(s.find(field.Name)); text != "" {
			steps = append(steps, decide.On(field, schemas.Step{Op: schemas.OpFill, Text: &text}))
		}
	}
	return t.only(s, steps...)
}

// namedFields gives the text fields with the longest name that the stage holds outside quotation marks.
func (t *turn) namedFields(s *stage) []*schemas.Node {
	longest := 0
	fields := where(t.controls, func(node *schemas.Node) bool {
		at := s.find(node.Name)
		if at == nil || s.Words[at[0]].Quoted || !decide.Takes(node, schemas.OpFill) || t.forbidden(node.Name) {
			return false
		}
		longest = max(longest, len(at))
		return true
	})
	return where(fields, func(node *schemas.Node) bool { return len(s.find(node.Name)) == longest })
}

// endsQuery says whether the words from an index on say where or how to search, and not what for.
func (t *turn) endsQuery(s *stage, from int) bool {
	if from == len(s.Words) || s.Words[from].Pause || !s.Words[len(s.Words)-1].Counts() {
		return true
	}
	tail := &stage{Clause: s.Clause, used: make([]bool, len(s.Words))}
	for i := range from {
		tail.used[i] = true
	}
	return len(t.settings(tail)) > 0
}
