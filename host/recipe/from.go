package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

const maxLabelBytes = 60

// From makes a recipe of a task that has completed. The task's values, and the texts and options of its steps,
// become parameters. No secret and no sensitive text is kept.
func From(spec schemas.Spec, history []schemas.HistoryEntry) (*schemas.Recipe, error) {
	done := slices.DeleteFunc(carriedOut(history), func(entry schemas.HistoryEntry) bool {
		// A model's try that led nowhere is no part of the way. A caller's step is.
		return entry.NoEffect && entry.Decider == "jev"
	})
	start, done := startOf(spec, history, done)
	if strings.HasSuffix(start, "…") {
		return nil, errors.New("the address at which this work began is too long to be kept; run it as a new task with that url")
	}
	if len(done) == 0 {
		return nil, errors.New("the task took no step, so there is nothing to save")
	}
	w := newWriter(spec, done)
	r := &schemas.Recipe{Format: schemas.RecipeFormat, AllowOrigins: spec.AllowOrigins}
	for _, entry := range done {
		r.Steps = append(r.Steps, w.parameterise(*entry.Replay))
	}
	for i, step := range r.Steps {
		r.Steps[i] = w.step(step, r.Steps[i:])
	}
	for _, check := range spec.Checks {
		r.Checks = append(r.Checks, w.check(check))
	}
	r.URL = w.address(start, r.Steps)
	r.Parameters = w.parameters(r)
	w.values = slices.DeleteFunc(w.values, func(value schemas.Value) bool {
		return !slices.ContainsFunc(r.Parameters, func(kept schemas.Parameter) bool { return kept.Label == value.Label })
	})
	r.Goal = w.values.slotted(w.hidden.Text(spec.Goal))
	return r, validate(r)
}

// startOf gives the address at which the steps begin. The spec holds only the last one that the caller named.
func startOf(spec schemas.Spec, history, done []schemas.HistoryEntry) (string, []schemas.HistoryEntry) {
	sent := slices.IndexFunc(done, func(entry schemas.HistoryEntry) bool {
		return entry.Op == schemas.OpNavigate && entry.Decider == "caller"
	})
	switch {
	case sent == 0:
		return done[0].Replay.URL, done[1:]
	case len(history) > 0 && (sent > 0 || spec.URL == ""):
		return history[0].URL, done
	}
	return spec.URL, done
}

func carriedOut(history []schemas.HistoryEntry) []schemas.HistoryEntry {
	return slices.DeleteFunc(slices.Clone(history), func(entry schemas.HistoryEntry) bool {
		return entry.Replay == nil || entry.Outcome == schemas.NotExecuted || entry.Op == schemas.OpAnswerDialog
	})
}

// writer turns what one run did into what any run can do.
type writer struct {
	values values
	hidden *policy.Redactor
	// fields tells, for each value that was made of a step's text, which field got it.
	fields map[string]schemas.Target
	// namesakes are the names that repeat a value by chance.
	namesakes []string
}

func newWriter(spec schemas.Spec, done []schemas.HistoryEntry) *writer {
	w := &writer{values: slices.Clone(spec.Values), hidden: &policy.Redactor{}, fields: map[string]schemas.Target{}}
	for _, entry := range done {
		w.namesakes = append(w.namesakes, entry.Namesakes...)
	}
	for _, secret := range spec.Secrets {
		w.hidden.Add(secret.Label, secret.Text)
	}
	for _, value := range spec.Values {
		if value.Sensitive {
			w.hidden.Add(value.Label, value.Text)
		}
	}
	for i, value := range w.values {
		w.values[i].Sensitive = value.Sensitive || w.hidden.Text(value.Text) != value.Text
	}
	return w
}

// parameterise makes a step take its text or option from a parameter.
func (w *writer) parameterise(step schemas.Step) schemas.Step {
	if text := textOf(step, nil); text != "" && step.Value == "" {
		step.Text, step.Option, step.Value = nil, "", w.labelFor(text, step.Target)
	}
	if value, known := w.values.get(step.Value); known {
		step.Value = value.Label
		if step.Target.Traits != nil && step.Target.Traits.Private {
			w.values[slices.Index(w.values, value)].Sensitive = true
			w.hidden.Add(value.Label, value.Text)
		}
	}
	return step
}

