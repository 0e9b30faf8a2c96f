package core

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file.json")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestBrowsePrintsEventsAndExitsByOutcome(t *testing.T) {
	r, site := rig.Shared(t), shopSite(t)
	browse := []string{"browse", "--url", site.URL, "--goal", "Search the shop", "--values", file(t, `{"Query": {"value": "red shoes"}}`)}

	out, _, code := r.CLI(t, append(browse, "--dry-run")...)
	assert.Equal(t, 2, code)
	assert.Equal(t, "dry_run", gjson.Get(out, "reason").String())
	assert.Contains(t, gjson.Get(out, "pending.action").String(), "Query")
	assert.Empty(t, gjson.Get(out, "history").Array())
	out, _, _ = r.CLI(t, "task", "resume", gjson.Get(out, "id").String(), "--text")
	assert.Contains(t, out, `--patch '{"dryRun": false}'`)

	out, problems, code := r.CLI(t, append(browse, "--jsonl", "--verify-text", "RED BOOT", "--verify-url", `q=red\+shoes$`)...)
	assert.Equal(t, 0, code, out+problems)
	assert.JSONEq(t, `["start","step","step","result"]`, gjson.Get(out, "..#.type").Raw)
	site.Expect(t, "?q=red+shoes")
}

func TestBrowseVerifiesControls(t *testing.T) {
	site := rig.Page(t, `<label><input type="checkbox">News</label><label>City <input value="Bern"></label>`)
	steps := file(t, `[{"op": "set_checked", "target": {"name": "News"}, "checked": true}]`)
	controls := file(t, `[{"label": "News", "checked": true}, {"label": "City", "role": "textbox", "value": "Bern"}]`)
	out, problems, code := rig.Shared(t).CLI(t, "browse", "--url", site.URL, "--steps", steps, "--verify-controls", controls)
	assert.Equal(t, 0, code, out+problems)
	assert.JSONEq(t, "[true,true]", gjson.Get(out, "verification.checks.#.passed").Raw)
}

func TestRunReadsATaskFileAsEditorsSaveIt(t *testing.T) {
	r := rig.Shared(t)
	site := rig.Page(t, `<button onclick="report('x'); alert('\x1b[2Jgone')">Go&#27;[31m</button>`)
	task := fmt.Sprintf("\ufeff{\r\n\"url\": %q, \"browser\": \"isolated\", \"headless\": true,\r\n\"steps\": [{\"op\": \"click\", \"target\": {\"name\": \"Go\"}}]}\r\n", site.URL)
	out, problems, code := r.CLI(t, "run", "--text", file(t, task))
	assert.Equal(t, 0, code, out+problems)
	assert.Contains(t, out, `1. click button "Go`)
	assert.NotContains(t, out, "\x1b", "a page must not steer the terminal")

	for content, want := range map[string]string{
		"":                          "empty or cut short",
		"{\n\"goal\": \"x\",\n}":    "line 3",
		`{"goal": ["x"]}`:           "goal must be a string",
		`["goal"]`:                  "must be an object",
		`{"goal": "x"} {}`:          "more text follows",
		"{\"goal\": \"caf\xe9\"}":   "UTF-8",
		`{"goal": "x", "url": "x"}`: "url:",

		`{"values": [{"label": "a", "Text": ""}, {"label": "b", "text": null}]}`: "values[1] has no text",
	} {
		_, problems, code := r.CLI(t, "run", file(t, content))
		assert.Equal(t, 1, code, content)
		assert.Contains(t, problems, want)
	}
}

func TestAMissingValueDoesNotClearAField(t *testing.T) {
	for _, entry := range []string{`null`, `{"sensitive": true}`} {
		_, problems, code := rig.Shared(t).CLI(t, "browse", "--goal", "x", "--values", file(t, `{"A": "", "B": 8001, "City": `+entry+`}`))
		assert.Equal(t, 1, code)
		assert.Contains(t, problems, `"City" has no value`)
	}
}

func TestAnInterruptPausesTheTask(t *testing.T) {
	r := rig.Shared(t)
	steps := file(t, `[{"op": "click", "target": {"name": "One"}}, {"op": "click", "target": {"name": "Late"}}]`)
	command := r.Command("browse", "--jsonl", "--url", rig.Page(t, counter).URL, "--steps", steps)
	out, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	start, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	require.NoError(t, command.Process.Signal(os.Interrupt))
	require.Error(t, command.Wait())
	assert.Equal(t, 130, command.ProcessState.ExitCode())
	task, err := r.Task(t.Context(), schemas.TaskRequest{ID: gjson.Get(start, "id").String()})
	require.NoError(t, err)
	rig.Stopped(t, task, schemas.Requested)
}

func TestServiceCommands(t *testing.T) {
	r := rig.New(t)
	pid := func(verb string) int64 {
		out, problems, code := r.CLI(t, "service", verb)
		require.Equal(t, 0, code, problems)
		return gjson.Get(out, "service.pid").Int()
	}
	assert.Zero(t, pid("stop"))
	assert.Zero(t, pid("status"))
	first := pid("start")
	assert.NotZero(t, first)
	assert.Equal(t, first, pid("start"))
	m := r.MCP(t)
	assert.Equal(t, first, m.Tool(t, "jev_status", args{}).Get("service.pid").Int())
	second := pid("restart")
	assert.NotEqual(t, first, second)
	assert.Equal(t, second, m.Tool(t, "jev_status", args{}).Get("service.pid").Int(), "a running server finds the new service")
	pid("stop")
	assert.Zero(t, pid("status"))
	_, _, code := r.CLI(t, "service", "begin")
	assert.Equal(t, 1, code)
}

func TestTheClientExampleRuns(t *testing.T) {
	r, program := rig.Shared(t), filepath.Join(t.TempDir(), "example")
	out, err := exec.Command("go", "build", "-o", program, filepath.Join(rig.Root(), "examples/client")).CombinedOutput()
	require.NoError(t, err, string(out))
	example := exec.Command(program, rig.Page(t, "<h1>Hello from the page</h1>").URL)
	example.Env = append(slices.Clone(r.Env), "PATH="+filepath.Dir(r.Program)+":"+os.Getenv("PATH"))
	out, err = example.CombinedOutput()
	require.NoError(t, err, string(out))
	assert.Equal(t, `heading "Hello from the page"`, strings.TrimSpace(string(out)))
}

func TestACallRightAfterACrashReachesANewService(t *testing.T) {
	r := rig.New(t)
	for i := range 5 {
		service, err := r.Start(t.Context())
		require.NoError(t, err)
		require.NoError(t, syscall.Kill(service.PID, syscall.SIGKILL))
		sites, err := client.Call[[]string](t.Context(), r.Client, "sites", schemas.SitesRequest{Add: fmt.Sprintf("site%d.example", i)})
		require.NoError(t, err)
		assert.Len(t, *sites, i+1)
	}
}

func TestAnEphemeralServiceEndsWithItsClient(t *testing.T) {
	r := rig.New(t, "JEV_EPHEMERAL=1")
	m, err := rig.Connect(r.Command("mcp"))
	require.NoError(t, err)
	pid := m.Tool(t, "jev_status", args{}).Get("service.pid").Int()
	owner, err := os.ReadFile(r.Data.Join("service", "owner.json"))
	require.NoError(t, err)
	assert.Equal(t, pid, gjson.GetBytes(owner, "pid").Int())
	require.NoError(t, m.Close())
	require.Eventually(t, func() bool { return !r.Running() }, time.Minute, 10*time.Millisecond)
}
