package steps

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/host/verify"
	"jevbrowser/schemas"
)

const (
	// MaxSteps is the most steps that one task or recipe may hold.
	MaxSteps       = 300
	maxTargetBytes = 4000
	maxGathered    = 10000
	maxViewport    = 10000
)

var directions = []string{"up", "down", "left", "right", "top", "bottom"}

// shape says which fields an operation needs and which it also takes. Of "a|b", exactly one is needed.
type shape struct{ needs, takes string }

var shapes = map[schemas.Op]shape{
	schemas.OpClick:       {"target", "at key"},
	schemas.OpDoubleClick: {"target", "at key"},
	schemas.OpRightClick:  {"target", "at key"},
	schemas.OpHover:       {"target", "at"},
	schemas.OpFill:        {"target text|value", ""},
	schemas.OpFillSecret:  {"target secret", ""},
	schemas.OpSelect:      {"target option|value", ""},
	schemas.OpSetChecked:  {"target checked", ""},
	schemas.OpPress:       {"key", "target"},
	schemas.OpDrag:        {"target to", "at"},
	schemas.OpUpload:      {"target file", ""},
	schemas.OpScroll:      {"", "target direction"},
	schemas.OpNavigate:    {"url", ""},
	schemas.OpBack:        {},
	schemas.OpReload:      {},
	schemas.OpWaitFor:     {"target|check", ""},
	schemas.OpViewport:    {"width height", ""},
	schemas.OpCollect:     {"", "target limit next"},
	schemas.OpRunTool:     {"tool", ""},
}

// Validate refuses steps that could not be carried out, before any of them is.
func Validate(steps []schemas.Step) error {
	if len(steps) > MaxSteps {
		return fmt.Errorf("there are %d steps, and a task takes %d; split them over several tasks", len(steps), MaxSteps)
	}
	for i, step := range steps {
		form, known := shapes[step.Op]
		if !known {
			return fmt.Errorf("step %d: there is no op %q; use one of %v", i+1, page.Clip(string(step.Op), 40), schemas.StepOps)
		}
		err := form.admits(givenFields(step))
		if err == nil {
			err = validateValues(step)
		}
		if err != nil {
			return fmt.Errorf("step %d (%s): %w", i+1, step.Op, err)
		}
	}
	return nil
}

func givenFields(step schemas.Step) []string {
	var given []string
	for name, set := range map[string]bool{
		"target": step.Target != nil, "text": step.Text != nil, "value": step.Value != "", "secret": step.Secret != "",
		"option": step.Option != "", "checked": step.Checked != nil, "key": step.Key != "", "to": step.To != nil,
		"at": step.At != nil, "file": step.File != "", "url": step.URL != "", "direction": step.Direction != "",
		"width": step.Width != 0, "height": step.Height != 0, "check": step.Check != nil,
		"limit": step.Limit != 0, "next": step.Next != nil, "tool": step.Tool != "",
	} {
		if set {
			given = append(given, name)
		}
	}
	slices.Sort(given)
	return given
}

func (s shape) admits(given []string) error {
	allowed := strings.Fields(s.takes)
	for need := range strings.FieldsSeq(s.needs) {
		choices := strings.Split(need, "|")
		allowed = append(allowed, choices...)
		present := slices.DeleteFunc(slices.Clone(choices), func(name string) bool { return !slices.Contains(given, name) })
		if len(present) == 0 {
			return fmt.Errorf("add `%s`", strings.Join(choices, "` or `"))
		}
		if len(present) > 1 {
			return fmt.Errorf("give `%s`, not both", strings.Join(choices, "` or `"))
		}
	}
	for _, name := range given {
		if !slices.Contains(allowed, name) {
			return fmt.Errorf("this op does not take `%s`; remove it", name)
		}
	}
	return nil
}

func validateValues(step schemas.Step) error {
	within := func(share float64) bool { return share >= 0 && share <= 1 }
	switch {
	case step.Direction != "" && !slices.Contains(directions, step.Direction):
		return fmt.Errorf("`direction` must be one of %s", strings.Join(directions, ", "))
	case step.At != nil && (!within(step.At.X) || !within(step.At.Y)):
		return errors.New("`at` takes x and y from 0 to 1, as shares of the target's width and height")
	case min(step.Width, step.Height) < 0 || max(step.Width, step.Height) > maxViewport:
		return fmt.Errorf("`width` and `height` must be from 1 to %d pixels", maxViewport)
	case step.Limit < 0 || step.Limit > maxGathered || step.Next != nil && step.Limit == 0:
		return fmt.Errorf("give a `limit` of 1 to %d records", maxGathered)
	case step.URL != "" && !navigable(step.URL):
		return errors.New("`url` must be an http or https address with no user name or password in it")
	case step.Check != nil && step.Check.Kind == schemas.CheckQuestion:
		return errors.New("a step cannot wait for a question; wait for a text or a target")
	case step.Check != nil:
		return verify.Validate(*step.Check)
	}
	return errors.Join(validateTarget("target", step.Target), validateTarget("to", step.To), validateTarget("next", step.Next))
}

func navigable(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User != nil {
		return false
	}
	return parsed.Scheme == "" || (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

func validateTarget(field string, t *schemas.Target) error {
	switch {
	case t == nil:
		return nil
	case len(t.Name)+len(t.Role)+len(t.Within)+len(t.Ref) > maxTargetBytes:
		return fmt.Errorf("`%s` is longer than %d bytes; a few of its words are enough", field, maxTargetBytes)
	case page.Fold(t.Name+t.Role+t.Within+t.Ref) == "":
		return fmt.Errorf("`%s` is empty; give its name, role or within, or a ref", field)
	}
	return nil
}
