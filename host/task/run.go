package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/google/uuid"

	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// Run starts a task, or continues the one that the request means.
func (m *Manager) Run(ctx context.Context, request schemas.RunRequest) (*schemas.Summary, error) {
	if err := cmp.Or(checkRequest(request.TaskRequest), validate(request.Spec)); err != nil {
		return nil, err
	}
	spec, replayed, err := m.withRecipe(request.Spec)
	request.Spec = spec
	switch {
	case err != nil:
		return nil, err
	case request.ID != "" && request.NewTask:
		return nil, errors.New("taskId continues a task and newTask starts one: give only one of them")
	case !hasWork(request.Spec):
		return nil, errNothingToDo
	}
	t, cached, err := m.admit(ctx, request, replayed)
	if err != nil {
		return nil, err
	}
	summary, err := m.await(ctx, t, request.TaskRequest)
	if cached && spec.SaveAs != "" {
		request.ID = t.id
		summary, err = m.saveAndShow(ctx, request.TaskRequest, spec.SaveAs)
	}
	if err == nil && cached {
		summary.Cached = true
		summary.Message += " This is the earlier result of the same request, and nothing was done again. To run it again, set newTask."
	}
	return summary, err
}

func (m *Manager) admit(ctx context.Context, request schemas.RunRequest, replayed *schemas.Recipe) (t *task, cached bool, err error) {
	m.control.Lock()
	defer m.control.Unlock()
	if t, err = m.meant(request); err != nil {
		return nil, false, err
	}
	var redactor policy.Redactor
	learn(&redactor, request.Spec)
	input, hiddenInput := digest(shown(&redactor, asked(request.Spec))), digest(asked(request.Spec))
	same := t != nil && t.state().Input == input && (t.hiddenInput == "" || t.hiddenInput == hiddenInput)
	// A recipe starts at its own first page, wherever the session's last task has left its tab.
	if replayed != nil && request.ID == "" && !same {
		t = nil
	}
	next := launch{spec: request.Spec}
	if t == nil {
		if request.Spec.URL+request.Spec.TabURLPrefix == "" && !m.mayHavePickedTab(request.Spec) {
			return nil, false, errors.New("give the url to start at")
		}
		t = newTask(uuid.NewString(), request.SessionID)
		t.replayed = replayed
	} else {
		spec, progress := t.snapshot()
		answered := same && (progress.Status == schemas.Running || progress.Status == schemas.Completed)
		switch {
		// Not even a digest of a hidden text is stored, since a short one could be found from it by trial.
		case answered && t.hiddenInput == "" && hiddenInput != input:
			return nil, false, fmt.Errorf("task %s is %s for a request like this one, but its sensitive texts are no longer in memory, "+
				"so they may have been others: read that task for its result, or set newTask to run this request", t.id, progress.Status)
		case answered:
			return t, progress.Status == schemas.Completed, nil
		case progress.Status == schemas.Running:
			return nil, false, fmt.Errorf("task %s is still running with other input: wait for it or pause it, or set newTask", t.id)
		}
		if next, err = m.continued(t, spec, progress, request.Spec, same); err != nil {
			return nil, false, err
		}
		if !same {
			t.replayed, next.progress.GoTo = nil, next.progress.GoTo || replayed != nil
		}
	}
	next.progress.Input, next.caller = input, request.Caller
	if err := m.start(ctx, t, next); err != nil {
		return nil, false, err
	}
	t.hiddenInput = hiddenInput
	return t, false, nil
}

// mayHavePickedTab is false where there has never been a side panel to pick one in.
func (m *Manager) mayHavePickedTab(spec schemas.Spec) bool {
	known, err := m.Store.Profiles()
	return spec.Browser != schemas.BrowserIsolated && (err != nil || len(known)+len(m.Hub.Own()) > 0)
}

