package safety

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

func TestTheStopFileStopsInput(t *testing.T) {
	named := filepath.Join(t.TempDir(), "halt")
	r := rig.Shared(t).With("JEV_STOP_FILE=" + named)
	for _, path := range []string{r.Data.Join("STOP"), named} {
		site := rig.Page(t, heldPage)
		hold := newGate(site, "/hold")
		id := begin(t, r, steps(site.URL, heldSteps...))
		hold.await(t)
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		t.Cleanup(func() { _ = os.Remove(path) })
		// The click that is under way is cut short, although the page still holds it.
		rig.Stopped(t, await(t, r, id), schemas.UncertainAction)
		hold.open()
		rig.Stopped(t, resume(t, r, id), schemas.Requested)
		require.Equal(t, []string{"first", "second"}, site.Reports())

		require.NoError(t, os.Remove(path))
		rig.Completed(t, resume(t, r, id))
		site.Expect(t, "first", "second", "third")
	}
}

func TestABrokenProviderCausesNoInput(t *testing.T) {
	site := rig.Page(t, `<button onclick="report('opened'); this.replaceWith('Welcome')">Open</button>`)
	r, model := withModel(t, rig.Shared(t), `click button "Open"`)
	impatient := r.With("JEV_TIMEOUT_MS=100")
	spec := schemas.Spec{URL: site.URL, Goal: "Open it", Checks: rig.Shows("Welcome")}

	model.Always(double.Hang)
	failed := impatient.Finish(t, spec)
	rig.Stopped(t, failed, schemas.ProviderError)
	for _, fault := range []double.Fault{double.NotJSON, double.UnofferedChoice, double.MissingAnswer, double.BadKey} {
		model.Always(fault)
		failed = resume(t, r, failed.ID)
		rig.Stopped(t, failed, schemas.ProviderError)
		requireNoLeak(t, r, asJSON(t, failed))
	}

	model.Always(double.Hang)
	_, err := r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: schemas.TaskRequest{ID: failed.ID}})
	require.NoError(t, err)
	paused, err := r.Pause(t.Context(), schemas.TaskRequest{ID: failed.ID})
	require.NoError(t, err)
	rig.Stopped(t, paused, schemas.Requested)
	require.Empty(t, site.Reports())

	model.Always(double.None)
	rig.Completed(t, resume(t, r, failed.ID))
	site.Expect(t, "opened")
}
