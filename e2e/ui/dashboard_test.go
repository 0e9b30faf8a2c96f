package ui_test

import (
	"encoding/csv"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/demo/shop"
	"jevbrowser/e2e/rig"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

func TestDashboardIsBehindItsToken(t *testing.T) {
	link, origin := dashboardLink(t)
	page := dashboard(t)
	page.eval("window.stale = true; location.reload()")
	page.until("the reload", "!window.stale && document.body.innerText.includes('Chromium connected')")
	page.eval("sessionStorage.clear(); location.reload()")
	page.shows("The dashboard needs its link", "jev start")
	page.audit("dashboard-locked")
	page.eval("location.hash = 'token=wrong'")
	page.shows("This link no longer works")

	page.eval("location.href = " + quote(link))
	page.shows("Chromium connected")
	assert.Equal(t, origin+"/", page.eval("location.href").Str)

	for path, want := range map[string]int{"/": 200, "/dashboard.js": 200, "/worker.js": 404, "/styles/..%2fworker.js": 400} {
		response, err := http.Get(origin + path)
		require.NoError(t, err)
		_, _ = io.Copy(io.Discard, response.Body)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, want, response.StatusCode, path)
		if want == http.StatusOK {
			assert.Regexp(t, `^default-src 'none'; script-src 'self';.* frame-ancestors 'none'`, response.Header.Get("Content-Security-Policy"))
		}
	}
}

func TestNoTaskCanWorkTheDashboard(t *testing.T) {
	_, origin := dashboardLink(t)
	page := dashboard(t)
	task := do(t, schemas.Spec{TabURLPrefix: origin, AllowOrigins: []string{"*"}, Steps: steps(rig.Click("Add a value"))})
	rig.Stopped(t, task, schemas.OriginBlocked)
	assert.Empty(t, task.History)
	assert.NotContains(t, page.text(), "Sensitive")
}

func TestStartATaskAndSaveItAsARecipe(t *testing.T) {
	forgetTasks(t)
	site := rig.Page(t, `<title>Search</title><form onsubmit="report($('q').value); $('said').textContent = '3 results'; return false">
		<label>Query <input id="q" type="search"></label> <button>Search</button></form><p id="said"></p>`)
	page := dashboard(t)
	page.fill("Goal", "Enter the query and click Search")
	page.fill("Start address", "ftp://files.test")
	page.tabTo("Add a value")
	page.press("Enter")
	page.until("the new row to take the focus", "document.activeElement.labels?.[0]?.innerText === 'Label'")
	page.write("Query")
	page.press("Tab")
	page.write("trail shoes")
	page.click("Add a check")
	page.fill("Expected", "3 results")
	page.fill("Confidence threshold", "0.6")
	page.press("Enter")
	page.until("the refusal", "document.querySelector('[role=alert]')?.innerText.includes('http')")
	page.eval("location.hash = 'new'")
	page.audit("dashboard-new")

	page.fill("Start address", strings.TrimPrefix(site.URL, "http://"))
	page.press("Enter")
	page.shows("All checks hold", "Fill searchbox Query", "Local matching", "The page shows 3 results")
	site.Expect(t, "trail shoes")
	id := strings.TrimPrefix(page.eval("location.hash").Str, "#task=")
	assert.InDelta(t, 0.6, comesTo(t, id, "").MinConfidence, 0)

	page.fill("Recipe name", "../up")
	page.press("Enter")
	page.shows("cannot name a recipe")
	page.fill("Recipe name", "search")
	page.press("Enter")
	page.shows("jev recipe run search")
	assert.FileExists(t, filepath.Join(jev.Data.Recipes(), "search.json"))
	page.until("the task in the list", "document.querySelector('nav li a')")

	page.click("Delete task…")
	page.click("Delete it and its findings")
	page.shows("None yet")
	_, err := jev.Task(t.Context(), schemas.TaskRequest{ID: id})
	assert.ErrorContains(t, err, "there is no task")
}