func digest(spec schemas.Spec) string {
	encoded, _ := json.Marshal(spec) // It came from JSON.
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

// meant gives the earlier task that a run request continues, or nil.
func (m *Manager) meant(request schemas.RunRequest) (*task, error) {
	named := request.ID != ""
	if !named {
		if request.NewTask || request.SessionID == "" {
			return nil, nil
		}
		latest, err := m.Store.Lines(request.SessionID, 1, 0)
		if err != nil || len(latest) == 0 {
			return nil, err
		}
		request.ID = latest[0].ID
	}
	t, err := m.find(request.TaskRequest)
	if err != nil {
		return nil, err
	}
	spec, progress := t.snapshot()
	wanted := request.Spec
	otherBrowser := wanted.Browser != "" && wanted.Browser != spec.Browser || wanted.Browser == "" && wanted.URL != "" && !named && spec.Browser != schemas.BrowserExtension
	otherTab := otherBrowser || wanted.Profile != "" && wanted.Profile != spec.Profile && progress.ProfileID != "" ||
		wanted.TabURLPrefix != "" && wanted.TabURLPrefix != spec.TabURLPrefix && progress.Start != ""
	switch {
	case progress.Status == schemas.Cancelled:
		return nil, nil
	case named && otherTab:
		return nil, errors.New("a task cannot change its browser, profile or tab: start a new task")
	case !named && (otherTab || wanted.URL != "" && !onSite(spec, progress, wanted.URL)):
		return nil, nil
	}
	return t, nil
}

func onSite(spec schemas.Spec, progress schemas.Progress, address string) bool {
	scope, err := policy.NewScope(cmp.Or(progress.Start, spec.URL), progress.Granted)
	return err == nil && scope.Allows(address)
}

// continued gives the next run of a stopped task for a run request, whose budgets add to what was spent.
func (m *Manager) continued(t *task, old schemas.Spec, progress schemas.Progress, wanted schemas.Spec, same bool) (launch, error) {
	spec := wanted
	spec.Browser, spec.Headless, spec.URL = old.Browser, old.Headless, cmp.Or(wanted.URL, old.URL)
	spec.Profile, spec.TabURLPrefix = cmp.Or(wanted.Profile, old.Profile), cmp.Or(wanted.TabURLPrefix, old.TabURLPrefix)
	learn(&t.redactor, spec)
	// A task that could not start its browser has nothing to keep.
	if progress.Start == "" {
		spec.Headless = wanted.Headless
		if wanted.URL != "" {
			spec.TabURLPrefix = wanted.TabURLPrefix
		}
	}
	done := progress.StepsDone
	keepsDone := progress.Status != schemas.Completed && done <= len(spec.Steps) && done <= len(old.Steps) &&
		(done == 0 || reflect.DeepEqual(shown(&t.redactor, spec).Steps[:done], shown(&t.redactor, old).Steps[:done])) &&
		typesTheSame(old, spec, done)
	switch {
	case same && len(old.Steps) == 0 && len(spec.Steps) > 0: // A patch has turned it from its steps to a goal.
		spec.Steps, spec.Goal, spec.Plan, spec.Checks = nil, old.Goal, old.Plan, old.Checks
	case same && !keepsDone:
		spec.Steps = old.Steps // They were patched since, and those done must not run again.
	case !same && (!keepsDone || spec.Goal != old.Goal && len(spec.Steps) == 0):
		progress.StepsDone, progress.GoalStart = 0, progress.Steps
	}
	if err := m.redirect(&progress, old, spec.URL, &t.redactor); err != nil {
		return launch{}, err
	}
	left := len(spec.Steps) - progress.StepsDone
	spec.MaxSteps = progress.Steps - progress.Asides + cmp.Or(wanted.MaxSteps, max(defaultMaxSteps, left))
	spec.MaxSeconds = int(progress.ElapsedMs/1000) + cmp.Or(wanted.MaxSeconds, defaultMaxSeconds)
	return launch{spec: spec, progress: progress}, nil
}

// typesTheSame says whether the first steps of two specs enter the same texts, as far as the old ones are still known.
func typesTheSame(old, spec schemas.Spec, steps int) bool {
	for i := range steps {
		was, now := typedBy(old, old.Steps[i]), typedBy(spec, spec.Steps[i])
		if was != now && was != "" && now != "" && !policy.HasPlaceholder(was) {
			return false
		}
	}
	return true
}

func typedBy(spec schemas.Spec, step schemas.Step) string {
	if step.Text != nil {
		return *step.Text
	}
	for _, value := range spec.Values {
		if page.Fold(value.Label) == page.Fold(step.Value) {
			return value.Text
		}
	}
	for _, secret := range spec.Secrets {
		if page.Fold(secret.Label) == page.Fold(step.Secret) {
			return secret.Text
		}
	}
	return ""
}

// redirect sends a task to a new address, if the caller has named one.
func (m *Manager) redirect(progress *schemas.Progress, old schemas.Spec, address string, redactor *policy.Redactor) error {
	if progress.Start == "" || redactor.Text(address) == redactor.Text(old.URL) {
		return nil
	}
	if !onSite(old, *progress, address) {
		if m.PanelOnly() {
			return errPanelOnly("widen a task's scope")
		}
		progress.Start = policy.Origin(address)
	}
	progress.GoTo = true
	return nil
}
