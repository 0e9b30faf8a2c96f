package task

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"jevbrowser/host/decide/steps"
	"jevbrowser/host/loop"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// restart gives a stopped task its next run, as prepare shapes it, and waits as the request says.
func (m *Manager) restart(ctx context.Context, request schemas.TaskRequest, prepare func(*task, *launch) error) (*schemas.Summary, error) {
	t, err := m.find(request)
	if err != nil {
		return nil, err
	}
	if err := m.relaunch(ctx, t, prepare); err != nil {
		return nil, err
	}
	return m.await(ctx, t, request)
}

func (m *Manager) relaunch(ctx context.Context, t *task, prepare func(*task, *launch) error) error {
	m.control.Lock()
	defer m.control.Unlock()
	var next launch
	next.spec, next.progress = t.snapshot()
	switch next.progress.Status {
	case schemas.Running:
		return errors.New("the task is running: wait for it, or pause it first")
	case schemas.Cancelled:
		return errors.New("the task was cancelled: start a new one")
	}
	if err := prepare(t, &next); errors.Is(err, errNoChange) {
		return nil
	} else if err != nil {
		return err
	}
	return m.start(ctx, t, next)
}

// errNoChange leaves a task as it is.
var errNoChange = errors.New("no change")

// Resume continues a stopped task, with the changes that the request brings.
func (m *Manager) Resume(ctx context.Context, request schemas.ResumeRequest) (*schemas.Summary, error) {
	if name := onlySaveAs(request.Patch); name != "" {
		if t, err := m.find(request.TaskRequest); err == nil && t.state().Status == schemas.Completed {
			return m.saveAndShow(ctx, request.TaskRequest, name)
		}
	}
	var given schemas.Spec
	if _ = json.Unmarshal(request.Patch, &given); request.Choose != "" && (len(given.Steps) > 0 || given.Recipe != "") {
		return nil, errors.New("choose carries out the step that stopped, and steps replace it: give one of them, or put the candidate's ref into the first step")
	}
	return m.restart(ctx, request.TaskRequest, func(t *task, next *launch) error {
		next.caller = request.Caller
		patched, err := m.patch(t, next, request.Patch)
		if err != nil {
			return fmt.Errorf("patch: %w", err)
		}
		if !patched && next.progress.Status == schemas.Completed && request.Choose == "" {
			return errNoChange
		}
		if err := supply(&next.spec, request.Value, request.Secret); err != nil || request.Choose == "" {
			return err
		}
		next.answer, err = chosen(next.progress, request.Choose)
		return err
	})
}

// patch replaces whole fields of the spec, and says whether it held any.
func (m *Manager) patch(t *task, next *launch, patch json.RawMessage) (bool, error) {
	var given schemas.Spec
	var fields map[string]json.RawMessage
	if len(patch) == 0 {
		return false, nil
	}
	patch, err := m.patchWithRecipe(t, next, patch)
	if err := cmp.Or(err, schemas.Decode(patch, &given), json.Unmarshal(patch, &fields), validate(given)); err != nil {
		return false, err
	}
	old, progress := next.spec, &next.progress
	// The decoder takes a field's name in any case.
	holds := func(field string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(name string) bool { return strings.EqualFold(name, field) })
	}
	spec := old
	for field := range reflect.TypeFor[schemas.Spec]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); holds(name) {
			reflect.ValueOf(&spec).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(given).FieldByIndex(field.Index))
		}
	}
	placed := progress.Start != ""
	if cmp.Or(spec.Browser, old.Browser) != old.Browser ||
		placed && (spec.Headless != old.Headless || spec.Profile != old.Profile || spec.TabURLPrefix != old.TabURLPrefix) {
		return false, errors.New("a task cannot change its browser, profile or tab: start a new task")
	}
	spec.Browser, spec.URL = old.Browser, cmp.Or(spec.URL, old.URL)
	if spec.Profile != old.Profile {
		progress.ProfileID = ""
	}
	newSteps, newGoal := holds("steps"), spec.Goal != old.Goal
	switch done := progress.StepsDone; {
	case len(given.Steps) > 0 && done+len(given.Steps) <= steps.MaxSteps:
		spec.Steps = slices.Concat(old.Steps[:done], given.Steps)
	case newSteps || newGoal && done == len(old.Steps):
		spec.Steps, progress.StepsDone = given.Steps, 0
	}
	if newGoal {
		progress.GoalStart = progress.Steps
	}
	if !hasWork(spec) {
		return false, errNothingToDo
	}
	next.spec = spec
	return len(fields) > 0, m.redirect(progress, old, spec.URL, &t.redactor)
}

// supply adds a value or a secret, in place of any with its label.
func supply(spec *schemas.Spec, value *schemas.Value, secret *schemas.Secret) error {
	var given schemas.Spec
	if value != nil {
		given.Values = []schemas.Value{*value}
		spec.Values = append(slices.DeleteFunc(slices.Clone(spec.Values), func(old schemas.Value) bool {
			replaced := page.Fold(old.Label) == page.Fold(value.Label)
			value.Sensitive = value.Sensitive || replaced && old.Sensitive
			return replaced
		}), *value)
	}
	if secret != nil {
		given.Secrets = []schemas.Secret{*secret}
		spec.Secrets = append(slices.DeleteFunc(slices.Clone(spec.Secrets), func(old schemas.Secret) bool {
			return page.Fold(old.Label) == page.Fold(secret.Label) && old.Origin == secret.Origin
		}), *secret)
	}
	return validate(given)
}

// chosen finds an offered alternative by its id, or by its ref or words where those name only one.
func chosen(progress schemas.Progress, choice string) (*loop.Answer, error) {
	var found []schemas.HeldMove
	for i, offered := range progress.Offered {
		if candidate := progress.Pending.Candidates[i]; slices.Contains([]string{candidate.ID, candidate.Ref, candidate.Action}, choice) {
			found = append(found, offered)
		}
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("choose takes the id of one of the %d candidates in pending, and %q is none", len(progress.Offered), page.Clip(choice, 40))
	}
	return &loop.Answer{Move: found[0]}, nil
}

var errBadToken = errors.New("that token is not awaited: a token works once, for the task that shows it in pending")

// Confirm answers needs_confirmation. Starting the run drops the token, so it works once.
func (m *Manager) Confirm(ctx context.Context, request schemas.ConfirmRequest) (*schemas.Summary, error) {
	if !request.Decline && m.PanelOnly() && !fromPanel(ctx) {
		return nil, errPanelOnly("confirm an action")
	}
	if request.ID == "" {
		ids, err := m.Store.Awaiting(request.Token)
		if err != nil || len(ids) == 0 {
			return nil, cmp.Or(err, errBadToken)
		}
		request.ID = ids[0]
	}
	if t, err := m.find(request.TaskRequest); err == nil && t.state().BeforeScript != nil {
		return m.confirmScript(ctx, t, request)
	}
	return m.restart(ctx, request.TaskRequest, func(_ *task, next *launch) error {
		if !awaits(next.progress, request.Token) {
			return errBadToken
		}
		next.caller = request.Caller
		next.answer = &loop.Answer{Move: *next.progress.Held, Confirmed: !request.Decline, Declined: request.Decline, PromptText: request.PromptText}
		return nil
	})
}

func awaits(progress schemas.Progress, token string) bool {
	return progress.Held != nil && subtle.ConstantTimeCompare([]byte(progress.Pending.Token), []byte(token)) == 1
}
