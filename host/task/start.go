package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"runtime/debug"
	"slices"
	"time"

	"jevbrowser/host/decide/jev"
	"jevbrowser/host/decide/local"
	"jevbrowser/host/decide/steps"
	"jevbrowser/host/loop"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/host/provider"
	"jevbrowser/host/store"
	"jevbrowser/schemas"
)

const (
	// keepPageFor is how long a stopped task keeps its copy of the page, which makes reading it again cheap.
	keepPageFor  = 20 * time.Second
	largePage    = 5000
	maxGoalBytes = 200
)

// launch is what a task's next run begins with.
type launch struct {
	spec     schemas.Spec
	progress schemas.Progress
	caller   schemas.Caller
	answer   *loop.Answer
}

// start stores a task as running, and runs it. m.control is held.
func (m *Manager) start(ctx context.Context, t *task, next launch) error {
	switch {
	case m.closed:
		return errors.New("the service is stopping: try again")
	case t.removed:
		return errRemoved
	case next.progress.BeforeScript != nil:
		return errScriptWaits
	case len(m.running()) >= maxRunning:
		return fmt.Errorf("%d tasks are running, which is the limit: wait for one, or pause it", maxRunning)
	case next.spec.URL != "" && policy.Origin(next.spec.URL) == policy.Origin(m.Dashboard):
		return errors.New("a task cannot work on JEV's own dashboard")
	}
	caller, err := m.callerFor(ctx, t, next.caller)
	if err != nil {
		return err
	}
	spec, progress := settled(next.spec, caller), next.progress
	progress.Status, progress.Reason, progress.Message = schemas.Running, "", "Working."
	progress.Pending, progress.Offered, progress.Held, progress.Verification = nil, nil, nil, nil
	learn(&t.redactor, spec)
	if caller.Provider.Key != "" {
		t.redactor.Add("provider key", caller.Provider.Key)
	}
	job, err := m.jobFor(t, spec, progress, caller)
	if err != nil {
		return err
	}
	job.Answer = next.answer
	if err := m.put(t, spec, progress); err != nil {
		return fmt.Errorf("the task cannot be recorded, so it was not started; is the disk full? (%w)", err)
	}

	running, stop := context.WithCancelCause(context.Background())
	t.mu.Lock()
	t.spec, t.progress, t.caller, t.stop, t.scriptValue = spec, progress, &caller, stop, ""
	t.began = time.Now().Truncate(time.Millisecond)
	t.mu.Unlock()
	m.mu.Lock()
	m.keep(t)
	m.mu.Unlock()
	m.stopFile.watch(m.stopFiles(&caller))
	m.stopIfForbidden(t)
	m.Changed.Raise()
	m.runs.Go(func() {
		defer stop(nil)
		m.finish(t, *job.Shown, m.carryOut(running, t, job, caller))
	})
	return nil
}

func (m *Manager) put(t *task, spec schemas.Spec, progress schemas.Progress) error {
	spec, progress.Troubles = shown(&t.redactor, spec), t.tab.Troubles()
	return m.Store.Put(store.Task{ID: t.id, Session: t.session, Spec: spec, Progress: progress}, titleOf(spec))
}

func titleOf(spec schemas.Spec) string {
	work := fmt.Sprintf("%d steps", len(spec.Steps))
	if len(spec.Steps) == 1 {
		work = "1 step"
	}
	return page.Clip(cmp.Or(spec.Goal, spec.Recipe, work+" at "+cmp.Or(spec.URL, spec.TabURLPrefix, "the picked tab")), maxGoalBytes)
}

