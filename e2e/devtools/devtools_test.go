// Package devtools tests the console, network, screenshots and scripts of a task in real Chromium.
package devtools

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func TestMain(m *testing.M) { rig.Main(m) }

type (
	args  = map[string]any
	asked = schemas.DevtoolsArguments
)

const password = "c4nary Pw!7731"

func ask(t *testing.T, id string, a asked) *schemas.DevtoolsResult {
	t.Helper()
	result, err := rig.Shared(t).Devtools(t.Context(), schemas.DevtoolsRequest{TaskRequest: schemas.TaskRequest{ID: id}, DevtoolsArguments: a})
	require.NoError(t, err)
	return result
}

func finish(t *testing.T, site *rig.Site, steps ...schemas.Step) *schemas.Summary {
	t.Helper()
	task := rig.Shared(t).Finish(t, schemas.Spec{URL: site.URL, Steps: steps, Secrets: []schemas.Secret{{Label: "Login", Text: password, Origin: site.URL}}})
	rig.Completed(t, task)
	return task
}

var (
	look       = schemas.Step{Op: schemas.OpCollect}
	typeSecret = schemas.Step{Op: schemas.OpFillSecret, Target: &schemas.Target{Name: "Password"}, Secret: "Login"}
)

func TestMessagesAndRequestsAreTiedToTheirStepAcrossPages(t *testing.T) {
	site := rig.Serve(t, map[string]string{
		"/":     `<script>console.log('%s has %d', 'cart', 2, { ids: 1 })</script><button onclick="fetch('/api').then((reply) => reply.text()); missing()">Break</button><a href="/next">Next</a>`,
		"/next": `<script>console.error('on the next page')</script><p>Next page</p>`,
	})
	site.Mux.HandleFunc("/api", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "database is down", http.StatusBadGateway) })
	task := finish(t, site, rig.Click("Break"), rig.Click("Next"))
	assert.Equal(t, schemas.Troubles{Errors: 2, FailedRequests: 1}, task.Troubles)

	var lines []string
	for _, entry := range ask(t, task.ID, asked{Action: "console"}).Console {
		lines = append(lines, fmt.Sprint(entry.Step, " ", entry.Level, " ", strings.Split(entry.Text, "\n")[0]))
	}
	assert.Equal(t, []string{`0 log cart has 2 {"ids": 1}`, "1 uncaught Uncaught ReferenceError: missing is not defined", "2 error on the next page"}, lines)
	assert.Len(t, ask(t, task.ID, asked{Action: "console", Filter: "NEXT", Step: new(2)}).Console, 1)
	assert.Len(t, ask(t, task.ID, asked{Action: "network"}).Requests, 3)

	out, problems, _ := rig.Shared(t).CLI(t, "devtools", task.ID, "network", "--errors-only")
	assert.JSONEq(t, `[{"step":1,"status":502}]`, gjson.Get(out, "requests.#.{step,status}").Raw, problems)
	failed := ask(t, task.ID, asked{Action: "request", Request: int(gjson.Get(out, "requests.0.id").Int())}).Request
	assert.Equal(t, "database is down\n", failed.Body)
	assert.Positive(t, failed.Ms)
}

func TestCredentialsAreMaskedAndOutputIsPaged(t *testing.T) {
	site := rig.Page(t, `<label>Password <input id="p" type="password"></label><button onclick="go()">Go</button><script>
		document.cookie = 'sid=cookie-canary-1';
		async function go() {
			console.log($('p').value, document.cookie);
			for (let i = 0; i < 300; i++) console.log('line', i, 'x'.repeat(80));
			await fetch('/api?x=' + encodeURIComponent($('p').value), { method: 'POST', headers: { Authorization: 'header-canary' }, body: $('p').value });
		}</script>`)
	site.Mux.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "next=cookie-canary-2")
		fmt.Fprint(w, r.FormValue("x"), " ", r.Header.Get("Cookie"), " ", strings.Repeat("long ", 4000))
	})
	m := rig.Shared(t).MCP(t)
	id := m.Tool(t, "jev_run", rig.Isolated(schemas.Spec{
		URL: site.URL, Steps: []schemas.Step{typeSecret, rig.Click("Go")}, Secrets: []schemas.Secret{{Label: "Login", Text: password, Origin: site.URL}},
	})).Get("id").String()
	all := func(arguments args, path string) (text string) {
		for index, more := 0, true; more; index++ {
			arguments["id"], arguments["index"] = id, index
			page := m.Tool(t, "jev_devtools", arguments)
			text, more = text+page.Get(path).String(), page.Get("more").Exists()
		}
		return text
	}
	assert.Equal(t, 300, strings.Count(all(args{"action": "console"}, "console"), "line "))
	request := m.Tool(t, "jev_devtools", args{"id": id, "action": "network", "filter": "/api"}).Get("requests.0.id").Int()
	assert.Equal(t, 4000, strings.Count(all(args{"action": "request", "request": request}, "request.body"), "long "))
	for _, reply := range m.Transcript {
		assert.Less(t, len(reply), 16000)
		assert.NotRegexp(t, "c4nary|canary", reply)
	}
}

func decode(t *testing.T, data []byte) image.Image {
	picture, err := png.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	return picture
}

func pixels(picture image.Image, wanted color.RGBA) (count int) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == wanted {
				count++
			}
		}
	}
	return count
}

var red, green, blue = color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}

