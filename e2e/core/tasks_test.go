package core

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func run(t *testing.T, session string, spec schemas.Spec) (*schemas.Summary, error) {
	request := rig.Waiting("")
	request.SessionID = session
	return rig.Shared(t).Run(t.Context(), schemas.RunRequest{TaskRequest: request, Spec: rig.Isolated(spec)})
}

func mustRun(t *testing.T, spec schemas.Spec) *schemas.Summary {
	t.Helper()
	summary, err := run(t, t.Name(), spec)
	require.NoError(t, err)
	return summary
}

// begin starts a task and returns once it has done its first step.
func begin(t *testing.T, spec schemas.Spec) *schemas.Summary {
	t.Helper()
	request := rig.Waiting("")
	request.SessionID, request.AfterSteps = t.Name(), new(0)
	summary, err := rig.Shared(t).Run(t.Context(), schemas.RunRequest{TaskRequest: request, Spec: rig.Isolated(spec)})
	require.NoError(t, err)
	require.Equal(t, schemas.Running, summary.Status, summary.Message)
	return summary
}

func letLateAppear(site *rig.Site) {
	site.Mux.HandleFunc("/ready", func(http.ResponseWriter, *http.Request) {})
}

func TestTheSameRequestIsNotDoneTwice(t *testing.T) {
	site := rig.Page(t, counter)
	spec := schemas.Spec{URL: site.URL, Steps: clicks("One")}
	first := mustRun(t, spec)
	rig.Completed(t, first)
	again := mustRun(t, spec)
	assert.True(t, again.Cached)
	assert.Contains(t, again.Message, "newTask")
	assert.Equal(t, first.ID, again.ID)

	spec.Steps = clicks("Two")
	next := mustRun(t, spec)
	rig.Completed(t, next)
	assert.Equal(t, first.ID, next.ID, "new work on the same site goes on in the same task")
	site.Expect(t, "one", "two")

	spec.URL = rig.Page(t, counter).URL
	assert.NotEqual(t, first.ID, mustRun(t, spec).ID, "another site is another task")
}

func TestSessionsDoNotSeeEachOthersTasks(t *testing.T) {
	r := rig.Shared(t)
	mine := mustRun(t, schemas.Spec{URL: rig.Page(t, counter).URL, Steps: clicks("One")})
	_, err := r.Task(t.Context(), schemas.TaskRequest{ID: mine.ID, SessionID: "stranger"})
	require.ErrorContains(t, err, "another session")
	status, err := r.Status(t.Context(), schemas.StatusRequest{SessionID: "stranger"})
	require.NoError(t, err)
	assert.Empty(t, status.Tasks)
	status, err = r.Status(t.Context(), schemas.StatusRequest{SessionID: t.Name()})
	require.NoError(t, err)
	assert.Equal(t, &mine.ID, status.CurrentTaskID)
}

func TestPauseResumeAndCancel(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, counter)
	spec := schemas.Spec{URL: site.URL, Steps: clicks("One", "Late", "Never")}
	id := begin(t, spec).ID
	_, err := run(t, t.Name(), schemas.Spec{URL: site.URL, Steps: clicks("Two")})
	require.ErrorContains(t, err, "still running")
	_, err = r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(id)})
	require.ErrorContains(t, err, "running")

	paused, err := r.Pause(t.Context(), schemas.TaskRequest{ID: id})
	require.NoError(t, err)
	rig.Stopped(t, paused, schemas.Requested)

	letLateAppear(site)
	request := rig.Waiting(id)
	request.AfterSteps = new(1)
	_, err = r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: request})
	require.NoError(t, err)
	cancelled, err := r.Cancel(t.Context(), schemas.TaskRequest{ID: id})
	require.NoError(t, err)
	assert.Equal(t, schemas.Cancelled, cancelled.Status)
	site.Expect(t, "one", "late")
	_, err = r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(id)})
	require.ErrorContains(t, err, "cancelled")
}

