package reach

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

// The history's context comes from the observation in the action's own reply, with no later one to help.
func TestAnActionsReplyShowsItsEffect(t *testing.T) {
	for name, cause := range map[string]string{
		"a fetch":             `fetch('/delay?ms=200').then((r) => r.text()).then(show)`,
		"a request":           `const r = new XMLHttpRequest(); r.open('GET', '/delay?ms=200'); r.onload = show; r.send()`,
		"a debounced fetch":   `setTimeout(() => fetch('/delay?ms=50').then(() => setTimeout(show, 30)), 300)`,
		"animation frames":    `requestAnimationFrame(() => requestAnimationFrame(show))`,
		"a scheduler":         `const {port1, port2} = new MessageChannel(); let n = 0; port1.onmessage = () => ++n < 5 ? port2.postMessage(0) : show(); port2.postMessage(0)`,
		"a step back":         `history.pushState(0, '', '#on'); onpopstate = show; history.back()`,
		"a posted task":       `scheduler.postTask(show)`,
		"a fade":              `show(); $('o').animate({opacity: [0, 0, 1]}, 300)`,
		"a script that loads": `document.head.append(Object.assign(document.createElement('script'), {src: '/delay?ms=200', onload: show}))`,
		"a module":            `import('/delay?ms=200').catch(show)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := rig.Page(t, `<button onclick="`+cause+`">Open</button><p id="o"></p><script>const show = () => { $('o').textContent = 'Arrived' }</script>`)
			summary := run(t, site.URL, click("Open"))
			rig.Completed(t, summary)
			require.Contains(t, summary.History[0].Context, "Arrived")
		})
	}
}

func TestAScriptThatAFieldLoadsIsWaitedFor(t *testing.T) {
	site := rig.Page(t, `<select aria-label="Size"><option>S<option>L</select><input aria-label="Name"><p id="o"></p>
		<script>let n = 0; oninput = () => document.head.append(Object.assign(document.createElement('script'),
			{src: '/delay?ms=100&n=' + ++n, onload: () => { $('o').textContent = 'Arrived ' + n }}))</script>`)
	summary := run(t, site.URL, pick("Size", "L"), pick("Size", "S"), fill("Name", "A"))
	rig.Completed(t, summary)
	for i, entry := range summary.History {
		require.Contains(t, entry.Context, fmt.Sprint("Arrived ", i+1))
	}
}

// Each page tells when it has been waited for as long as a request may be.
func TestWhatWasAlreadyGoingIsNotWaitedFor(t *testing.T) {
	for name, script := range map[string]string{
		"a clock":           `setInterval(tick, 10)`,
		"a chain of timers": `(async () => { for (;;) { await new Promise((r) => setTimeout(r, 20)); tick() } })()`,
		"an animation loop": `(function draw() { tick(); requestAnimationFrame(draw) })()`,
		"a long poll":       `(async () => { for (;;) await (await fetch('/delay?ms=60000')).text() })()`,
		"a short poll":      `setInterval(() => fetch('/delay?ms=300').then(tick), 100)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := rig.Page(t, `<p id="t"></p><button onclick="$('o').textContent = 'Opened'; setTimeout(() => $('o').append(' long ago'), 2800)">Open</button><p id="o"></p>
				<script>const tick = () => { $('t').textContent = Date.now() }; `+script+`</script>`)
			summary := run(t, site.URL, click("Open"))
			rig.Completed(t, summary)
			require.Contains(t, summary.History[0].Context, "Opened")
			require.NotContains(t, summary.History[0].Context, "long ago")
		})
	}
}

func TestAnActionWithNoEffectSaysSo(t *testing.T) {
	site := rig.Page(t, `<button>Dead</button><button onclick="fetch('/delay')">Live</button>`)
	summary := run(t, site.URL, click("Live"), click("Dead"))
	require.False(t, summary.History[0].NoEffect)
	require.True(t, summary.History[1].NoEffect)
}

func TestAnAddressThatDoesNotLoad(t *testing.T) {
	site := rig.Page(t, `<a href="/broken">On</a>`)
	site.Mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	summary := run(t, site.URL, click("On"))
	rig.Stopped(t, summary, schemas.PageError)
	require.Contains(t, summary.Message, "did not load")
	require.Equal(t, schemas.Executed, summary.History[0].Outcome)
}

func TestTheProbeLeavesThePageAsItIs(t *testing.T) {
	runCases(t, map[string]pageCase{
		"with built-ins of its own": {
			page: `<button id="b">Open</button><script>const Native = Promise;
				window.Promise = class { static resolve() { return new this() } }; window.Node = window.Request = window.UIEvent = window.queueMicrotask = {};
				$('b').addEventListener('click', () => setTimeout(async (word) => report(word + await (await fetch('/delay')).text()), 0, 'fetched'))</script>`,
			steps: steps{click("Open")}, reports: says("fetched"),
		},
		"with its errors": {
			page: `<button onclick="fetch('/delay', {signal: AbortSignal.abort()}); setTimeout(() => { throw new RangeError() }, 50)">Open</button>
				<script>onunhandledrejection = (e) => report(e.reason.name); onerror = (...all) => report(all[4].name)</script>`,
			steps: steps{click("Open")}, reports: says("AbortError", "RangeError"),
		},
	})
}