// labelFor names a text after its field. Two fields that got the same text need not do so next time.
func (w *writer) labelFor(text string, field *schemas.Target) string {
	name := strings.NewReplacer("{", "", "}", "").Replace(w.hidden.Text(field.Name))
	name = cmp.Or(page.Clip(strings.Trim(name, " :*"), maxLabelBytes), "Text")
	label := name
	for n := 2; ; n++ {
		value, taken := w.values.get(label)
		if !taken {
			sensitive := w.hidden.Text(text) != text || policy.HasPlaceholder(text)
			w.values = append(w.values, schemas.Value{Label: label, Text: text, Sensitive: sensitive})
			w.fields[label] = *field
			return label
		}
		first, made := w.fields[value.Label]
		if value.Text == text && !value.Sensitive && (!made || first.Within == field.Within) {
			return value.Label
		}
		label = fmt.Sprint(name, " ", n)
	}
}

// step puts slots into the words that repeat a value, so that a click on a search result follows the search.
func (w *writer) step(step schemas.Step, later []schemas.Step) schemas.Step {
	// A field keeps its name whatever goes into it, even where it shows its value as its name.
	isField := step.Value != "" || step.Text != nil || step.Secret != "" || step.File != ""
	step.Target, step.To = w.target(step.Target, isField), w.target(step.To, false)
	step.URL = w.address(step.URL, later)
	if step.Check != nil {
		step.Check = new(w.check(*step.Check))
	}
	return step
}

func (w *writer) target(t *schemas.Target, isField bool) *schemas.Target {
	if t == nil {
		return nil
	}
	written := *t
	written.Name, written.Within = w.hidden.Text(t.Name), w.values.slottedName(w.hidden.Text(t.Within))
	if !isField && (t.Role != "button" || t.Within != "" || !slices.Contains(w.namesakes, t.Name)) {
		written.Name = w.values.slottedName(written.Name)
	}
	if t.Traits != nil && slot.MatchString(wordsOf(&written)) {
		written.Traits = new(*t.Traits)
		written.Traits.For = w.hidden.Text(wordsOf(t))
	}
	return &written
}

// address keeps its path for a value that a later step enters: the page at which a name is edited is not the new name's.
func (w *writer) address(address string, later []schemas.Step) string {
	if address == "" {
		return ""
	}
	earlier := slices.DeleteFunc(slices.Clone(w.values), func(value schemas.Value) bool {
		return slices.ContainsFunc(later, func(step schemas.Step) bool { return step.Value == value.Label })
	})
	return w.values.slottedQuery(earlier.slottedPath(w.hidden.Text(address)))
}

func (w *writer) check(check schemas.Check) schemas.Check {
	check.Name, check.Value = w.hidden.Text(check.Name), w.hidden.Text(check.Value)
	switch check.Kind {
	case schemas.CheckTextContains, schemas.CheckQuestion:
		check.Value = w.values.slotted(check.Value)
	case schemas.CheckControlState:
		check.Name = w.values.slottedName(check.Name)
	case schemas.CheckFieldEquals:
		if value, ok := w.valueOf(check.Name, check.Value); ok {
			check.Value = slotFor(value.Label)
		}
	case schemas.CheckURLContains:
		// The check also reads an address without its escapes. Its case counts, so a value's must agree.
		plain, _ := url.QueryUnescape(check.Value)
		if slotted := w.values.slotted(plain); slotted != plain && w.values.fill(slotted, verbatim) == plain {
			check.Value = slotted
		}
	}
	return check
}

// valueOf gives the value with exactly that text, by preference the one named after the field.
func (w *writer) valueOf(field, text string) (schemas.Value, bool) {
	var found schemas.Value
	for _, value := range w.values {
		if !value.Sensitive && value.Text == text && (found.Label == "" || locate.Normal(value.Label) == locate.Normal(field)) {
			found = value
		}
	}
	return found, found.Label != ""
}

// parameters lists the values that the recipe uses.
func (w *writer) parameters(r *schemas.Recipe) []schemas.Parameter {
	used := map[string]bool{}
	rewrite(r, func(text string, _ func(string) string) string {
		for _, found := range slot.FindAllStringSubmatch(text, -1) {
			used[found[1]] = true
		}
		return text
	})
	for _, step := range r.Steps {
		used[step.Value] = true
	}
	var parameters []schemas.Parameter
	for _, value := range w.values {
		parameter := schemas.Parameter{Label: value.Label, Sensitive: value.Sensitive}
		if !value.Sensitive {
			parameter.Default = &value.Text
		}
		if used[value.Label] {
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}