func TestScreenshotsOfThePageAndOfAnElement(t *testing.T) {
	site := rig.Serve(t, map[string]string{
		"/": `<style>@media (prefers-color-scheme: dark) { html { background: #00f } }</style><div style="height:1500px">Top</div>
			<iframe src="{{other}}/frame" style="border:7px solid"></iframe>`,
		"/frame": `<button aria-label="Swatch" style="margin:20px;width:60px;height:40px;border:0;background:#0f0"></button>`,
	})
	r := rig.Shared(t)
	m := r.MCP(t)
	id := m.Tool(t, "jev_run", rig.Isolated(schemas.Spec{URL: site.URL, Steps: []schemas.Step{look}})).Get("id").String()
	result, err := m.Call("jev_devtools", args{"id": id, "action": "screenshot", "width": 400, "height": 300, "colorScheme": "dark"})
	require.NoError(t, err)
	data, err := base64.StdEncoding.DecodeString(result.Get(`content.#(type=="image").data`).String())
	require.NoError(t, err)
	assert.Equal(t, image.Pt(400, 300), decode(t, data).Bounds().Size())
	assert.Greater(t, pixels(decode(t, data), blue), 100000)

	whole := decode(t, ask(t, id, asked{Action: "screenshot", FullPage: true}).Image)
	assert.Greater(t, whole.Bounds().Dy(), 1500)
	assert.Greater(t, whole.Bounds().Dx(), 400, "the viewport is as it was")
	assert.Zero(t, pixels(whole, blue), "and so is the colour scheme")

	_, problems, code := r.CLI(t, "devtools", id, "screenshot", "--target", "Swatch")
	require.Zero(t, code, problems)
	data, err = os.ReadFile(filepath.Join(r.Home, "screenshot.png"))
	require.NoError(t, err)
	assert.Equal(t, image.Pt(60, 40), decode(t, data).Bounds().Size())
	assert.Equal(t, 60*40, pixels(decode(t, data), green))
}

func TestAScreenshotShowsNoSecret(t *testing.T) {
	site := rig.Page(t, `<style>.r { background: #f00 } .g { background: #0f0 }</style>
		<label>Password <input class="r" id="p" type="password"></label><input class="r" autocomplete="cc-number" value="4000123456789017">
		<p class="r" id="a"></p><p class="r" id="b"></p><div id="h"></div><p class="g">Harmless</p><button onclick="show()">Show</button><script>
		function show() {
			const text = $('p').value;
			$('p').type = 'text';
			$('a').textContent = 'You typed ' + encodeURIComponent(text);
			$('b').innerHTML = '<i>' + text.slice(0, 4) + '</i><i>' + text.slice(4) + '</i>';
			$('h').attachShadow({ mode: 'closed' }).innerHTML = '<p style="background: #f00">' + text;
		}</script>`)
	picture := decode(t, ask(t, finish(t, site, typeSecret, rig.Click("Show")).ID, asked{Action: "screenshot"}).Image)
	assert.Zero(t, pixels(picture, red))
	assert.Positive(t, pixels(picture, green))
}

func TestAScriptRunsOnALocalPage(t *testing.T) {
	task := finish(t, rig.Page(t, `<h1>Title</h1><script>const state = { items: [1, 2] }</script>`), look)
	for script, want := range map[string]string{
		"state": `{"items":[1,2]}`, "const n = await Promise.resolve(3); n * 2": "6", "fetch('/').then((r) => r.status)": "200",
		"document.querySelector('h1')": `"<h1>Title</h1>"`, "undefined": "null",
	} {
		assert.Equal(t, want, ask(t, task.ID, asked{Action: "evaluate", Script: script}).Value, script)
	}
	_, problems, code := rig.Shared(t).CLI(t, "devtools", task.ID, "evaluate", "--script", "nothing.here")
	assert.Equal(t, 1, code)
	assert.Contains(t, problems, "nothing is not defined")
	_, problems, _ = rig.Shared(t).CLI(t, "devtools", task.ID, "evaluate", "--script", "document.cookie = 'a=cookie' + '-canary'; throw document.cookie")
	assert.Contains(t, problems, "a=[hidden:cookie]")
}

func TestAScriptWaitsForConfirmationWhereASecretWasTyped(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, `<label>Password <input id="p" type="password"></label>`)
	id := finish(t, site, typeSecret).ID
	script := asked{Action: "evaluate", Script: "report('ran'); $('p').value"}
	waiting := ask(t, id, script).Task
	rig.Stopped(t, waiting, schemas.NeedsConfirmation)
	assert.Contains(t, waiting.Pending.Action, script.Script)
	declined, err := r.Confirm(t.Context(), schemas.ConfirmRequest{Token: waiting.Pending.Token, Decline: true})
	require.NoError(t, err)
	rig.Completed(t, declined)
	assert.Empty(t, site.Reports())

	waiting = ask(t, id, script).Task
	done := r.Approve(t, waiting)
	rig.Completed(t, done)
	assert.Equal(t, `"[hidden:Login]"`, done.ScriptValue)
	assert.Equal(t, done.ScriptValue, ask(t, id, asked{Action: "evaluate"}).Value, "the value can be read whole without running it again")
	out, _, _ := r.CLI(t, "task", "resume", id, "--text")
	assert.Contains(t, out, "The script gave "+done.ScriptValue)
	assert.Equal(t, schemas.OpEvaluate, done.History[1].Op)
	_, err = r.Confirm(t.Context(), schemas.ConfirmRequest{TaskRequest: rig.Waiting(id), Token: waiting.Pending.Token})
	require.Error(t, err)
	site.Expect(t, "ran")
}
