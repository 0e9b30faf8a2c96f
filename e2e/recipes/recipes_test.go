package recipes_test

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/client"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
	"jevbrowser/host/recipe"
	"jevbrowser/schemas"
)

func TestMain(m *testing.M) { rig.Main(m) }

// shop serves a search whose button can be renamed.
func shop(t *testing.T) (*rig.Site, *atomic.Value) {
	var button atomic.Value
	button.Store("Search")
	site := rig.Serve(t, map[string]string{"/item": `<h1>In stock</h1><script>report(location.search)</script>`})
	site.Mux.HandleFunc("/start", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form action="/results"><label>Query <input name="q"></label><button>%s</button></form>`, button.Load())
	})
	site.Mux.HandleFunc("/results", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><h1>Results for %s</h1><ul><li><a href="/item?boots">Boots</a><li><a href="/item?hats">Hats</a></ul>`,
			html.EscapeString(r.FormValue("q")))
	})
	return site, &button
}

func search(site *rig.Site, saveAs string) schemas.Spec {
	return schemas.Spec{
		URL: site.URL + "/start", SaveAs: saveAs, Checks: rig.Shows("In stock"),
		Steps: []schemas.Step{rig.Fill("Query", "boots"), rig.Click("Search"), rig.Click("Boots")},
	}
}

func load(t *testing.T, name string) *schemas.Recipe {
	r, err := recipe.Store{Dir: rig.Shared(t).Data.Recipes()}.Load(name)
	require.NoError(t, err)
	return r
}

func withModel(t *testing.T, rules ...string) *rig.Rig {
	model := double.New(double.Config{Answer: jevtest.Script(rules...)})
	t.Cleanup(model.Close)
	return rig.Shared(t).With(model.Env()...)
}

func TestWhatJevDecidedIsFreeTheSecondTime(t *testing.T) {
	t.Parallel()
	site, _ := shop(t)
	r := withModel(t, `on Results for: link "Boots"`, `button "Search"`)
	first := r.Finish(t, schemas.Spec{
		URL: site.URL + "/start", Goal: "Open the boots", Values: []schemas.Value{{Label: "Query", Text: "boots"}},
		Checks: rig.Shows("In stock"), SaveAs: "decided",
	})
	rig.Completed(t, first)
	assert.Positive(t, first.Requests)
	assert.Contains(t, first.Message, `Saved as recipe "decided"; its values are ["Query"]`)

	second := r.Finish(t, schemas.Spec{Recipe: "decided", Values: []schemas.Value{{Label: "Query", Text: "hats"}}})
	rig.Completed(t, second)
	assert.Zero(t, second.Requests)
	assert.Equal(t, "recipe", second.History[2].Decider)
	assert.True(t, second.Verification.Passed)
	site.Expect(t, "?boots", "?hats")
}

func TestAChangedStepIsDecidedOnceAndMended(t *testing.T) {
	t.Parallel()
	for decider, rules := range map[string][]string{"caller": nil, "jev": {`button "Look it up"`}} {
		t.Run(decider, func(t *testing.T) {
			t.Parallel()
			r := rig.Shared(t)
			if rules != nil {
				r = withModel(t, rules...)
			}
			site, button := shop(t)
			rig.Completed(t, r.Finish(t, search(site, decider)))
			button.Store("Look it up")

			replay := r.Finish(t, schemas.Spec{Recipe: decider})
			if rules == nil {
				rig.Stopped(t, replay, schemas.TargetNotFound)
				assert.Equal(t, "Search", load(t, decider).Steps[1].Target.Name)
				var err error
				replay, err = r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(replay.ID), Choose: replay.Pending.Candidates[0].ID})
				require.NoError(t, err)
			}
			rig.Completed(t, replay)
			assert.Equal(t, decider, replay.History[1].Decider)
			assert.Contains(t, replay.Message, "was mended")

			again := r.Finish(t, schemas.Spec{Recipe: decider})
			rig.Completed(t, again)
			assert.Zero(t, again.Requests)
			assert.NotContains(t, again.Message, "mended")
		})
	}
}

func TestAReplayMeetsTheSameGatesAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	r := rig.Shared(t)
	site := rig.Page(t, `<label>Password <input id="p" type="password"></label><label>Member <input id="m"></label>
		<button onclick="report($('p').value + $('m').value); $('o').textContent = 'Thank you'">Place order</button><p id="o"></p>`)
	spec := schemas.Spec{
		Secrets: []schemas.Secret{{Label: "Login", Text: "c4nary-pw", Origin: site.URL}},
		Values:  []schemas.Value{{Label: "Member", Text: "M-77123", Sensitive: true}},
	}
	first := spec
	first.URL, first.SaveAs, first.Checks = site.URL, "order", rig.Shows("Thank you")
	first.Steps = []schemas.Step{
		{Op: schemas.OpFillSecret, Target: &schemas.Target{Name: "Password"}, Secret: "Login"},
		{Op: schemas.OpFill, Target: &schemas.Target{Name: "Member"}, Value: "Member"}, rig.Click("Place order"),
	}
	waiting := r.Finish(t, first)
	_, err := client.Call[schemas.SavedRecipe](t.Context(), r.Client, "recipe.save", schemas.SaveRecipeRequest{TaskRequest: rig.Waiting(waiting.ID), Name: "order"})
	assert.ErrorContains(t, err, "only a completed task")
	rig.Completed(t, r.Approve(t, waiting))
	file, err := os.ReadFile(filepath.Join(r.Data.Recipes(), "order.json"))
	require.NoError(t, err)
	assert.NotRegexp(t, "c4nary|77123", string(file))

	spec.Recipe = "order"
	replay := r.Finish(t, spec)
	rig.Stopped(t, replay, schemas.NeedsConfirmation)
	site.Expect(t, "c4nary-pwM-77123")
	rig.Completed(t, r.Approve(t, replay))
	site.Expect(t, "c4nary-pwM-77123", "c4nary-pwM-77123")
}

func TestThroughMCP(t *testing.T) {
	t.Parallel()
	site, _ := shop(t)
	mcp := rig.Shared(t).MCP(t)
	id := mcp.Tool(t, "jev_run", rig.Isolated(search(site, ""))).Get("id").String()
	saved := mcp.Tool(t, "jev_resume", map[string]any{"id": id, "patch": map[string]string{"saveAs": "ended"}})
	assert.Contains(t, saved.Get("message").String(), `Saved as recipe "ended"`)
	assert.True(t, mcp.Tool(t, "jev_run", rig.Isolated(search(site, "repeated"))).Get("cached").Bool())
	assert.Equal(t, load(t, "ended"), load(t, "repeated"))
	site.Expect(t, "?boots")

	replay := mcp.Tool(t, "jev_run", rig.Isolated(schemas.Spec{Recipe: "ended"}))
	assert.Equal(t, "completed", replay.Get("status").String(), replay.Get("message"))
	assert.NotEqual(t, id, replay.Get("id").String())
	patched := mcp.Tool(t, "jev_resume", map[string]any{"id": id, "patch": schemas.Spec{Recipe: "ended", Values: []schemas.Value{{Label: "Query", Text: "hats"}}}})
	assert.Equal(t, "completed", patched.Get("status").String(), patched.Get("message"))
	site.Expect(t, "?boots", "?boots", "?hats")

	_, err := mcp.Call("jev_run", schemas.Spec{Recipe: "unknown"})
	assert.ErrorContains(t, err, "the saved ones are")
	_, err = mcp.Call("jev_run", search(site, "../out"))
	assert.ErrorContains(t, err, "cannot name a recipe")
}

func TestEarlierWorkOfATaskIsNoPartOfItsRecipe(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<button onclick="report('star')">Star</button><button onclick="report('open')">Open</button>`)
	mcp := rig.Shared(t).MCP(t)
	mcp.Tool(t, "jev_run", rig.Isolated(schemas.Spec{URL: site.URL, Steps: []schemas.Step{rig.Click("Star")}}))
	mcp.Tool(t, "jev_run", schemas.Spec{Steps: []schemas.Step{rig.Click("Open")}, SaveAs: "later"})
	rig.Completed(t, rig.Shared(t).Finish(t, schemas.Spec{Recipe: "later"}))
	site.Expect(t, "star", "open", "open")
}

func TestFromTheCommandLine(t *testing.T) {
	t.Parallel()
	r := rig.Shared(t)
	site, _ := shop(t)
	jev := func(args ...string) gjson.Result {
		out, problems, code := r.CLI(t, args...)
		require.Zero(t, code, out+problems)
		return gjson.Parse(out)
	}
	steps := filepath.Join(t.TempDir(), "steps.json")
	require.NoError(t, os.WriteFile(steps, []byte(`[{"op":"fill","target":{"name":"Query"},"text":"boots"},{"op":"press","key":"Enter"}]`), 0o600))
	task := jev("browse", "--url", site.URL+"/start", "--steps", steps, "--verify-text", "Results for boots", "--save-as", "cli")
	assert.Equal(t, "Results for {{Query}}", jev("recipe", "show", "cli").Get("checks.0.value").String())
	assert.Equal(t, site.URL+"/results?q=a%26b", jev("recipe", "run", "cli", "--value", "Query=a&b").Get("page.url").String())

	assert.EqualValues(t, 2, jev("recipe", "save", task.Get("id").String(), "copy").Get("steps").Int())
	assert.Equal(t, "Query", jev("recipe", "list").Get(`#(name=="copy").parameters.0`).String())
	jev("recipe", "rm", "copy")
	_, problems, code := r.CLI(t, "recipe", "run", "copy")
	assert.Equal(t, 1, code)
	assert.Contains(t, problems, `there is no recipe "copy"`)
}
