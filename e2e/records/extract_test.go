package records_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

func TestMain(m *testing.M) { rig.Main(m) }

const prices = `<title>Prices</title><nav><a href="/">Home</a></nav><main><h1>Prices</h1><p>All prices include tax.</p>
<table id="t"><tr><th rowspan=2>Item<th colspan=2>Price<tr><th>Net<th>Gross
<tr><td><a href="/tea">Green tea</a><td>4<td>5 <tr><td>=cmd|x<td>-8<td>10 <tr hidden><td>Unseen<td>0<td>0</table>
<button onclick="report('clicked')">More</button></main>`

func withModel(t *testing.T, answer double.AnswerFunc) (*rig.Rig, *double.Server) {
	model := double.New(double.Config{Answer: answer})
	t.Cleanup(model.Close)
	return rig.Shared(t).With(model.Env()...), model
}

func wantsTea(q double.Question) double.Belief {
	if strings.Contains(q.Instructions.Get("record.text").Str, "tea") {
		return double.Pick("RELEVANT", 0.9)
	}
	return double.Pick("OTHER", 0.9)
}

func file(t *testing.T, folder, name, content string) string {
	path := filepath.Join(folder, name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func run(t *testing.T, r *rig.Rig, code int, args ...string) (stdout, stderr string) {
	t.Helper()
	stdout, stderr, got := r.CLI(t, args...)
	require.Equal(t, code, got, stdout+stderr)
	return stdout, stderr
}

func TestExtractWithNoKeyInEachFormat(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, prices)
	out, _ := run(t, r, 0, "extract", "--url", site.URL)
	require.JSONEq(t, `["Prices",["text","row","row"],{"Item":"Green tea","Price / Net":"4","Price / Gross":"5"}]`,
		gjson.Get(out, "[title,records.#.kind,records.1.fields]").Raw)
	out, _ = run(t, r, 0, "extract", "--url", site.URL, "--scope", "#t", "--format", "csv")
	require.Equal(t, "Item,Price / Net,Price / Gross,href\nGreen tea,4,5,"+site.URL+"/tea\n'=cmd|x,-8,10,\n", out)
	out, problem := run(t, r, 2, "extract", "--url", site.URL, "--max-records", "2", "--format", "jsonl")
	require.Equal(t, 2, strings.Count(out, "\n"))
	require.Contains(t, problem, "1 more records are past the limit of 2")
	_, problem = run(t, r, 1, "extract", "--url", site.URL, "--scope", ".none")
	require.Contains(t, problem, "matches nothing")
	require.Empty(t, site.Reports())
}

func TestExtractSelectsThroughEachInterface(t *testing.T) {
	r, _ := withModel(t, wantsTea)
	site := rig.Page(t, prices)
	out, _ := run(t, r, 0, "extract", "--url", site.URL, "--task", "Find tea", "--analysis", file(t, t.TempDir(), "a.json", `{"fields": ["text"]}`))
	require.JSONEq(t, `[["r2"],[],[{"source_id":"r2","decision":"MATCH","text":"Item: Green tea | Price / Net: 4 | Price / Gross: 5"}]]`,
		gjson.Get(out, "[selected_ids,review_ids,excerpts]").Raw)

	result := r.MCP(t).Tool(t, "jev_extract", map[string]any{"url": site.URL, "browser": "isolated", "task": "Find tea"})
	require.JSONEq(t, `[["r2"],["Green tea"],2]`, result.Get("[selected_ids,records.#.fields.Item,excluded_count]").Raw)

	extraction, err := r.Extract(t.Context(), schemas.ExtractRequest{URL: site.URL, Browser: schemas.BrowserIsolated, Headless: true, Task: "Find tea"})
	require.NoError(t, err)
	require.Equal(t, []string{"r2"}, extraction.SelectedIDs)
}

func TestExtractPagesALongTableOverMCP(t *testing.T) {
	var table strings.Builder
	for i := range 300 {
		fmt.Fprintf(&table, `<tr><td>%d<td>"Quoted" &lt;name&gt; %d`, i, i)
	}
	site, mcp := rig.Page(t, "<table><tr><th>N<th>Name"+table.String()), rig.Shared(t).MCP(t)
	listed, err := mcp.Request("tools/list", struct{}{})
	require.NoError(t, err)
	require.LessOrEqual(t, len(listed.Get(`tools.#(name=="jev_extract")`).Raw), 800)

	next, arguments := 0, map[string]any{"url": site.URL, "browser": "isolated"}
	for more := true; more; {
		part := mcp.Tool(t, "jev_extract", arguments)
		require.Less(t, len(mcp.Transcript[len(mcp.Transcript)-1]), 16000)
		for _, n := range part.Get("records.#.fields.N").Array() {
			require.EqualValues(t, next, n.Int())
			next++
		}
		arguments, more = map[string]any{"cursor": part.Get("cursor").Str}, part.Get("cursor").Exists()
	}
	require.Equal(t, 300, next)
}

func TestExtractReadsATasksTabWithoutItsSecrets(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, `<input aria-label="Code" oninput="$('echo').textContent = 'Hello ' + value"><p id="echo"></p>`)
	task := r.Finish(t, schemas.Spec{
		URL: site.URL, Values: []schemas.Value{{Label: "pin", Text: "zebra-7741", Sensitive: true}},
		Steps: []schemas.Step{{Op: schemas.OpFill, Target: &schemas.Target{Name: "Code"}, Value: "pin"}},
	})
	rig.Completed(t, task)
	out, _ := run(t, r, 0, "extract", "--id", task.ID, "--format", "md")
	require.Contains(t, out, `Hello \[hidden:pin\]`)
	_, err := r.MCP(t).Call("jev_extract", map[string]any{"id": task.ID})
	require.ErrorContains(t, err, "another session")
}

func TestExtractSaysWhyItReadNothing(t *testing.T) {
	r, site := rig.Shared(t), rig.Serve(t, map[string]string{
		"/": prices, "/in": `<h1>Sign in</h1><form><input aria-label="Email"><input type="password" aria-label="Password"><button>Sign in</button></form>`,
	})
	site.Mux.Handle("/away", http.RedirectHandler(site.Other, http.StatusFound))
	site.Mux.HandleFunc("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for address, cause := range map[string]string{site.URL + "/away": "another site", site.URL + "/drop": "did not load", "about:blank": "http"} {
		_, problem := run(t, r, 1, "extract", "--url", address)
		require.Contains(t, problem, cause)
	}
	run(t, r, 0, "extract", "--url", site.URL+"/away", "--allow-origin", site.Other)
	_, problem := run(t, r, 2, "extract", "--url", site.URL+"/in")
	require.Contains(t, problem, "asks to sign in")
	rig.Stopped(t, r.Finish(t, schemas.Spec{URL: site.URL + "/in", Steps: gather(5, "")}), schemas.LoginRequired)
}

func titles(t *testing.T, r *rig.Rig, task *schemas.Summary) string {
	t.Helper()
	extraction, err := r.Extract(t.Context(), schemas.ExtractRequest{TaskRequest: schemas.TaskRequest{ID: task.ID}, Collected: true})
	require.NoError(t, err)
	encoded, err := json.Marshal(extraction.Records)
	require.NoError(t, err)
	return gjson.GetBytes(encoded, "#.title").Raw
}

func numbered(to int) string {
	var names []string
	for n := 1; n <= to; n++ {
		names = append(names, fmt.Sprintf(`"Item %d"`, n))
	}
	return "[" + strings.Join(names, ",") + "]"
}