func TestBudgetsPauseAndAreRaised(t *testing.T) {
	site := rig.Page(t, counter)
	spec := schemas.Spec{URL: site.URL, Steps: clicks("One", "Two", "One", "Two"), MaxSteps: 1}
	first := mustRun(t, spec)
	rig.Stopped(t, first, schemas.Budget)
	assert.Equal(t, 2, mustRun(t, spec).Steps, "the same request adds its budget to what was spent")
	assert.Equal(t, 3, rig.Shared(t).Patch(t, first.ID, schemas.Spec{MaxSteps: 3}).Steps, "a patch sets the total")
	rig.Completed(t, rig.Shared(t).Patch(t, first.ID, schemas.Spec{Steps: clicks("One"), MaxSteps: 9}))
	site.Expect(t, "one", "two", "one", "one")
}

func TestAHandBackIsEnoughToChooseFrom(t *testing.T) {
	r := rig.Shared(t)
	site := rig.Page(t, `<table><tr><td>Ada<td><button onclick="report('Ada')">Edit</button><tr><td>Grace<td><button onclick="report('Grace')">Edit</button></table>`)
	stopped := r.Finish(t, schemas.Spec{URL: site.URL, Steps: clicks("Edit")})
	rig.Stopped(t, stopped, schemas.TargetAmbiguous)
	require.Len(t, stopped.Pending.Candidates, 2)
	second := stopped.Pending.Candidates[1]
	assert.Contains(t, second.Action, "Grace")
	assert.Contains(t, stopped.Pending.Context, "["+second.Ref+"]")

	_, err := r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(stopped.ID), Choose: "9"})
	require.ErrorContains(t, err, "candidates")
	_, err = r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(stopped.ID), Choose: second.ID, Patch: json.RawMessage(`{"steps":[{"op":"reload"}]}`)})
	require.ErrorContains(t, err, "give one of them", "the choice would count as the first new step")
	done, err := r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(stopped.ID), Choose: second.ID})
	require.NoError(t, err)
	rig.Completed(t, done)
	assert.Equal(t, "caller", done.History[0].Decider)
	site.Expect(t, "Grace")
}

func TestAGoalWithNoChecksIsUnverifiedUntilItGetsSome(t *testing.T) {
	r, site := rig.Shared(t), shopSite(t)
	stopped := r.Finish(t, schemas.Spec{URL: site.URL, Goal: "Search for red shoes"})
	rig.Stopped(t, stopped, schemas.Unverified)
	rig.Completed(t, r.Patch(t, stopped.ID, schemas.Spec{Checks: rig.Shows("red boot")}))
	site.Expect(t, "?q=red+shoes")
}

func TestAMissingValueIsAskedFor(t *testing.T) {
	r, site := rig.Shared(t), shopSite(t)
	fill := rig.Act(schemas.OpFill, "Query")
	fill.Value = "Wanted"
	stopped := r.Finish(t, schemas.Spec{URL: site.URL, Steps: []schemas.Step{fill, rig.Press("Enter"), {Op: schemas.OpCollect}}})
	rig.Stopped(t, stopped, schemas.NeedsValue)
	assert.Equal(t, "text", stopped.Pending.Kind)
	done := r.Patch(t, stopped.ID, schemas.Spec{Values: []schemas.Value{{Label: "wanted", Text: "boots"}}})
	rig.Completed(t, done)
	require.Len(t, done.Evidence, 1)
	assert.Equal(t, site.URL+"/results?q=boots", done.Evidence[0].URL)
	assert.Contains(t, done.Evidence[0].Snapshot, "Red boot 89.00")

	slice, err := r.Inspect(t.Context(), schemas.InspectRequest{TaskRequest: schemas.TaskRequest{ID: done.ID}})
	require.NoError(t, err, "a finished task's tab stays for inspection")
	assert.Equal(t, done.Page.URL, slice.Page.URL)
}

func TestAPatchMovesTheTaskToAnotherAddress(t *testing.T) {
	r, site := rig.Shared(t), shopSite(t)
	done := r.Finish(t, schemas.Spec{URL: site.URL, Steps: []schemas.Step{rig.Fill("Query", "a")}})
	rig.Completed(t, r.Patch(t, done.ID, schemas.Spec{URL: site.URL + "/results?q=b", Checks: rig.Shows("Results")}))
	site.Expect(t, "?q=b")
	_, err := r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(done.ID), Patch: json.RawMessage(`{"browser":"extension"}`)})
	require.ErrorContains(t, err, "cannot change its browser")
}

