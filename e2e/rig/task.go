package rig

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/schemas"
)

// Isolated gives the spec for a headless isolated browser, unless it names a browser.
func Isolated(spec schemas.Spec) schemas.Spec {
	if spec.Browser == "" {
		spec.Browser, spec.Headless = schemas.BrowserIsolated, true
	}
	return spec
}

// Finish carries out a new task until it stops, and cancels it when the test ends.
func (r *Rig) Finish(t testing.TB, spec schemas.Spec) *schemas.Summary {
	t.Helper()
	summary, err := r.Do(t.Context(), Isolated(spec))
	require.NoError(t, err)
	t.Cleanup(func() {
		if r.Running() {
			_, _ = r.Cancel(context.Background(), schemas.TaskRequest{ID: summary.ID})
		}
	})
	return summary
}

// Waiting names a task in a request that waits for it to stop.
func Waiting(id string) schemas.TaskRequest {
	return schemas.TaskRequest{ID: id, WaitMs: int(schemas.MaxWait.Milliseconds())}
}

// Patch resumes a task with the fields of a spec, until it stops.
func (r *Rig) Patch(t testing.TB, id string, patch schemas.Spec) *schemas.Summary {
	t.Helper()
	encoded, err := json.Marshal(patch)
	require.NoError(t, err)
	summary, err := r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: Waiting(id), Patch: encoded})
	require.NoError(t, err)
	return summary
}

// Approve confirms what a task waits for, and waits until it stops again.
func (r *Rig) Approve(t testing.TB, waiting *schemas.Summary) *schemas.Summary {
	t.Helper()
	Stopped(t, waiting, schemas.NeedsConfirmation)
	summary, err := r.Confirm(t.Context(), schemas.ConfirmRequest{TaskRequest: Waiting(waiting.ID), Token: waiting.Pending.Token})
	require.NoError(t, err)
	return summary
}

// Completed fails the test unless the task is complete.
func Completed(t testing.TB, summary *schemas.Summary) {
	t.Helper()
	Stopped(t, summary, "")
}

// Stopped fails the test unless the task stopped for that reason.
func Stopped(t testing.TB, summary *schemas.Summary, reason schemas.Reason) {
	t.Helper()
	if summary.Reason != reason || summary.Status != reason.Status() {
		all, _ := json.MarshalIndent(summary, "", " ")
		t.Fatalf("want %s %s, got %s %s: %s\n%.5000s", reason.Status(), reason, summary.Status, summary.Reason, summary.Message, all)
	}
}

// Act is a step on the target with that name.
func Act(op schemas.Op, name string) schemas.Step {
	return schemas.Step{Op: op, Target: &schemas.Target{Name: name}}
}

// Click is a click step.
func Click(name string) schemas.Step { return Act(schemas.OpClick, name) }

// Fill is a fill step.
func Fill(name, text string) schemas.Step {
	step := Act(schemas.OpFill, name)
	step.Text = &text
	return step
}

// Select is a select step.
func Select(name, option string) schemas.Step {
	step := Act(schemas.OpSelect, name)
	step.Option = option
	return step
}

// Tick is a step that checks a box.
func Tick(name string) schemas.Step {
	step := Act(schemas.OpSetChecked, name)
	step.Checked = new(true)
	return step
}

// Press is a step that presses a key.
func Press(key string) schemas.Step { return schemas.Step{Op: schemas.OpPress, Key: key} }

// Within narrows a step's target to the row, card or section that holds a text.
func Within(step schemas.Step, text string) schemas.Step {
	step.Target.Within = text
	return step
}

// Shows is the check that the page shows a text.
func Shows(text string) []schemas.Check {
	return []schemas.Check{{Kind: schemas.CheckTextContains, Value: text}}
}
