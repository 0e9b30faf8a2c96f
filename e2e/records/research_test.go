package records_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

// researcher runs the tool that the goal names, then says that it is done. It calls an item with Go in it a fit.
func researcher(q double.Question) double.Belief {
	switch record := q.Instructions.Get("record"); {
	case record.Exists() && strings.Contains(record.Raw, "Go "):
		return double.Pick("yes", 0.9)
	case record.Exists():
		return double.Pick("no", 0.9)
	case q.Type == provider.Noul:
		return double.Yes(0.02)
	case strings.Contains(q.State.Raw, "run_tool"):
		return q.Containing(0.95, "done:")
	}
	return q.Containing(0.95, "page tool", `"`+strings.Fields(q.State.Get("goal").Str)[1]+`"`)
}

const profile = `{"dimensions": {"fit": {"instructions": "Is it a Go job?", "choices": {"yes": "It is", "no": "It is not"}}},
	"overrides": [{"when": {"field": "title", "matches": "^(?!senior).*INTERN"}, "set": {"labels": {"fit": "no"}}}],
	"keep": {"dimension": "fit", "choices": ["yes"]}}`

func TestResearchCollectsFollowsUpAndClassifies(t *testing.T) {
	t.Parallel()
	r, model := withModel(t, researcher)
	site := rig.Serve(t, map[string]string{
		"/a":     `<ul><li><a href="/job/1">Go developer</a> ada@jobs.test<li><a href="{{other}}/job/2">Go intern</a></ul>`,
		"/b":     `<ul><li><a href="/job/1">Go developer</a> ada@jobs.test<li><a href="/moved">Cook</a></ul>`,
		"/job/1": `<p>Call +44 20 7946 0000</p>`,
		"/job/2": `<p>Elsewhere</p>`,
	})
	site.Mux.Handle("/moved", http.RedirectHandler(site.Other+"/job/2", http.StatusFound))
	folder := t.TempDir()
	file(t, folder, "profile.json", profile)
	file(t, folder, "list.js", `const found = [...document.querySelectorAll(__JEV_TOOL_CONFIG__.row)];
		found.map((row) => ({title: row.firstChild.text, text: row.textContent, url: row.firstChild.href})) // the result`)
	config := file(t, folder, "research.json", fmt.Sprintf(`{"goal": "Use list here", "queries": ["%[1]s/a", {"url": "%[1]s/b", "maxSteps": 5}],
		"profilePath": "profile.json", "enrichKept": true,
		"tools": {"list": {"path": "list.js", "description": "Lists the jobs", "config": {"row": "li"}, "collect": true},
			"details": {"source": "(async () => { report(location.href); return {about: document.querySelector('p').textContent}; })()"}},
		"followUps": [{"name": "details", "targetField": "url", "tools": ["details"], "allowedHosts": ["127.0.0.1"], "when": {"missingAny": ["about"]}}]}`, site.URL))

	out, problem := run(t, r, 2, "research", "--config", config, "--jsonl")
	require.Contains(t, problem, "the follow-up at "+site.URL+"/moved stopped")
	require.ElementsMatch(t, []any{0.0, 1.0}, gjson.Get(out, `..#(type=="start")#.query`).Value())
	require.JSONEq(t, `["list","list"]`, gjson.Get(out, `..#(type=="step")#.entry.tool`).Raw)
	result := gjson.Get(out, `..#(type=="result").result`)
	for path, want := range map[string]string{
		"queryResults.#.[status,collected]":                               `[["completed",2],["completed",2]]`,
		"classified.#.[title,labels.fit]":                                 `[["Go developer","yes"],["Go intern","no"],["Cook","no"]]`,
		"metrics.[rawItems,uniqueItems,followUpsRefused,toolCallsByName]": `[4,3,1,{"list":2}]`,
		"enriched.#.contactEvidence.[emails,phones]":                      `[[["ada@jobs.test"],["+44 20 7946 0000"]]]`,
	} {
		require.JSONEq(t, want, result.Get(path).Raw, path)
	}
	site.Expect(t, site.URL+"/job/1")
	sent := model.Bodies()
	require.NotContains(t, strings.Join(sent, ""), "querySelector", "Jev sees no script")
	require.NotContains(t, sent[len(sent)-1], "ada@")
}

