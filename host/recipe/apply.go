package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Apply gives the task that replays a recipe. The caller's values replace the defaults, and the caller's
// address, goal and checks replace the recipe's.
func Apply(r *schemas.Recipe, spec schemas.Spec) (schemas.Spec, error) {
	if len(spec.Steps) > 0 || len(spec.Plan) > 0 {
		return spec, errors.New("a recipe brings its own steps; leave out `steps` and `plan`, or `recipe`")
	}
	given, err := valuesFor(r, spec.Values)
	if err != nil {
		return spec, err
	}
	run := filled(r, given)
	for i, step := range run.Steps {
		if lostWords(step.Target, r.Steps[i].Target) || lostWords(step.To, r.Steps[i].To) {
			return spec, fmt.Errorf("step %d finds its target by a value, so that value cannot be empty", i+1)
		}
	}
	spec.Values, spec.Steps, spec.Goal = given, run.Steps, cmp.Or(spec.Goal, run.Goal)
	if spec.URL == "" && spec.TabURLPrefix == "" {
		spec.URL = run.URL
	}
	if len(spec.Checks) == 0 {
		spec.Checks = run.Checks
	}
	spec.AllowOrigins = slices.Compact(slices.Sorted(slices.Values(slices.Concat(spec.AllowOrigins, r.AllowOrigins))))
	return spec, nil
}

// lostWords says whether filling a target has left it to match anything.
func lostWords(t, written *schemas.Target) bool {
	return t != nil && (page.Fold(t.Name) == "" && written.Name != "" || page.Fold(t.Within) == "" && written.Within != "")
}

// valuesFor gives each parameter's value. A label that the recipe lacks is refused: the run would go ahead
// with the default that the caller meant to replace.
func valuesFor(r *schemas.Recipe, given values) (values, error) {
	var all values
	var labels, missing []string
	for _, parameter := range r.Parameters {
		value, ok := given.get(parameter.Label)
		if !ok && parameter.Default == nil {
			missing = append(missing, parameter.Label)
		} else if !ok {
			value.Text = *parameter.Default
		}
		labels = append(labels, parameter.Label)
		all = append(all, schemas.Value{Label: parameter.Label, Text: value.Text, Sensitive: value.Sensitive || parameter.Sensitive})
	}
	for _, value := range given {
		if _, known := all.get(value.Label); !known {
			return nil, fmt.Errorf("the recipe has no parameter %q; its parameters are %q", value.Label, labels)
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("the recipe needs a value for %q, which it does not keep", missing)
	}
	return all, nil
}

func defaults(r *schemas.Recipe) values {
	var all values
	for _, parameter := range r.Parameters {
		if parameter.Default != nil {
			all = append(all, schemas.Value{Label: parameter.Label, Text: *parameter.Default})
		}
	}
	return all
}

// filled gives the recipe with the values in its slots.
func filled(r *schemas.Recipe, given values) *schemas.Recipe {
	run := rewrite(r, given.fill)
	for i, step := range run.Steps {
		if value, known := given.get(step.Value); known {
			run.Steps[i].Value = value.Label
		}
		for _, pair := range [][2]*schemas.Target{{step.Target, r.Steps[i].Target}, {step.To, r.Steps[i].To}} {
			t, written := pair[0], pair[1]
			if t != nil && t.Traits != nil && page.Fold(wordsOf(t)) != page.Fold(cmp.Or(t.Traits.For, wordsOf(written))) {
				t.Traits = forAnyValue(t.Traits)
			}
		}
	}
	return run
}

func wordsOf(t *schemas.Target) string {
	if t.Within == "" {
		return t.Name
	}
	return t.Name + " in " + t.Within
}

// forAnyValue drops the traits of a recorded node, for a target whose values now name another. The link or id
// would lead back to the recorded one.
func forAnyValue(traits *schemas.Traits) *schemas.Traits {
	if traits == nil {
		return nil
	}
	return &schemas.Traits{Exact: true, Anywhere: true, Partly: traits.Partly, Private: traits.Private}
}

// rewrite gives a copy of the recipe, with each text that may hold slots passed through change. It is told
// how a value must be escaped in that place.
func rewrite(r *schemas.Recipe, change func(text string, escape func(string) string) string) *schemas.Recipe {
	check := func(c schemas.Check) schemas.Check {
		escape := verbatim
		if c.Kind == schemas.CheckURLMatches {
			escape = func(text string) string { return regexp.QuoteMeta(inAddress(text)) }
		}
		c.Name, c.Value = change(c.Name, verbatim), change(c.Value, escape)
		return c
	}
	out := *r
	out.Goal, out.URL = change(r.Goal, verbatim), change(r.URL, inAddress)
	out.Steps, out.Checks = nil, nil
	for _, c := range r.Checks {
		out.Checks = append(out.Checks, check(c))
	}
	for _, step := range r.Steps {
		for _, target := range []**schemas.Target{&step.Target, &step.To} {
			if t := *target; t != nil {
				*target = &schemas.Target{Name: change(t.Name, verbatim), Role: t.Role, Within: change(t.Within, verbatim), Traits: t.Traits}
			}
		}
		if step.Text != nil {
			step.Text = new(change(*step.Text, verbatim))
		}
		if step.Check != nil {
			step.Check = new(check(*step.Check))
		}
		step.Option, step.URL = change(step.Option, verbatim), change(step.URL, inAddress)
		out.Steps = append(out.Steps, step)
	}
	return &out
}