func TestTroubleIsNamedAndTheServiceGoesOn(t *testing.T) {
	r := rig.New(t)
	site := rig.Page(t, counter)
	spec := schemas.Spec{URL: site.URL, Steps: clicks("One")}
	service, err := r.Start(t.Context())
	require.NoError(t, err)

	missing := r.With("JEV_BROWSER_EXECUTABLE=/no/such/browser").Finish(t, spec)
	rig.Stopped(t, missing, schemas.BrowserNotConnected)
	assert.Contains(t, missing.Message, "JEV_BROWSER_EXECUTABLE")

	own := spec
	own.Browser = schemas.BrowserExtension
	unconnected := r.Finish(t, own)
	rig.Stopped(t, unconnected, schemas.BrowserNotConnected)
	assert.Contains(t, unconnected.Message, "Load unpacked")

	_, err = r.With("JEV_CDP_URL=http://127.0.0.1:1").Do(t.Context(), spec)
	require.ErrorContains(t, err, "extension replaces it")

	site.Mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	unreachable := r.Finish(t, schemas.Spec{URL: site.URL + "/broken", Steps: clicks("One")})
	rig.Stopped(t, unreachable, schemas.PageError)
	assert.Contains(t, unreachable.Message, site.URL)

	rig.Completed(t, r.Patch(t, missing.ID, schemas.Spec{}))
	after, err := r.Start(t.Context())
	require.NoError(t, err)
	assert.Equal(t, service.PID, after.PID)
	for _, file := range []string{r.Data.Endpoint(), r.Data.ExtensionEndpoint(), r.Data.Database()} {
		info, err := os.Stat(file)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode(), file)
	}

	require.NoError(t, r.Stop(t.Context()))
	left, err := os.ReadDir(r.Data.Profiles())
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestDoPausesItsTaskWhenItsContextEnds(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, counter)
	ctx, end := context.WithCancel(t.Context())
	defer end()
	site.Mux.HandleFunc("/ready", func(w http.ResponseWriter, _ *http.Request) {
		end()
		w.WriteHeader(http.StatusNotFound)
	})
	_, err := r.Do(ctx, rig.Isolated(schemas.Spec{URL: site.URL, Steps: clicks("Late")}))
	require.ErrorIs(t, err, context.Canceled)
	status, err := r.Status(t.Context(), schemas.StatusRequest{Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, schemas.Requested, status.Tasks[0].Reason)
}

func TestAPatchTakesFieldNamesInAnyCaseAsARunDoes(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, counter)
	dry := r.Finish(t, schemas.Spec{URL: site.URL, Steps: clicks("One"), DryRun: true})
	done, err := r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(dry.ID), Patch: json.RawMessage(`{"DryRun":false}`)})
	require.NoError(t, err)
	rig.Completed(t, done)
}

func TestTheSameRequestRepeatsNoStepAfterAPatchedGoal(t *testing.T) {
	site := rig.Page(t, counter)
	spec := schemas.Spec{URL: site.URL, Steps: clicks("One")}
	first := mustRun(t, spec)
	lost := rig.Shared(t).Patch(t, first.ID, schemas.Spec{Goal: "Click Two"})
	rig.Stopped(t, lost, schemas.Unverified)
	rig.Stopped(t, mustRun(t, spec), schemas.Unverified)
	site.Expect(t, "one", "two")
}

func TestARunWithoutTheTabThatWasNotFoundOpensItsOwn(t *testing.T) {
	site := rig.Page(t, counter)
	spec := schemas.Spec{URL: site.URL, Steps: clicks("One"), TabURLPrefix: site.URL + "/absent"}
	lost := mustRun(t, spec)
	rig.Stopped(t, lost, schemas.TabClosed)
	assert.NotContains(t, lost.Message, "again")
	spec.TabURLPrefix = ""
	rig.Completed(t, mustRun(t, spec))
}

func TestAPausedTaskDoesNotGoOnAfterASignIn(t *testing.T) {
	r := rig.Shared(t)
	site := rig.Serve(t, map[string]string{"/": `<script>location = '{{other}}/login'</script>`, "/login": `<p>Sign in`})
	waiting := r.Finish(t, schemas.Spec{URL: site.URL, Steps: clicks("One")})
	rig.Stopped(t, waiting, schemas.LoginRequired)
	paused, err := r.Pause(t.Context(), schemas.TaskRequest{ID: waiting.ID})
	require.NoError(t, err)
	rig.Stopped(t, paused, schemas.Requested)
}
