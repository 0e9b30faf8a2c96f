package reach

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
)

func TestInputThatIsEasilyLost(t *testing.T) {
	runCases(t, map[string]pageCase{
		"a button that is all of its tab": {
			page:  `<div role="tab" style="width:400px" onclick="report(event.target.localName)"><button>Continue</button></div>`,
			steps: steps{click("Continue")}, reports: says("button"),
		},
		"a list that makes room past an item's middle": {
			page: `<div id="a" style="height:40px">First</div><div style="height:40px;cursor:grab" onpointerdown="held = true">Second</div>
				<script>let held, past; onpointermove = (e) => { const box = $('a').getBoundingClientRect(); past ||= held && e.y < box.y + 19 };
				onpointerup = () => report(past)</script>`,
			steps: steps{drag("Second", "First")}, reports: says("true"),
		},
	})
}

func TestAnAnimationOnAnIntervalIsWaitedFor(t *testing.T) {
	site := rig.Page(t, `<button id="b">Open</button><p id="o"></p><script>$('b').onclick = () => { let ticks = 0;
		const timer = setInterval(() => { if (++ticks === 15) { clearInterval(timer); $('o').textContent = 'Arrived' } }, 13) }</script>`)
	require.Contains(t, run(t, site.URL, click("Open")).History[0].Context, "Arrived")
}

func TestEachKeyWithNoTargetIsWaitedFor(t *testing.T) {
	site := rig.Page(t, `<button>Start</button><p id="o"></p><script>let keys = 0; onkeydown = () => setTimeout(() => $('o').textContent = 'Key ' + ++keys, 30)</script>`)
	summary := run(t, site.URL, append(steps{click("Start")}, slices.Repeat(steps{press("j")}, 30)...)...)
	require.Len(t, summary.History, 31)
	for i, entry := range summary.History[1:] {
		require.Contains(t, entry.Context, fmt.Sprintf(`new "Key %d"`, i+1))
	}
}

func TestAnIconThatShrinksWhileItsHoverPictureLoadsGetsItsClick(t *testing.T) {
	site := rig.Page(t, `<style>span { height: 14px; content: url(/plain.svg) } span:hover { content: url(/lit.svg) }</style>
		<p onclick="report(event.target.localName)"><span role="button" aria-label="Star"></span></p>`)
	for _, path := range []string{"/plain.svg", "/lit.svg"} {
		site.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "image/svg+xml")
			fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg" width="14" height="14"/>`)
		})
	}
	rig.Completed(t, run(t, site.URL, click("Star")))
	site.Expect(t, "span")
}
