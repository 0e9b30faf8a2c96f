package task

import (
	"context"
	"errors"
	"log/slog"

	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// Pause stops a task so that it can be resumed, and returns once no more input is sent.
func (m *Manager) Pause(ctx context.Context, request schemas.TaskRequest) (*schemas.Summary, error) {
	t, err := m.find(request)
	if err != nil {
		return nil, err
	}
	if err := m.pause(t); err != nil {
		return nil, err
	}
	request.WaitMs = int(schemas.MaxWait.Milliseconds())
	return m.await(ctx, t, request)
}

// pause also stops a task that waits for a sign-in, since that one would go on by itself.
func (m *Manager) pause(t *task) error {
	const message = "Paused on request. Resume to go on."
	m.control.Lock()
	defer m.control.Unlock()
	t.interrupt(schemas.Requested, message)
	progress := t.state()
	if progress.Reason != schemas.LoginRequired {
		return nil
	}
	progress.Status, progress.Reason, progress.Message, progress.Pending, progress.Offered = schemas.Paused, schemas.Requested, message, nil, nil
	return journal{m, t}.Save(progress, nil, nil)
}

// Cancel ends a task for good. One that is complete stays so.
func (m *Manager) Cancel(ctx context.Context, request schemas.TaskRequest) (*schemas.Summary, error) {
	t, err := m.find(request)
	if err != nil {
		return nil, err
	}
	m.control.Lock()
	err = m.cancel(t)
	m.control.Unlock()
	if err != nil {
		return nil, err
	}
	return m.Pause(ctx, request)
}

// cancel ends a stopped task, and has a running one end as it stops. m.control is held.
func (m *Manager) cancel(t *task) error {
	spec, progress := t.snapshot()
	if progress.Status == schemas.Running {
		t.cancelled = true
		return nil
	}
	if progress.Status.Ended() {
		return nil
	}
	progress = cancelled(progress)
	if err := m.Store.Save(t.id, progress, nil, nil); err != nil {
		return err
	}
	// A task that an earlier service ran has no connection of its own yet.
	if link := m.Hub.Link(m.browsers.holder(spec, progress)); link != nil {
		_ = link.Send(schemas.Command{Task: t.id, Release: &schemas.Release{Ended: true}})
	}
	t.mu.Lock()
	t.progress = progress
	t.mu.Unlock()
	m.Changed.Raise()
	return nil
}

func cancelled(progress schemas.Progress) schemas.Progress {
	if progress.BeforeScript != nil {
		progress = *progress.BeforeScript
	}
	if progress.Status == schemas.Completed {
		return progress
	}
	if progress.Reason == schemas.UncertainAction {
		progress.Message = "Cancelled. It is not known whether the last step reached the page."
	} else {
		progress.Message = "Cancelled."
	}
	progress.Status, progress.Reason = schemas.Cancelled, ""
	progress.Pending, progress.Offered, progress.Held = nil, nil, nil
	return progress
}

// Delete removes a task that is not running, with its history and findings.
func (m *Manager) Delete(_ context.Context, request schemas.TaskRequest) (schemas.Empty, error) {
	t, err := m.find(request)
	if err != nil {
		return schemas.Empty{}, err
	}
	m.control.Lock()
	defer m.control.Unlock()
	if t.state().Status == schemas.Running {
		return schemas.Empty{}, errors.New("the task is running: cancel it first")
	}
	if err := m.cancel(t); err != nil {
		return schemas.Empty{}, err
	}
	defer m.Changed.Raise()
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.tasks, t.id)
	t.removed = true
	return schemas.Empty{}, m.Store.Delete(t.id)
}

var errRemoved = errors.New("the task was removed: start a new one")

// OnEvent takes in what happened to a task's tab outside a command.
func (m *Manager) OnEvent(event schemas.Event) {
	t, err := m.load(event.Task)
	switch {
	case err != nil:
	case event.Stopped != "":
		t.interrupt(schemas.Requested, "Stopped in the browser: "+event.Stopped+". Resume when the user is ready.")
	case event.Navigated != "" && t.state().Reason == schemas.LoginRequired:
		go m.resumeIfSignedIn(t, event.Navigated)
	}
}

func (m *Manager) resumeIfSignedIn(t *task, address string) {
	if scope, err := m.scopeOf(t.snapshot()); err != nil || !scope.Allows(address) || policy.LooksLikeSignIn(address) {
		return
	}
	err := m.relaunch(context.Background(), t, func(_ *task, next *launch) error {
		if next.progress.Reason != schemas.LoginRequired {
			return errNoChange
		}
		return nil
	})
	if err != nil {
		slog.Info("a task did not go on after a sign-in", "id", t.id, "error", err)
	}
}
