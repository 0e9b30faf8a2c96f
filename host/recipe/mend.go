package recipe

import (
	"cmp"
	"reflect"
	"slices"

	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// Mend gives the recipe with the steps that Jev or the caller decided in a completed replay, or nil where
// there is nothing to learn. Only the recipe's own checks, passed on its own site, vouch for a new step.
// The steps that held stay as they are written.
func Mend(r *schemas.Recipe, spec schemas.Spec, history []schemas.HistoryEntry) *schemas.Recipe {
	planned, done := filled(r, spec.Values), carriedOut(history)
	lacks := func(check schemas.Check) bool { return !slices.Contains(spec.Checks, check) }
	if len(done) == 0 || len(done) != len(spec.Steps) || len(planned.Checks) == 0 || slices.ContainsFunc(planned.Checks, lacks) ||
		policy.Origin(cmp.Or(spec.URL, history[0].URL)) != policy.Origin(planned.URL) {
		return nil
	}
	w := newWriter(spec, done)
	recorded := filled(r, defaults(r))
	mended := *r
	mended.Steps = nil
	for i, entry := range done {
		own := indexNear(planned.Steps, spec.Steps[i], i)
		// What was picked for other values says nothing of the defaults.
		if own >= 0 && (entry.Decider == "recipe" || !reflect.DeepEqual(planned.Steps[own], recorded.Steps[own])) {
			mended.Steps = append(mended.Steps, r.Steps[own])
		} else {
			mended.Steps = append(mended.Steps, w.learnt(*entry.Replay, spec.Steps[i:], defaults(r)))
		}
	}
	mended.Parameters = slices.Clone(r.Parameters)
	for _, parameter := range w.parameters(&mended) {
		if !slices.ContainsFunc(r.Parameters, func(own schemas.Parameter) bool { return own.Label == parameter.Label }) {
			mended.Parameters = append(mended.Parameters, parameter)
		}
	}
	if reflect.DeepEqual(mended.Steps, r.Steps) {
		return nil
	}
	return &mended
}

// indexNear finds a step, by preference at the given index.
func indexNear(steps []schemas.Step, step schemas.Step, i int) int {
	if i < len(steps) && reflect.DeepEqual(steps[i], step) {
		return i
	}
	return slices.IndexFunc(steps, func(other schemas.Step) bool { return reflect.DeepEqual(other, step) })
}

// learnt writes a step of this run for a recipe whose defaults may be other values.
func (w *writer) learnt(step schemas.Step, later []schemas.Step, defaults values) schemas.Step {
	step = w.step(w.parameterise(step), later)
	for _, t := range []*schemas.Target{step.Target, step.To} {
		if t != nil && defaults.fill(t.Name+t.Within, verbatim) != w.values.fill(t.Name+t.Within, verbatim) {
			t.Traits = forAnyValue(t.Traits)
		}
	}
	return step
}
