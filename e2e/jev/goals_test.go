package jev_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

func TestTheDemoNeedsNoKey(t *testing.T) {
	t.Parallel()
	summary := rig.Shared(t).Finish(t, shopTask(t))
	rig.Completed(t, summary)
	require.Zero(t, summary.Requests)
	require.Equal(t, "local", summary.History[0].Decider)
	require.Contains(t, summary.Evidence[0].Snapshot, "$89")
}

func TestTheShopFlowTakesThreeRequestsWithItsCollect(t *testing.T) {
	t.Parallel()
	r, model := withDouble(t, double.Config{Noise: 0.04, Answer: jevtest.Script(jevtest.Shop...)})
	summary := r.Finish(t, shopTask(t))
	rig.Completed(t, summary)
	require.Equal(t, []int{6, 3, 3}, []int{summary.Steps, summary.Requests, model.Counts().Calls})
	require.Equal(t, 1, model.Counts().Connections)
	require.Equal(t, "jev", summary.History[3].Decider)
}

func TestEachProviderDecides(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<button onclick="this.outerHTML = 'Opened'">Open</button>`)
	for _, name := range []string{provider.TypeSafe, provider.OpenRouter, provider.Vercel, provider.Cloudflare, provider.Custom} {
		r, model := withDouble(t, double.Config{Provider: name, Answer: jevtest.Script(`click button "Open"`)})
		summary := r.Finish(t, goal(site, "Open it", "Opened"))
		rig.Completed(t, summary)
		require.Equal(t, model.Counts().Tokens, summary.InputTokens, name)
		require.Positive(t, summary.Cost, name)
	}
}

const reportForm = `<form onsubmit="report([...new FormData(this).values()].join()); this.outerHTML = 'Thanks'; return false">`

func TestAFormOf25FieldsTakesOneRequest(t *testing.T) {
	t.Parallel()
	html, spec := reportForm, schemas.Spec{Goal: "Fill in the form and go on", Checks: rig.Shows("Thanks")}
	var want []string
	for i := range 23 {
		html += fmt.Sprintf(`<p><label>Line %d <input name="f%d" required></label>`, i, i)
		spec.Values, want = append(spec.Values, schemas.Value{Label: fmt.Sprint("Line ", i), Text: fmt.Sprint("v", i)}), append(want, fmt.Sprint("v", i))
	}
	site := rig.Page(t, html+`<select aria-label="Size" name="s"><option>S<option>M</select>
		<label><input type="checkbox" name="c"> Gift</label><button>Next</button></form>`)
	spec.URL = site.URL
	r, _ := scripted(t, `"Size" [ => "M"`, `"Gift" [ => tick`, "fill in", `click button "Next"`)
	summary := r.Finish(t, spec)
	rig.Completed(t, summary)
	site.Expect(t, strings.Join(want, ",")+",M,on")
	require.Equal(t, 1, summary.Requests)
}

func TestFieldsThatDependOnEarlierOnes(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, reportForm+`
		<label>Postcode <input name="p" id="p"></label>
		<select aria-label="Country" name="c" onchange="p.value = ''; fetch('/delay?ms=80').then(() => r.innerHTML = '<option>-<option>Galicia')"><option>France<option>Spain</select>
		<select aria-label="Region" name="r" id="r"><option>-<option>Brittany</select>
		<label><input type="checkbox" onchange="firm.hidden = false"> Business</label>
		<label id="firm" hidden>Company <input name="f"></label><button>Next</button></form>`)
	r, _ := scripted(t, `"Country" [ => Spain`, `"Region" [ => Galicia`, `"Region" [ => Brittany`, `now unticked => tick`, "fill in", `click button "Next"`)
	spec := goal(site, "Register the firm in Galicia", "Thanks")
	spec.Values = []schemas.Value{{Label: "Postcode", Text: "15001"}, {Label: "Company", Text: "Faro"}}
	summary := r.Finish(t, spec)
	rig.Completed(t, summary)
	site.Expect(t, "15001,Spain,Galicia,Faro")
	require.Equal(t, 2, summary.Requests)
}

func TestAFieldThatAppearsOnceTheLastOneIsLeft(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, reportForm+`
		<label>Name <input name="n"></label>
		<label>Postcode <input name="p" onblur="fetch('/delay?ms=80').then(() => area.hidden = false)"></label>
		<label id="area" hidden>District <input name="d"></label><button>Next</button></form>`)
	r, _ := scripted(t, "fill in", `click button "Next"`)
	spec := goal(site, "Register", "Thanks")
	spec.Values = []schemas.Value{{Label: "Name", Text: "Faro"}, {Label: "Postcode", Text: "15001"}, {Label: "District", Text: "Port"}}
	summary := r.Finish(t, spec)
	rig.Completed(t, summary)
	site.Expect(t, "Faro,15001,Port")
	require.Equal(t, 2, summary.Requests)
}

func TestSuggestionsAndCustomLists(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, reportForm+`
		<input aria-label="City" name="c" id="c" role="combobox" oninput="towns.hidden = false" autocomplete="off">
		<ul role="listbox" id="towns" hidden><li role="option" onclick="c.value = this.textContent; towns.hidden = true">Bern, Switzerland</ul>
		<div role="combobox" tabindex="0" aria-label="Cabin" id="box" onclick="cabins.hidden = false">Economy</div><input type="hidden" name="k" id="k">
		<ul role="listbox" id="cabins" hidden><li role="option" onclick="k.value = box.textContent = 'First'; cabins.hidden = true">First</ul>
		<button>Next</button></form>`)
	r, _ := scripted(t, `click option`, `fill in combobox "City"`, `on Economy: Which one => combobox "Cabin"`, `click button "Next"`)
	spec := goal(site, "Fly to Bern", "Thanks")
	spec.Values = []schemas.Value{{Label: "City", Text: "Bern"}, {Label: "Cabin", Text: "First"}}
	rig.Completed(t, r.Finish(t, spec))
	site.Expect(t, "Bern, Switzerland,First")
}

func TestSecretsAndFilesGoByTheirLabels(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<label>Tax number <input id="n" oninput="echo.textContent = this.value"></label><p id="echo"></p>
		<label>Password <input type="password" id="p"></label><label>Photo <input type="file" id="f"></label>
		<button onclick="report([n.value, p.value, f.files[0].name]); document.body.append('Welcome ' + p.value)">Continue</button>`)
	photo := filepath.Join(t.TempDir(), "me.png")
	require.NoError(t, os.WriteFile(photo, []byte("png"), 0o600))
	r, model := scripted(t, "on Welcome: done:", "fill in", `click button "Continue"`)
	summary := r.Finish(t, schemas.Spec{
		URL: site.URL, Goal: "Register", Files: []schemas.File{{Label: "Photo", Path: photo}},
		Values:  []schemas.Value{{Label: "Tax number", Text: "77-canary-1", Sensitive: true}},
		Secrets: []schemas.Secret{{Label: "Password", Text: "pw-canary-2", Origin: site.URL}},
	})
	rig.Stopped(t, summary, schemas.Unverified)
	site.Expect(t, "77-canary-1,pw-canary-2,me.png")
	require.Contains(t, model.Bodies()[1], "Welcome")
	require.NotRegexp(t, "canary|"+filepath.Dir(photo), strings.Join(model.Bodies(), ""))
}

func TestTheLastOf3000LinksIsWithinReach(t *testing.T) {
	t.Parallel()
	var html strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&html, `<li><a href="/read?%d">Chapter %d of the manual</a>`, i, i)
	}
	site := rig.Serve(t, map[string]string{"/": html.String(), "/read": `Reading<script>report(location.search)</script>`})
	r, model := scripted(t, "Chapter 2999 ", "show more")
	summary := r.Finish(t, goal(site, "Open what I read yesterday", "Reading"))
	rig.Completed(t, summary)
	site.Expect(t, "?2999")
	require.Equal(t, model.Counts().Calls, model.Counts().Answered, "no request was over a limit")
}

func TestRareOperations(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<style>.menu ul { display: none } .menu:hover ul { display: block }</style>
		<div class="menu">Tools<ul><li><button onclick="report('export')">Export</button></ul></div>
		<p ondblclick="report('double'); this.remove()">Draft</p>
		<p oncontextmenu="report('context'); this.remove(); return false">Note</p>
		<p draggable="true" id="card">Card</p>
		<section aria-label="Shelf" ondragover="return false" ondrop="report('drop'); card.remove()" style="height: 60px">Empty</section>
		<script>onkeydown = (e) => { if (e.ctrlKey && e.key == 'k') { report('chord'); document.body.append('Palette') } }</script>`)
	r, _ := scripted(t, `on Export: click button "Export"`, "hover over")
	spec := goal(site, "Export it", "never")
	spec.MaxSteps = 2
	rig.Stopped(t, r.Finish(t, spec), schemas.Budget)

	r, _ = scripted(t, `double-click generic "Draft"`, `right-click generic "Note"`, `drag generic "Card"`, `drop it on region "Shelf"`,
		"press Ctrl+K", "press a key or", "another kind")
	rig.Completed(t, r.Finish(t, goal(site, "Tidy up, then press Ctrl+K", "Palette")))
	site.Expect(t, "export", "double", "context", "drop", "chord")
}

func TestJevCanWaitForThePage(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<p id="p">Loading</p><script>
		const poll = () => fetch('/ready').then((r) => r.ok ? p.innerHTML = '<button onclick="p.textContent = 7 * 6">Show</button>' : setTimeout(poll, 50))
		setTimeout(poll, 50)</script>`)
	r, model := scripted(t, `click button "Show"`, "wait:")
	site.Mux.HandleFunc("/ready", func(w http.ResponseWriter, _ *http.Request) {
		if model.Counts().Answered == 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	summary := r.Finish(t, goal(site, "Show the answer", "42"))
	rig.Completed(t, summary)
	require.Equal(t, schemas.OpWaitFor, summary.History[0].Op)
}