func TestTimelineShowsProbabilitiesTimeAndCost(t *testing.T) {
	forgetTasks(t)
	site := httptest.NewServer(shop.Handler())
	defer site.Close()
	model := double.New(double.Config{Answer: jevtest.Script(
		"on Availability: already done => yes", `on Valley Walker: Which one action => link "Ridge Runner" @0.7`, `Which one action => button "Search" @0.8`)})
	defer model.Close()
	spec := shop.Task(site.URL)
	spec.Goal, spec.Checks = "Search the shop and open the Ridge Runner", spec.Checks[:2]
	task, err := jev.With(model.Env()...).Do(t.Context(), spec)
	require.NoError(t, err)
	rig.Completed(t, task)

	page := dashboard(t)
	page.click(spec.Goal)
	page.shows("Timeline", "Deciding", "Acting and its effect", "Model requests\n"+strconv.Itoa(task.Requests))
	made := page.eval(`[...document.querySelectorAll('.odds > :first-child .track')].map((it) => it.firstChild.offsetWidth / it.offsetWidth)`).Array()
	require.Len(t, made, len(task.History))
	for i, entry := range task.History {
		assert.InDelta(t, entry.Confidence, made[i].Num, 0.02)
	}
	assert.Greater(t, page.eval("document.querySelectorAll('.odds > li').length").Int(), int64(len(made)))
	page.audit("dashboard-timeline")
	page.eval("location.hash = ''")
	page.shows("Start task")
	page.audit("dashboard-list")
}

func TestExportFindings(t *testing.T) {
	const title, formula = "<b>Price list</b>", `=HYPERLINK("http://example.test","x")`
	site := rig.Page(t, "<title>"+html.EscapeString(title)+"</title><h1>Prices</h1><p>"+formula+"</p><p>Café, 4 €</p>")
	task := do(t, schemas.Spec{Goal: hostile, URL: site.URL, Steps: steps(schemas.Step{Op: schemas.OpCollect})})
	page := dashboard(t)
	page.click(hostile)
	page.shows("Findings", title, "Café, 4 €")
	assert.Zero(t, page.eval("document.querySelectorAll('b, [onerror]').length").Int())
	page.audit("dashboard-findings")

	export := func(format string) string {
		page.click("Export " + strings.ToUpper(format))
		path := worker(t).until("the download", "(await chrome.downloads.search({state: 'complete', query: ['"+task.ID[:8]+"."+format+"']}))[0]?.filename").Str
		require.Equal(t, "."+format, filepath.Ext(path))
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(content)
	}
	assert.Equal(t, formula, gjson.Get(export("json"), `0.nodes.#(name%"=*").name`).Str)
	table, err := csv.NewReader(strings.NewReader(export("csv"))).ReadAll()
	require.NoError(t, err)
	var texts []string
	for _, row := range table {
		texts = append(texts, row[len(row)-1])
	}
	assert.Equal(t, []string{"text", "Prices", "'" + formula, "Café, 4 €"}, texts)
}

func TestOnlyThePanelConfirmsWhenSettingsSaySo(t *testing.T) {
	site, panel, page := rig.Page(t, checkout), sidePanel(t), dashboard(t)
	task := do(t, order(site))
	page.click(order(site).Goal)
	page.point("Confirm")
	assert.Equal(t, "(1) JEV Browser", page.eval("document.title").Str)
	page.audit("dashboard-confirm")
	page.click("Confirm")
	comesTo(t, task.ID, "")

	settings := filepath.Join(jev.Home, ".config/jev-browser/.env")
	require.NoError(t, os.MkdirAll(filepath.Dir(settings), 0o700))
	require.NoError(t, os.WriteFile(settings, []byte("JEV_PANEL_ONLY=1\n"), 0o600))
	t.Cleanup(func() { require.NoError(t, os.Remove(settings)) })
	task = do(t, order(site))
	page.click("Needs you")
	page.shows("only in the side panel")
	assert.Equal(t, "Decline", page.eval("document.querySelector('.question .buttons').innerText").Str)
	panel.click("Confirm")
	comesTo(t, task.ID, "")
	site.Expect(t, "ordered", "ordered")
}