func TestResearchWithoutToolsReadsThePage(t *testing.T) {
	t.Parallel()
	r, _ := withModel(t, researcher)
	site := rig.Page(t, `<ul><li>Go developer<li>Cook</ul>`)
	config := file(t, t.TempDir(), "research.json", fmt.Sprintf(`{"queries": [%q], "profile": %s}`, site.URL, profile))
	out, _ := run(t, r, 0, "research", "--config", config, "--summary")
	require.JSONEq(t, `[2,1]`, gjson.Get(out, "[metrics.uniqueItems,metrics.jevRequests,classified]").Raw)
	_, problem := run(t, rig.Shared(t), 1, "research", "--config", config)
	require.Contains(t, problem, "no Jev provider is set up")

	site.Mux.HandleFunc("/busy", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Try later", http.StatusTooManyRequests) })
	config = file(t, t.TempDir(), "research.json", fmt.Sprintf(`{"queries": ["%s/busy"], "profile": %s}`, site.URL, profile))
	_, problem = run(t, r, 2, "research", "--config", config, "--context-sieve", "--max-context-blocks", "5", "--history-limit", "4")
	require.Contains(t, problem, "queries[0] got HTTP 429")
}

func TestTheFlagsOfReplacedToolsWorkOrNameTheWayOn(t *testing.T) {
	t.Parallel()
	r, site := rig.Shared(t), rig.Page(t, `<button onclick="this.outerHTML = 'Gone'">Delete account</button>`)
	_, note := run(t, r, 0, "browse", "--url", site.URL, "--goal", "Click Delete account", "--allow-risky", "--expect-text", "Gone", "--session", "a", "--pin-tab")
	require.Contains(t, note, "--session has no effect")
	_, problem := run(t, r, 1, "browse", "--url", site.URL, "--goal", "Look", "--cdp", "9")
	require.Contains(t, problem, "--browser extension")
}

func TestAToolThatIsNotReadOnlyWaitsForItsConfirmation(t *testing.T) {
	t.Parallel()
	r, _ := withModel(t, researcher)
	site := rig.Page(t, `<p>Inbox</p>`)
	task := r.Finish(t, schemas.Spec{URL: site.URL, Goal: "Use wipe here", Tools: []schemas.PageTool{{ID: "wipe", Source: "report('wiped'); 7"}}})
	rig.Stopped(t, task, schemas.NeedsConfirmation)
	require.Contains(t, task.Pending.Action, "report('wiped')")
	require.Empty(t, site.Reports())
	task = r.Approve(t, task)
	require.Equal(t, []string{"wipe", "7"}, []string{task.Evidence[0].Tool, task.Evidence[0].Snapshot})

	config := file(t, t.TempDir(), "research.json", fmt.Sprintf(`{"goal": "Use wipe here", "queries": [%q], "profile": %s,
		"tools": {"wipe": {"source": "report('again'); []", "collect": true, "readOnly": false}}}`, site.URL+"/?again", profile))
	_, problem := run(t, r, 1, "research", "--config", config)
	require.Contains(t, problem, "--allow-tool wipe")
	site.Expect(t, "wiped")
	run(t, r, 0, "research", "--config", config, "--allow-tool", "wipe")
	site.Expect(t, "wiped", "again")
}

func TestAToolsFailureIsNamedAndMCPConfirmsEveryTool(t *testing.T) {
	t.Parallel()
	r, site := rig.Shared(t), rig.Page(t, `<p>Inbox</p>`)
	spec := schemas.Spec{URL: site.URL, Steps: []schemas.Step{{Op: schemas.OpRunTool, Tool: "bad"}}, Tools: []schemas.PageTool{{ID: "bad", Source: "nothing.here", ReadOnly: true}}}
	task := r.Finish(t, spec)
	rig.Stopped(t, task, schemas.PageError)
	require.Contains(t, task.Message, "ReferenceError: nothing is not defined")

	mcp := r.MCP(t)
	_, err := mcp.Call("jev_run", spec)
	require.ErrorContains(t, err, "takes no readOnly")
	_, err = mcp.Call("jev_resume", map[string]any{"id": task.ID, "patch": map[string]any{"Tools": spec.Tools}})
	require.ErrorContains(t, err, "takes no readOnly")

	spec.Tools = []schemas.PageTool{{ID: "bad", Source: strings.Repeat(`'';`, 380) + "report('ran')", Description: strings.Repeat("d", 600)}}
	waiting := mcp.Tool(t, "jev_run", rig.Isolated(spec))
	require.Contains(t, waiting.Get("pending.action").Str, "report('ran')")
	require.Empty(t, site.Reports())
	done := mcp.Tool(t, "jev_confirm", map[string]any{"id": waiting.Get("id").Str, "token": waiting.Get("pending.token").Str})
	require.Equal(t, "completed", done.Get("status").Str)
	site.Expect(t, "ran")
}
