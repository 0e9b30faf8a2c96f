package ui_test

import (
	"encoding/json"
	"html"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

const checkout = `<title>Checkout</title><h1>Checkout</h1><label>Name <input></label> <label><input type="checkbox"> Gift wrap</label>
<form method="post" onsubmit="report('ordered'); $('said').textContent = 'Thank you'; return false">
<label>Delivery <select><option>Standard<option>Express</select></label>
<p>Total: $89.00</p> <button>Place order</button></form><p id="said"></p>`

func order(site *rig.Site) schemas.Spec {
	return schemas.Spec{
		Goal: "Order the trail shoes as a gift", URL: site.Other, Checks: rig.Shows("Thank you"),
		Steps: steps(rig.Fill("Name", "Ada"), rig.Tick("Gift wrap"), rig.Select("Delivery", "Express"), rig.Click("Place order")),
	}
}

func badgeReads(t *testing.T, text string) {
	t.Helper()
	worker(t).until("the badge "+quote(text), "await chrome.action.getBadgeText({}) === "+quote(text))
}

const outlines = `[...document.querySelectorAll('button')].map((it) => getComputedStyle(it).outlineStyle).join()`

func TestBadgeCallsTheUserWhileThePanelIsClosed(t *testing.T) {
	if panel, err := chrome.Target(panelAddress); err == nil {
		_, _ = panel.Eval("close()")
	}
	worker(t).until("the panel to close", "!(await chrome.runtime.getContexts({contextTypes: ['SIDE_PANEL']})).length")
	assert.True(t, worker(t).eval("chrome.sidePanel.getPanelBehavior()").Get("openPanelOnActionClick").Bool())

	site := rig.Page(t, checkout)
	task := do(t, order(site))
	badgeReads(t, "1")
	assert.Equal(t, "JEV", worker(t).eval(
		"chrome.tabs.query({title: 'Checkout'}).then(([tab]) => chrome.tabGroups.get(tab.groupId))").Get("title").Str)
	rig.Completed(t, jev.Approve(t, task))
	badgeReads(t, "")
}

func TestTaskRunsInThePickedTab(t *testing.T) {
	const button = `<button onclick="report(document.title); this.textContent = 'Waved'">Wave</button>`
	site := rig.Serve(t, map[string]string{"/a": "<title>" + html.EscapeString(hostile) + "</title>" + button, "/b": "<title>Other</title>" + button})
	panel := sidePanel(t)
	openTab(t, site.URL+"/a", site.URL+"/a")
	openTab(t, site.URL+"/b", site.URL+"/b")
	panel.shows("as Chromium", "Nothing is running", "Other")
	panel.click(hostile)
	worker(t).until("the pick", "(await chrome.storage.session.get('pickedTab')).pickedTab")
	panel.audit("panel-idle")

	rig.Completed(t, do(t, schemas.Spec{Goal: hostile, Steps: steps(rig.Click("Wave")), Checks: rig.Shows("Waved")}))
	site.Expect(t, hostile)
	panel.shows("Done")
	panel.tabTo("Let JEV choose")
	assert.True(t, panel.eval("document.activeElement.checked").Bool(), "a pick serves one task")
	panel.eval("document.querySelector('article button').click()")
	panel.shows("Click button Wave", "The page shows Waved")
	assert.Zero(t, panel.eval("document.querySelectorAll('b, [onerror]').length").Int())
	panel.audit("panel-done")
}

func TestConfirmAndDecline(t *testing.T) {
	site, panel := rig.Page(t, checkout), sidePanel(t)
	task := do(t, order(site))
	panel.shows("Needs you", "Fill textbox Name with Ada", "Turn on checkbox Gift wrap", "Select Express in combobox Delivery",
		"Click button Place order on "+site.Other, "$89.00")
	find(t, site.Other).until("the outline", outlines+" === 'solid'")
	panel.audit("panel-confirm")
	panel.click("Decline")
	comesTo(t, task.ID, schemas.Declined)
	panel.shows("Declined, so it was not done")
	assert.Empty(t, site.Reports())

	// A click that comes as the button appears was meant for something else.
	panel.eval(`new MutationObserver((_, watcher) => {
		const button = document.querySelector('.question .primary');
		if (button) { watcher.disconnect(); button.click(); window.clickedEarly = true; }
	}).observe(document.body, {childList: true, subtree: true})`)
	panel.click("Resume")
	panel.until("the early click", "window.clickedEarly")
	panel.tabTo("Confirm")
	assert.Empty(t, site.Reports())
	panel.press("Enter")
	comesTo(t, task.ID, "")
	site.Expect(t, "ordered")
	panel.shows("Done")
	assert.Equal(t, "article", panel.eval("document.activeElement.localName").Str, "the keyboard keeps its place")
}

func TestAnswerAPrompt(t *testing.T) {
	site := rig.Page(t, `<button onclick="report(prompt('Name the list'))">New list</button>`)
	panel := sidePanel(t)
	task := do(t, schemas.Spec{URL: site.URL, Steps: steps(rig.Click("New list"))})
	panel.fill("Your answer", "Groceries")
	panel.click("Confirm")
	comesTo(t, task.ID, "")
	site.Expect(t, "Groceries")
}

func TestScriptIsShownToTheLetter(t *testing.T) {
	const script = "// a note. \u202e\nreport(\"a\\\\b\")"
	site, panel := rig.Page(t, `<label>Code <input></label>`), sidePanel(t)
	// On a local page a script asks only where a sensitive text was typed.
	task := do(t, schemas.Spec{URL: site.URL, Values: []schemas.Value{{Label: "code", Text: "4711-0815", Sensitive: true}}, Steps: steps(rig.Fill("Code", "4711-0815"))})
	_, err := jev.Devtools(t.Context(), schemas.DevtoolsRequest{
		TaskRequest: schemas.TaskRequest{ID: task.ID}, DevtoolsArguments: schemas.DevtoolsArguments{Action: schemas.DoEvaluate, Script: script},
	})
	require.NoError(t, err)
	panel.shows("Run this script on "+site.URL, strings.Replace(script, "\u202e", "⟨U+202E⟩", 1))
	panel.click("Confirm")
	site.Expect(t, `a\b`)
}

func TestGrantASite(t *testing.T) {
	site := rig.Serve(t, map[string]string{"/": `<a href="{{other}}/help">Help</a>`, "/help": "<p>How to</p>"})
	spec := schemas.Spec{Goal: "Open the help", URL: site.URL, Steps: steps(rig.Click("Help")), Checks: rig.Shows("How to")}
	panel := sidePanel(t)
	task := do(t, spec)
	sites := func() []string {
		granted, err := client.Call[[]string](t.Context(), jev.Client, "sites", schemas.SitesRequest{})
		require.NoError(t, err)
		return *granted
	}
	panel.shows("Let JEV use another site?", site.Other)
	panel.audit("panel-grant")
	panel.click("Allow for this task")
	comesTo(t, task.ID, "")
	panel.shows("Done")
	assert.Empty(t, sites())

	task = do(t, spec)
	panel.shows("Let JEV use another site?")
	panel.click("Always allow")
	comesTo(t, task.ID, "")
	assert.Equal(t, []string{site.Other}, sites())
	panel.shows("Always allowed sites")
	panel.audit("panel-sites")
	panel.click("Remove " + site.Other)
	panel.lacks("Always allowed sites")
	assert.Empty(t, sites())
}

func TestChooseAmongHighlightedAlternatives(t *testing.T) {
	site := rig.Page(t, `<title>Invoices</title><style>button { outline: none }</style><table>
		<tr><td>March<td><button onclick="report('March')">Open</button>
		<tr><td>April<td><button onclick="report('April')">Open</button></table><button>Other</button>`)
	task := do(t, schemas.Spec{Goal: "Open the invoice", URL: site.URL, Steps: steps(rig.Click("Open"))})
	rig.Stopped(t, task, schemas.TargetAmbiguous)
	panel, page := sidePanel(t), find(t, site.URL)
	page.until("the outlines", outlines+" === 'dashed,dashed,none'")
	nodes := func() string {
		slice, err := client.Call[schemas.Slice](t.Context(), jev.Client, "inspect", schemas.InspectRequest{TaskRequest: schemas.TaskRequest{ID: task.ID}})
		require.NoError(t, err)
		encoded, _ := json.Marshal([]any{slice.Version, slice.Nodes})
		return string(encoded)
	}
	before := nodes()
	page.eval("new MutationObserver(() => report('changed')).observe(document, {subtree: true, childList: true, attributes: true})")

	panel.hover("March")
	page.until("the strong outline", outlines+" === 'solid,dashed,none'")
	panel.click("April")
	page.until("the strong outline", outlines+" === 'dashed,solid,none'")
	assert.Equal(t, before, nodes())
	assert.Contains(t, before, "["+strconv.Itoa(task.Pending.Version)+",")
	panel.click("Show tab")
	worker(t).until("the tab in front", "(await chrome.tabs.query({active: true}))[0].title === 'Invoices'")
	panel.audit("panel-choose")

	panel.click("Do this step")
	comesTo(t, task.ID, "")
	site.Expect(t, "April")
	page.until("the outlines to go", outlines+" === 'none,none,none'")
}

func TestEnterAValueAndASecret(t *testing.T) {
	const secret = "correct-horse-7431"
	site := rig.Page(t, `<title>Sign in</title><label>Email <input id="email"></label> <label>Password <input id="password" type="password"></label>
		<button onclick="report($('email').value + ' ' + $('password').value)">Next</button>`)
	forgetTasks(t)
	panel, agent := sidePanel(t), jev.MCP(t)
	email, password := rig.Act(schemas.OpFill, "Email"), rig.Act(schemas.OpFillSecret, "Password")
	email.Value, password.Secret = "Email address", "Password"
	id := agent.Tool(t, "jev_run", schemas.Spec{Goal: "Sign in to my account", URL: site.URL, Steps: steps(email, password, rig.Click("Next"))}).Get("id").Str

	panel.fill("Email address", "ada@example.com")
	panel.audit("panel-value")
	panel.press("Enter")
	panel.shows("Enter a secret for this site", site.URL)
	panel.fill("Password", secret)
	assert.Equal(t, "password", panel.eval("document.activeElement.type").Str)
	panel.audit("panel-secret")
	panel.press("Enter")
	comesTo(t, id, "")
	site.Expect(t, "ada@example.com "+secret)

	assert.Equal(t, "completed", agent.Tool(t, "jev_task", map[string]string{"id": id}).Get("status").Str)
	for _, reply := range agent.Transcript {
		assert.NotContains(t, reply, secret)
	}
	for _, path := range []string{jev.Data.Database(), jev.Data.Database() + "-wal", jev.Data.Log()} {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.NotContains(t, string(content), secret, path)
	}
}

// endless starts a task that runs until it is stopped.
func endless(t *testing.T) string {
	forgetTasks(t)
	spec := schemas.Spec{
		Goal: "Page through the archive", Browser: schemas.BrowserExtension,
		URL: rig.Page(t, `<title>Archive</title><button onclick="fetch('/delay?ms=2500')">Older</button>`).URL,
	}
	for range 60 {
		spec.Steps = append(spec.Steps, rig.Click("Older"))
	}
	task, err := jev.Run(t.Context(), schemas.RunRequest{Spec: spec})
	require.NoError(t, err)
	return task.ID
}

func TestPauseResumeDisconnectCancel(t *testing.T) {
	panel := sidePanel(t)
	id := endless(t)
	panel.shows("Running", "In use by a task")
	panel.click("Pause")
	comesTo(t, id, schemas.Requested)
	panel.shows("Paused")
	panel.click("Resume")
	panel.shows("Working…")
	panel.audit("panel-running")

	panel.click("Disconnect")
	panel.shows("JEV cannot use this browser")
	task, err := jev.Task(t.Context(), rig.Waiting(id))
	require.NoError(t, err)
	assert.NotEqual(t, schemas.Running, task.Status)
	panel.audit("panel-disconnected")
	panel.click("Connect")
	panel.click("Cancel task")
	panel.shows("Cancelled")
}

func TestResumeGivesMoreToASpentBudget(t *testing.T) {
	site := rig.Page(t, `<button onclick="report('next')">Next</button>`)
	task := do(t, schemas.Spec{URL: site.URL, MaxSteps: 1, Steps: steps(rig.Click("Next"), rig.Click("Next"))})
	rig.Stopped(t, task, schemas.Budget)
	sidePanel(t).click("Resume with more")
	comesTo(t, task.ID, "")
	site.Expect(t, "next", "next")
}

func TestChooseTheProfile(t *testing.T) {
	site := rig.Page(t, `<button onclick="report('next')">Next</button>`)
	task := do(t, schemas.Spec{URL: site.URL, Profile: "Work", Steps: steps(rig.Click("Next"))})
	rig.Stopped(t, task, schemas.NeedsProfile)
	sidePanel(t).click("Chromium")
	comesTo(t, task.ID, "")
}

func TestPanelNamesTheFixWhenNotConnected(t *testing.T) {
	panel := sidePanel(t)
	require.NoError(t, jev.Stop(t.Context()))
	panel.shows("Not connected", "jev service start")
	panel.audit("panel-unconnected")
	_, problem, code := jev.CLI(t, "service", "start")
	require.Zero(t, code, problem)
	panel.shows("as Chromium")

	hosts := chrome.Profile + "/NativeMessagingHosts"
	require.NoError(t, os.Rename(hosts, hosts+".away"))
	panel.click("Disconnect")
	panel.click("Connect")
	panel.shows("JEV is not set up for this browser", "jev install")
	require.NoError(t, os.Rename(hosts+".away", hosts))
	panel.shows("as Chromium")
}
