package jev_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

const people = `<table><tr><td>Ada<td><button onclick="edit('Ada')">Edit</button><tr><td>Grace<td><button onclick="edit('Grace')">Edit</button></table>
	<script>const edit = (who) => { report(who); document.body.append('Editing ' + who) }</script>`

func TestTheCallerChoosesWhereJevIsUnsure(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, people)
	r, model := scripted(t, `"Edit" in "Ada" @0.4`)
	summary := r.Finish(t, goal(site, "Edit her", "Editing Grace"))
	rig.Stopped(t, summary, schemas.LowConfidence)
	require.Empty(t, site.Reports())
	require.Contains(t, summary.Pending.Candidates[1].Action, "Grace")

	summary, err := r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(summary.ID), Choose: summary.Pending.Candidates[1].ID})
	require.NoError(t, err)
	rig.Completed(t, summary)
	require.Equal(t, "caller", summary.History[0].Decider)
	require.Equal(t, 1, model.Counts().Calls)
}

func TestAnAnswerWithNoProbabilitiesIsNotActedOn(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, people)
	r, model := scripted(t, `"Edit" in "Ada"`)
	model.Always(double.NoProbabilities)
	rig.Stopped(t, r.Finish(t, goal(site, "Edit Ada", "Editing")), schemas.LowConfidence)
	require.Empty(t, site.Reports())
}

func TestAfterAStallOtherOptionsAreTried(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<button>One</button><button>Two</button><button>Three</button><button onclick="this.outerHTML = 'Opened'">Four</button>`)
	r, _ := scripted(t, `"One"`, `"Four"`)
	summary := r.Finish(t, goal(site, "Open it", "Opened"))
	rig.Completed(t, summary)
	require.True(t, summary.History[0].NoEffect)

	r, _ = scripted(t, "click button")
	summary = r.Finish(t, goal(site, "Open it", "Opened"))
	rig.Stopped(t, summary, schemas.NoProgress)
	require.Equal(t, []string{`click button "One"`, `click button "Two"`, `click button "Three"`}, labels(summary))
}

func TestACycleEndsTheRun(t *testing.T) {
	t.Parallel()
	site := rig.Serve(t, map[string]string{"/": `<a href="/b">There</a>`, "/b": `<a href="/">Back again</a>`})
	r, _ := scripted(t, "click link")
	summary := r.Finish(t, goal(site, "Find the end", "The end"))
	rig.Stopped(t, summary, schemas.Looping)
	require.Equal(t, 4, summary.Steps)
}

func TestDoneIsOnlyAClaim(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, people)
	r, _ := scripted(t, "already done => yes")
	rig.Stopped(t, r.Finish(t, goal(site, "Edit Ada", "Editing")), schemas.ChecksFailed)
}

func TestAQuestionIsPutToJev(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, people)
	r, _ := scripted(t, "on Editing: done:", `"Edit" in "Ada"`, "on Editing Ada: Is Ada being edited? => yes @0.8", "Is it sunny? => yes @0.6")
	spec := schemas.Spec{URL: site.URL, Goal: "Edit the first", Checks: []schemas.Check{{Kind: schemas.CheckQuestion, Value: "Is Ada being edited?"}}}
	rig.Completed(t, r.Finish(t, spec))
	spec.Checks[0].Value = "Is it sunny?"
	rig.Stopped(t, r.Finish(t, spec), schemas.ChecksFailed)
}

func TestJevsWordMakesAHarmlessNameWait(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<input aria-label="Note"><button onclick="report('gone'); this.outerHTML = 'Gone'">Whoosh</button>`)
	r, _ := scripted(t, `irreversible: click button "Whoosh" => yes @0.6`, "fill in", `click button "Whoosh"`)
	spec := goal(site, "Get rid of it", "Gone")
	spec.Values = []schemas.Value{{Label: "Note", Text: "bye"}}
	summary := r.Finish(t, spec)
	require.Empty(t, site.Reports())
	require.Equal(t, 1, summary.Steps)
	rig.Completed(t, r.Approve(t, summary))
	site.Expect(t, "gone")
}

func TestAMissingValueIsAskedForAndThenUsed(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, reportForm+`<label>Seat <input name="s" required></label><button>Next</button></form>`)
	r, _ := scripted(t, `value "Seat"`, "nothing listed", "fill in", `click button "Next"`)
	summary := r.Finish(t, goal(site, "Check in", "Thanks"))
	rig.Stopped(t, summary, schemas.NeedsValue)
	require.Equal(t, "Seat", summary.Pending.Label)
	rig.Completed(t, r.Patch(t, summary.ID, schemas.Spec{Values: []schemas.Value{{Label: "Seat", Text: "4A"}}}))
	site.Expect(t, "4A")
}

func TestAProvidersRefusalIsNamedAndCanBeResumed(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, people)
	r, model := scripted(t, `"Edit" in "Ada"`)
	model.Always(double.BadKey)
	summary := r.Finish(t, goal(site, "Edit Ada", "Editing"))
	for _, next := range []struct {
		said  string
		fault double.Fault
	}{{"refused the key", double.NoCredit}, {"no credit", double.RateLimit}, {"rate limit", double.None}} {
		rig.Stopped(t, summary, schemas.ProviderError)
		require.Contains(t, summary.Message, next.said)
		require.NotContains(t, summary.Message, double.Key)
		model.Always(next.fault)
		summary = r.Patch(t, summary.ID, schemas.Spec{})
	}
	rig.Completed(t, summary)
}

func TestTheOptionsOfTheLoop(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, strings.Repeat("<h2>News</h2><p>"+strings.Repeat("Padding. ", 40), 20)+"<h2>Trips</h2><p>Fares are low.</p>"+
		reportForm+`<label>Destination <input name="d"></label><button>Next</button></form>`)
	writer := double.NewText(func(string, gjson.Result) string { return `{"text":"Paris"}` })
	defer writer.Close()
	r, model := scripted(t, "Fares are low => yes", "last step => yes", "nothing listed", "fill in", `click button "Next"`)
	browse := []string{"browse", "--url", site.URL, "--goal", "Go to the capital of France", "--verify-text", "Thanks", "--close-browser"}

	out, _, _ := r.With(writer.Env()...).CLI(t, browse...)
	require.Equal(t, "needs_value", gjson.Get(out, "reason").Str, "each option is off by default")
	require.Len(t, model.Bodies(), 1)
	require.Contains(t, model.Bodies()[0], "Padding")

	out, problems, code := r.With(append(writer.Env(), "JEV_CHECK_ACTIONS=1")...).CLI(t, append(browse, "--text-model", "--context-sieve", "--max-context-blocks", "3")...)
	require.Zero(t, code, out+problems)
	site.Expect(t, "Paris")
	require.NotContains(t, model.Bodies()[2], "Padding")
	require.Contains(t, model.Bodies()[2], "Fares are low")
	require.Contains(t, model.Bodies()[3], "last step")

	for _, c := range []struct {
		rig        *rig.Rig
		flag, said string
	}{
		{r, "--text-model", "JEV_TEXT_BASE_URL"},
		{r, "--context-threshold=2", "from 0 to 1"},
		{r.With("JEV_CONTEXT_SIEVE=maybe"), "--json", "set 1 or 0"},
		{rig.Shared(t), "--check-actions", "needs Jev"},
	} {
		_, problems, code = c.rig.CLI(t, append(browse, c.flag)...)
		require.Equal(t, 1, code)
		require.Contains(t, problems, c.said)
	}
}
