package loop

import (
	"fmt"
	"slices"
	"strings"

	"jevbrowser/host/dates"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// bind turns a decider's step into an action, with the real texts in place of labels and placeholders.
func (r *run) bind(step schemas.Step) (schemas.Action, *halt) {
	step = r.unhidden(step)
	action := schemas.Action{
		Op: step.Op, At: step.At, Option: step.Option, Key: step.Key, Direction: step.Direction, URL: step.URL,
		Width: step.Width, Height: step.Height, Checked: step.Checked != nil && *step.Checked,
	}
	target, end := r.node(step.Target), r.node(step.To)
	if step.Target != nil && target == nil || step.To != nil && end == nil {
		return action, &halt{reason: schemas.TargetNotFound, message: "The target is no longer on the page. Resume to decide again."}
	}
	if target != nil {
		action.Ref = target.Ref
	}
	if end != nil {
		action.ToRef = end.Ref
	}
	var stop *halt
	switch step.Op {
	case schemas.OpFill:
		stop = r.bindText(&action, step, target)
	case schemas.OpFillSecret:
		stop = r.bindSecret(&action, step.Secret, target)
	case schemas.OpSelect:
		if step.Value != "" {
			action.Option, stop = r.value(step.Value)
		}
	case schemas.OpRunTool:
		action.Text, stop = r.script(step.Tool)
	case schemas.OpUpload:
		action.File, stop = r.file(step.File)
	}
	if stop == nil {
		stop = r.lostText(action.Text + action.Option + action.URL)
	}
	if stop != nil {
		stop.pending.Target = action.Ref
	}
	return action, stop
}

// unhidden gives the caller's step its own texts back. No other step gets any, so a placeholder that a
// page or a model wrote never becomes the text that it stands for.
func (r *run) unhidden(step schemas.Step) schemas.Step {
	next := r.Progress.StepsDone
	if next >= len(r.Spec.Steps) || r.Spec.Steps[next].Op != step.Op {
		return step
	}
	given, shown := r.Spec.Steps[next], r.Shown.Steps[next]
	if step.Text != nil && shown.Text != nil && *step.Text == *shown.Text {
		step.Text = given.Text
	}
	if step.Option == shown.Option {
		step.Option = given.Option
	}
	if step.URL == shown.URL {
		step.URL = given.URL
	}
	return step
}

// lostText stops an action whose text was in memory only, and went with an earlier service.
func (r *run) lostText(text string) *halt {
	label, hidden := policy.HiddenLabel(text)
	if !hidden {
		return nil
	}
	return &halt{
		reason: schemas.NeedsValue, pending: schemas.Pending{Label: label},
		message: fmt.Sprintf("The sensitive text %q is never stored, and is not in memory. Resume with the value or the steps that hold it.", label),
	}
}

func sameLabel(a, b string) bool { return page.Fold(a) == page.Fold(b) }

func (r *run) value(label string) (string, *halt) {
	if i := slices.IndexFunc(r.Spec.Values, func(v schemas.Value) bool { return sameLabel(v.Label, label) }); i >= 0 {
		return r.Spec.Values[i].Text, nil
	}
	return "", &halt{
		reason: schemas.NeedsValue, pending: schemas.Pending{Label: label},
		message: fmt.Sprintf("There is no value labelled %q. Resume with it in values.", label),
	}
}

func (r *run) bindText(action *schemas.Action, step schemas.Step, field *schemas.Node) *halt {
	var text string
	if step.Text != nil {
		text = *step.Text
	} else {
		var stop *halt
		if text, stop = r.value(step.Value); stop != nil {
			return stop
		}
	}
	if field.Private != "" && text != "" && r.Redactor.Text(text) == text && r.lostText(text) == nil {
		r.Redactor.Add(field.Private, text)
	}
	action.Sensitive = r.Redactor.Text(text) != text
	// A secret keeps to its origin by whatever way it comes into a text.
	for _, secret := range r.Spec.Secrets {
		if secret.Text != "" && strings.Contains(text, secret.Text) && action.Origin != r.page.OriginOf(field) {
			action.Origin = secret.Origin
		}
	}
	var err error
	if action.Text, err = dates.For(field.InputType, text); err != nil && r.lostText(text) == nil {
		return &halt{reason: schemas.ValueRejected, message: fmt.Sprintf("For %s: %v.", page.Label(field), err)}
	}
	if action.Sensitive && action.Text != text && err == nil {
		r.Redactor.Add("date", action.Text)
	}
	return r.lostText(text)
}

func (r *run) bindSecret(action *schemas.Action, label string, field *schemas.Node) *halt {
	origin := r.page.OriginOf(field)
	message := fmt.Sprintf("No secret labelled %q is in memory.", label)
	for _, secret := range r.Spec.Secrets {
		if !sameLabel(secret.Label, label) || secret.Text == "" {
			continue
		}
		if secret.Origin == origin {
			action.Text, action.Origin, action.Sensitive = secret.Text, origin, true
			return nil
		}
		message = fmt.Sprintf("The secret %q is for %s only.", label, secret.Origin)
	}
	return &halt{
		reason: schemas.NeedsSecret, pending: schemas.Pending{Label: label},
		message: fmt.Sprintf("%s The field is at %s. The user can enter one in the side panel; or resume with it in secrets.", message, origin),
	}
}

func (r *run) file(label string) (*schemas.Upload, *halt) {
	stop := &halt{
		reason: schemas.NeedsFile, pending: schemas.Pending{Label: label},
		message: fmt.Sprintf("There is no file labelled %q. Resume with it in files.", label),
	}
	i := slices.IndexFunc(r.Spec.Files, func(f schemas.File) bool { return sameLabel(f.Label, label) })
	if i < 0 {
		return nil, stop
	}
	upload, err := policy.ReadUpload(r.Spec.Files[i].Path)
	if err != nil {
		stop.message = sentence(err.Error()) + " Resume with another path in files."
		return nil, stop
	}
	return upload, nil
}
