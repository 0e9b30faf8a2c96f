package core

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func TestTheOfficialSDKReconnectsInMidTask(t *testing.T) {
	r := rig.Shared(t)
	site := rig.Page(t, `<script>report('loaded')</script><label>Name <input id="n"></label>
		<button onclick="setTimeout(() => { $('d').hidden = false; }, 1500)">Start</button>
		<button id="d" hidden onclick="report($('n').value); this.textContent = 'Finished'">Go on</button>`)
	node := exec.Command("node", filepath.Join(rig.Root(), "e2e/core/reconnect.mjs"), r.Program, site.URL)
	node.Env = r.Env
	out, err := node.CombinedOutput()
	require.NoError(t, err, string(out))
	site.Expect(t, "loaded", "typed before the drop")
}

func TestBadArgumentsNameTheirCause(t *testing.T) {
	m := rig.Shared(t).MCP(t)
	const url = "http://127.0.0.1:1/"
	for want, arguments := range map[string]args{
		"give a goal":               {"url": url},
		"give the url":              {"goal": "x"},
		`unknown field "gaol"`:      {"url": url, "gaol": "x"},
		"maxSteps must be a whole":  {"url": url, "goal": "x", "maxSteps": "many"},
		"maxSteps is 0":             {"url": url, "goal": "x", "maxSteps": 0},
		"maxSeconds is 5":           {"url": url, "goal": "x", "maxSeconds": 5},
		"goal has 8001":             {"url": url, "goal": strings.Repeat("é", 8001)},
		"url:":                      {"url": "file:///etc/hosts", "goal": "x"},
		"sessionId":                 {"url": url, "goal": "x", "sessionId": "a b"},
		"45000":                     {"url": url, "goal": "x", "waitMs": 45001},
		"only one of them":          {"url": url, "goal": "x", "taskId": "a", "newTask": true},
		"there is no task":          {"url": url, "goal": "x", "taskId": "a"},
		"bare origin":               {"url": url, "goal": "x", "secrets": []args{{"label": "a", "text": "b", "origin": url + "login"}}},
		"checks[0]":                 {"url": url, "goal": "x", "checks": []args{{"kind": "url_matches", "value": "("}}},
		"step 1":                    {"url": url, "steps": []args{{"op": "fly"}}},
		`field "allowIrreversible"`: {"url": url, "goal": "x", "allowIrreversible": true},
	} {
		_, err := m.Call("jev_run", arguments)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, m.Tool(t, "jev_status", args{}).Get("tasks").Array())
}

func TestRepliesAreSmallAndPagingReachesTheRest(t *testing.T) {
	const rows = 300
	var table strings.Builder
	for i := range rows {
		fmt.Fprintf(&table, `<tr><td>"Item" <%d><td><a href="/item/%[1]d">Open</a>`, i)
	}
	site := rig.Page(t, `<button onclick="this.textContent += '!'">Go</button><table>`+table.String()+`</table>`)
	m := rig.Shared(t).MCP(t)

	result, err := m.Call("jev_run", isolated(site.URL, clicks("Go", "Go", "Go", "Go", "Go")))
	require.NoError(t, err)
	require.Equal(t, "completed", result.Get("structuredContent.status").String())
	assert.JSONEq(t, result.Get("structuredContent").Raw, result.Get("content.0.text").String())
	assert.Less(t, len(result.Raw), 3000)

	collected := m.Tool(t, "jev_run", isolated(site.URL, []schemas.Step{{Op: schemas.OpCollect}}))
	assert.Contains(t, collected.Get("more").String(), "jev_task")
	id := collected.Get("id").String()
	var snapshot, nodes strings.Builder
	for index, more := 0, true; more; index++ {
		page := m.Tool(t, "jev_task", args{"id": id, "index": index})
		snapshot.WriteString(page.Get("evidence.0.snapshot").String())
		more = page.Get("more").Exists()
	}
	for index, pages := int64(0), int64(1); index < pages; index++ {
		slice := m.Tool(t, "jev_inspect", args{"id": id, "index": index})
		nodes.WriteString(slice.Get("nodes").Raw)
		pages = slice.Get("coverage.pages").Int()
	}
	assert.Equal(t, rows, strings.Count(snapshot.String(), `link "Open"`))
	assert.Equal(t, rows, strings.Count(nodes.String(), `/item/`))
	for _, reply := range m.Transcript {
		assert.Less(t, len(reply), 16000)
	}
}