// callerFor gives the settings for a run. A request that brings none goes on with the task's, or else with the service's.
func (m *Manager) callerFor(ctx context.Context, t *task, given schemas.Caller) (schemas.Caller, error) {
	if given.StopFile != "" && !fromPanel(ctx) {
		return given, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.caller != nil {
		return *t.caller, nil
	}
	return m.OwnSettings()
}

func (m *Manager) jobFor(t *task, spec schemas.Spec, progress schemas.Progress, caller schemas.Caller) (loop.Job, error) {
	spec.MaxSteps = stepBudget(spec, progress)
	job := loop.Job{
		Spec: &spec, Shown: new(shown(&t.redactor, spec)), Progress: progress,
		MinConfidence: *spec.MinConfidence, Gates: caller.Gates, GuardFiles: m.PanelOnly(),
		Surface: guardedTab{&t.tab, func() { m.stopIfForbidden(t) }}, Lister: &t.tab, Journal: journal{m, t}, Redactor: &t.redactor,
	}
	if job.GuardFiles {
		job.Gates = schemas.Gates{MinLead: caller.Gates.MinLead, MaxRequests: caller.Gates.MaxRequests}
	}
	var err error
	if job.Allow, err = m.allowed(spec, job.GuardFiles); err != nil || progress.Steps == 0 {
		return job, err
	}
	if job.Evidence, err = m.Store.Evidence(t.id); err != nil {
		return job, err
	}
	job.History, err = m.Store.History(t.id, progress.Steps)
	return job, err
}

// chooseDecider gives the job the first decider that applies: steps, Jev, local.
func chooseDecider(ctx context.Context, job *loop.Job, caller schemas.Caller) {
	var fallback steps.Locator
	job.Decider = local.New()
	if caller.Provider.Configured() {
		asker := provider.New(caller.Provider)
		model := jev.New(asker, caller.Loop)
		job.Decider, job.Judge, fallback = model, model, model
		if len(job.Spec.Steps) == 0 {
			go asker.Warm(ctx) // while the page loads
		}
	}
	if len(job.Spec.Steps) > 0 {
		job.Decider = steps.New(fallback)
	}
}

func (m *Manager) carryOut(ctx context.Context, t *task, job loop.Job, caller schemas.Caller) (progress schemas.Progress) {
	// One task's fault must not take the others down.
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a task's run failed", "id", t.id, "fault", t.redactor.Text(fmt.Sprint(fault)), "stack", string(debug.Stack()))
			progress = t.state()
			progress = handedBack(progress, schemas.PageError, "JEV failed on this page; the service's log says where. Resume to try again.")
		}
	}()
	chooseDecider(ctx, &job, caller)
	id, release, err := m.browsers.acquire(ctx, *job.Spec, job.Progress.ProfileID, caller)
	if err != nil {
		interrupt, _ := errors.AsType[*loop.Interrupt](cmp.Or(context.Cause(ctx), err))
		return handedBack(job.Progress, interrupt.Reason, interrupt.Message)
	}
	defer release()
	if job.Spec.Browser == schemas.BrowserExtension {
		job.Progress.ProfileID = id
	}
	m.aimForRun(t, job, id)
	return loop.Run(ctx, job)
}

// aimForRun connects the tab. The loop sets the scope, but a reader may come before it has.
func (m *Manager) aimForRun(t *task, job loop.Job, browser string) {
	t.aiming.Lock()
	defer t.aiming.Unlock()
	if scope, err := policy.NewScope(job.Progress.Start, slices.Concat(job.Allow, job.Progress.Granted)); err == nil {
		t.tab.Confine(&scope)
	} else {
		t.tab.Confine(nil)
	}
	t.tab.Attach(m.browsers.connector(browser))
}

func handedBack(progress schemas.Progress, reason schemas.Reason, message string) schemas.Progress {
	if progress.InFlight {
		reason, progress.InFlight = schemas.UncertainAction, false
	}
	progress.Status, progress.Reason, progress.Message = reason.Status(), reason, message
	if progress.Status != schemas.Paused {
		progress.Pending = &schemas.Pending{Kind: "blocked", Context: message}
	}
	return progress
}

// finish stores how a run ended, and shows it.
func (m *Manager) finish(t *task, stored schemas.Spec, progress schemas.Progress) {
	m.control.Lock()
	defer m.control.Unlock()
	if t.cancelled {
		// A run that completes first stays complete, and the task may be given more work.
		progress, t.cancelled = cancelled(progress), false
	}
	progress.Message += m.keepRecipes(t, progress)
	spec, _ := t.snapshot()
	// The spec goes in again, since the run may have found that a text in it is private.
	err := m.put(t, spec, progress)
	if now := shown(&t.redactor, spec); err == nil && !reflect.DeepEqual([]any{now.Steps, now.Values}, []any{stored.Steps, stored.Values}) {
		err = m.Store.Flush() // The store's log still holds the text.
	}
	if err != nil {
		slog.Error("cannot record the end of a run", "id", t.id, "error", err)
		progress.Message += " This could not be recorded; is the disk full?"
	}
	m.settle(t, progress)
}

// settle shows a stopped task's progress, and lets go of what it no longer needs.
func (m *Manager) settle(t *task, progress schemas.Progress) {
	t.tab.Release(progress.Status.Ended())
	t.mu.Lock()
	t.progress, t.stop, t.used = progress, nil, time.Now()
	t.mu.Unlock()
	t.forgetPageLater()
	m.Changed.Raise()
}

func (t *task) forgetPageLater() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.forget != nil {
		t.forget.Stop()
	}
	t.forget = time.AfterFunc(keepPageFor, func() {
		t.mu.Lock()
		t.book = nil
		t.mu.Unlock()
		if progress := t.state(); progress.Status != schemas.Running {
			t.tab.Forget()
			if progress.Nodes > largePage {
				debug.FreeOSMemory()
			}
		}
	})
}

// journal stores a run's progress, and shows it to those who wait.
type journal struct {
	m *Manager
	t *task
}

func (j journal) Save(progress schemas.Progress, entry *schemas.HistoryEntry, evidence *schemas.Evidence) error {
	if err := j.m.Store.Save(j.t.id, progress, entry, evidence); err != nil {
		return err
	}
	j.t.mu.Lock()
	j.t.progress = progress
	j.t.mu.Unlock()
	if !progress.InFlight {
		j.m.Changed.Raise()
	}
	return nil
}

func (j journal) Flush() error { return j.m.Store.Flush() }
