package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"jevbrowser/host/bridge"
	"jevbrowser/host/devtools"
	"jevbrowser/host/loop"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// Devtools shows a task's console, requests or pixels, or runs a script in its tab.
func (m *Manager) Devtools(ctx context.Context, request schemas.DevtoolsRequest) (result *schemas.DevtoolsResult, err error) {
	if err := devtools.Validate(request.DevtoolsArguments); err != nil {
		return nil, err
	}
	if request.Action == schemas.DoEvaluate {
		return m.evaluate(ctx, request)
	}
	err = m.WithTab(request.TaskRequest, func(tab *bridge.Tab) (err error) {
		result, err = devtools.Show(ctx, tab, request)
		return err
	})
	return result, err
}

func (m *Manager) evaluate(ctx context.Context, request schemas.DevtoolsRequest) (*schemas.DevtoolsResult, error) {
	t, err := m.find(request.TaskRequest)
	if err != nil {
		return nil, err
	}
	// Reading on takes the value that is held, since a script must not run twice.
	if request.Index > 0 || strings.TrimSpace(request.Script) == "" {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.scriptValue == "" {
			return nil, errors.New("give a script, with no index: there is no value of an earlier one to read")
		}
		return devtools.PageValue(t.scriptValue, request.TaskRequest)
	}
	var seen *page.Page
	var holdsSecrets bool
	err = m.WithTab(request.TaskRequest, func(tab *bridge.Tab) (err error) {
		seen, err = tab.Observe(ctx, schemas.Observe{})
		holdsSecrets = tab.HoldsSecrets()
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case seen.Outside || seen.Dialog != nil:
		return nil, errors.New("the tab is outside the task's scope or shows a dialog: resume the task first")
	}
	script := schemas.Script{Source: request.Script, Origin: policy.Origin(seen.URL)}
	// A script could spell a secret in a way that no mask knows.
	if devtools.IsLocal(seen.URL) && !holdsSecrets {
		value, err := m.runScript(ctx, t, script)
		if err != nil {
			return nil, err
		}
		return devtools.PageValue(value, request.TaskRequest)
	}
	if err := m.holdScript(t, script); err != nil {
		return nil, err
	}
	summary, err := m.Task(ctx, schemas.TaskRequest{ID: t.id, View: map[bool]string{true: schemas.ViewBrief}[request.View != schemas.ViewWhole]})
	return &schemas.DevtoolsResult{Task: summary}, err
}

var errScriptWhileRunning = errors.New("the task is running: wait for it or pause it before running a script")

// amend changes and stores a stopped task's progress. The change may give a history entry to store with it.
func (m *Manager) amend(t *task, change func(*schemas.Progress) (*schemas.HistoryEntry, error)) error {
	m.control.Lock()
	defer m.control.Unlock()
	progress := t.state()
	switch {
	case t.removed:
		return errRemoved
	case progress.Status == schemas.Running:
		return errScriptWhileRunning
	}
	entry, err := change(&progress)
	if err != nil {
		return err
	}
	return journal{m, t}.Save(progress, entry, nil)
}

// holdScript has the task wait for a confirmation of the script, and remembers how it stood before.
func (m *Manager) holdScript(t *task, script schemas.Script) error {
	if len(script.Source) > schemas.MaxShownScript {
		return fmt.Errorf("the user must read a script for this page before it runs, so it takes at most %d bytes", schemas.MaxShownScript)
	}
	source := t.redactor.Text(script.Source)
	return m.amend(t, func(progress *schemas.Progress) (*schemas.HistoryEntry, error) {
		if progress.Status == schemas.Cancelled {
			return nil, errors.New("the task was cancelled: start a new one")
		}
		before := cmp.Or(progress.BeforeScript, new(*progress))
		progress.BeforeScript, progress.Offered = before, nil
		progress.Status, progress.Reason = schemas.NeedsReview, schemas.NeedsConfirmation
		progress.Message = "The script has not run. It can do whatever the user can on this site. Ask the user, then answer with jev_confirm and the token."
		progress.Held = &schemas.HeldMove{Step: schemas.Step{Op: schemas.OpEvaluate, Text: &source}, Fingerprint: script.Origin}
		progress.Pending = &schemas.Pending{Kind: "review", Label: "script", Token: loop.NewToken(), Action: fmt.Sprintf("Run this script on %s: %s", script.Origin, source)}
		return nil, nil
	})
}

// confirmScript puts the task back as it stood, and runs the script unless it is declined.
func (m *Manager) confirmScript(ctx context.Context, t *task, request schemas.ConfirmRequest) (*schemas.Summary, error) {
	var script schemas.Script
	err := m.amend(t, func(progress *schemas.Progress) (*schemas.HistoryEntry, error) {
		if progress.BeforeScript == nil || !awaits(*progress, request.Token) {
			return nil, errBadToken
		}
		script = schemas.Script{Source: *progress.Held.Step.Text, Origin: progress.Held.Fingerprint}
		*progress = *progress.BeforeScript
		t.mu.Lock()
		defer t.mu.Unlock()
		t.scriptValue = "" // An earlier script's must not pass for this one's.
		return nil, nil
	})
	if err == nil && !request.Decline {
		_, err = m.runScript(ctx, t, script)
	}
	if err != nil {
		return nil, err
	}
	return m.await(ctx, t, request.TaskRequest)
}

// runScript journals a script as it would an action, and runs it.
func (m *Manager) runScript(ctx context.Context, t *task, script schemas.Script) (value string, err error) {
	if path := m.presentStopFile(t); path != "" {
		return "", fmt.Errorf("the stop file %s exists, so no script runs", path)
	}
	entry := schemas.HistoryEntry{
		Op: schemas.OpEvaluate, Label: fmt.Sprintf("evaluate %q", page.Clip(t.redactor.Text(script.Source), 120)), URL: script.Origin,
		Outcome: schemas.Uncertain, Decider: "caller", At: time.Now().UTC(),
	}
	err = m.amend(t, func(progress *schemas.Progress) (*schemas.HistoryEntry, error) {
		if progress.BeforeScript != nil {
			return nil, errScriptWaits
		}
		progress.Steps, progress.Asides, entry.Step = progress.Steps+1, progress.Asides+1, progress.Steps+1
		return &entry, nil
	})
	if err != nil {
		return "", err
	}
	err = m.WithTab(schemas.TaskRequest{ID: t.id}, func(tab *bridge.Tab) (err error) {
		script.Step = entry.Step
		value, err = devtools.Evaluate(ctx, tab, script)
		return err
	})
	if err != nil {
		entry.Note = page.Clip(err.Error(), 400)
	} else {
		entry.Outcome = schemas.Executed
	}
	t.mu.Lock()
	t.scriptValue = value
	t.mu.Unlock()
	// If the task has been resumed meanwhile, its history keeps the intent.
	_ = m.amend(t, func(*schemas.Progress) (*schemas.HistoryEntry, error) { return &entry, nil })
	return value, err
}

var errScriptWaits = errors.New("a script waits for its confirmation: give or decline that first")
