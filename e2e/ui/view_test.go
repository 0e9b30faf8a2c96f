package ui_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
)

const patience = 30 * time.Second

// view is a page or the side panel, worked as a person works it: by what it says, with a mouse and keys.
type view struct {
	rig.Target
	t *testing.T
}

func call(method string, pairs ...any) rig.Call {
	params := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		params[pairs[i].(string)] = pairs[i+1]
	}
	return rig.Call{Method: method, Params: params}
}

func evaluate(script string) rig.Call {
	return call("Runtime.evaluate", "expression", script, "awaitPromise", true, "returnByValue", true, "userGesture", true)
}

func quote(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func (v view) send(calls ...rig.Call) gjson.Result {
	v.t.Helper()
	result, err := v.Send(calls...)
	require.NoError(v.t, err)
	return result
}

func (v view) eval(script string) gjson.Result {
	v.t.Helper()
	return v.send(evaluate(script)).Get("result.value")
}

// until gives a script's value once it is truthy.
func (v view) until(what, script string) gjson.Result {
	v.t.Helper()
	// It looks several times in one session, which is cheaper than a session for each.
	looks := fmt.Sprintf(`(async () => {
		for (const end = Date.now() + 500; Date.now() < end; await new Promise((resolve) => setTimeout(resolve, 15))) {
			const value = %s;
			if (value) return value;
		}
	})()`, script)
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		result, err := v.Eval(looks)
		if err == nil && result.Type != gjson.Null {
			return result
		}
		if time.Now().After(deadline) {
			v.t.Fatalf("waited in vain for %s (%v). The view says:\n%s", what, err, v.text())
		}
	}
}

func (v view) text() string { return v.eval("document.body.innerText").Str }

func (v view) shows(texts ...string) {
	v.t.Helper()
	for _, text := range texts {
		v.until(text, "document.body.innerText.includes("+quote(text)+")")
	}
}

func (v view) lacks(text string) {
	v.t.Helper()
	v.until("the end of "+text, "!document.body.innerText.includes("+quote(text)+")")
}

// control finds the last usable control with that name, or else the first whose name holds it.
func control(name string) string {
	return `((name) => {
		const all = [...document.querySelectorAll('button, a, label, summary')].filter((it) => it.checkVisibility() && !it.ariaDisabled);
		const nameOf = (it) => it.ariaLabel ?? it.innerText.trim();
		return all.findLast((it) => nameOf(it) === name) ?? all.find((it) => it.localName !== 'button' && nameOf(it).includes(name));
	})(` + quote(name) + `)`
}

// point gives a control's centre once it has come to rest there.
func (v view) point(name string) (x, y float64) {
	v.t.Helper()
	at := v.until("the control "+name, `await (async (it) => {
		it?.scrollIntoView({block: 'nearest'});
		const centre = () => { const box = it.getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]; };
		const before = it && centre();
		await new Promise((resolve) => setTimeout(resolve, 20));
		return it && !it.ariaDisabled && it.contains(document.elementFromPoint(...before)) && centre();
	})(`+control(name)+`)`).Array()
	return at[0].Num, at[1].Num
}

func (v view) hover(name string) {
	v.t.Helper()
	x, y := v.point(name)
	v.send(call("Input.dispatchMouseEvent", "type", "mouseMoved", "x", x, "y", y))
}

func (v view) clickAt(x, y float64) {
	v.t.Helper()
	mouse := func(kind string) rig.Call {
		return call("Input.dispatchMouseEvent", "type", kind, "x", x, "y", y, "button", "left", "clickCount", 1)
	}
	v.send(mouse("mousePressed"), mouse("mouseReleased"))
}

func (v view) click(name string) {
	v.t.Helper()
	v.clickAt(v.point(name))
}

func (v view) write(text string) {
	v.t.Helper()
	v.send(evaluate("document.activeElement.select()"), call("Input.insertText", "text", text))
}

func (v view) fill(label, text string) {
	v.t.Helper()
	v.click(label)
	v.write(text)
}

func (v view) press(key string) {
	v.t.Helper()
	code := map[string]int{"Tab": 9, "Enter": 13, "ArrowDown": 40}[key]
	event := func(kind, text string) rig.Call {
		return call("Input.dispatchKeyEvent", "type", kind, "key", key, "windowsVirtualKeyCode", code, "text", text)
	}
	v.send(event("keyDown", map[string]string{"Enter": "\r"}[key]), event("keyUp", ""))
}

// tabTo presses Tab until the control with that name has the focus.
func (v view) tabTo(name string) {
	v.t.Helper()
	v.point(name)
	for range 40 {
		if v.eval(control(name) + ".contains(document.activeElement)").Bool() {
			return
		}
		v.press("Tab")
	}
	v.t.Fatalf("the Tab key does not reach %s", name)
}

// look is how a view is shown.
type look struct {
	scheme string
	width  int
}

func (l look) calls(height int) []rig.Call {
	return []rig.Call{
		call("Emulation.setEmulatedMedia", "features", []any{map[string]string{"name": "prefers-color-scheme", "value": l.scheme}}),
		call("Emulation.setDeviceMetricsOverride", "width", l.width, "height", height, "deviceScaleFactor", 1, "mobile", false),
	}
}

func (v view) picture(l look, height int) []byte {
	v.t.Helper()
	shot := v.send(append(l.calls(height), evaluate("scrollTo(0, 0)"), call("Page.captureScreenshot"))...)
	picture, err := base64.StdEncoding.DecodeString(shot.Get("data").Str)
	require.NoError(v.t, err)
	return picture
}

const findFaults = `axe.run({preload: false, resultTypes: ['violations'], %s}).then(({violations}) => [
	...violations.flatMap(({id, nodes}) => nodes.map((node) => id + ': ' + node.html + ' ' + node.failureSummary)),
	...(document.documentElement.scrollWidth > innerWidth ? ['it scrolls sideways'] : []),
])`

// audit has axe-core judge the present state in light and dark, one of them 320 pixels wide. With UI_PICTURES
// naming a folder, it leaves a picture of each there.
func (v view) audit(state string) {
	v.t.Helper()
	if !v.eval("'axe' in window").Bool() {
		axe, err := os.ReadFile(filepath.Join(rig.Root(), "node_modules/axe-core/axe.min.js"))
		require.NoError(v.t, err)
		v.eval(string(axe) + ";0")
	}
	looks := []look{{"light", 320}, {"dark", 360}}
	if strings.HasPrefix(v.URL, "http") {
		looks = []look{{"light", 1200}, {"dark", 320}}
	}
	// The second look has the same markup, so it is judged by colours and sizes alone.
	rules := []string{"rules: {'target-size': {enabled: true}}", "runOnly: ['color-contrast', 'target-size']"}
	for i, l := range looks {
		faults := v.send(append(l.calls(800), evaluate(fmt.Sprintf(findFaults, rules[i])))...).Get("result.value")
		assert.JSONEq(v.t, "[]", faults.Raw, "%s, %v", state, l)
	}
	if folder := os.Getenv("UI_PICTURES"); folder != "" {
		for _, l := range append(looks, look{"dark", looks[0].width}, look{"light", looks[1].width}) {
			height := v.send(append(l.calls(300), evaluate("document.documentElement.scrollHeight"))...).Get("result.value").Int()
			name := fmt.Sprintf("%s-%s-%d.png", state, l.scheme, l.width)
			require.NoError(v.t, os.WriteFile(filepath.Join(folder, name), v.picture(l, int(height)), 0o600))
		}
	}
}
