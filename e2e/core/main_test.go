// Package core tests the spine in real Chromium: tasks, sessions, MCP and the command line.
package core

import (
	"testing"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func TestMain(m *testing.M) {
	rig.UnderRaceDetector()
	rig.Main(m)
}

type args = map[string]any

// counter reports each click, and has a button that appears only when the test lets the page have it.
const counter = `<button onclick="report('one')">One</button><button onclick="report('two')">Two</button><p id="o"></p>
<script>const poll = setInterval(async () => { if ((await fetch('/ready')).ok) { clearInterval(poll);
	$('o').innerHTML = '<button onclick="report(&quot;late&quot;)">Late</button>'; } }, 100)</script>`

const shop = `<form action="/results"><label>Query <input name="q"></label><button>Search</button></form>`

func shopSite(t *testing.T) *rig.Site {
	return rig.Serve(t, map[string]string{
		"/":        shop,
		"/results": `<main><h1>Results</h1><ul><li>Red shoe 59.00<li>Red boot 89.00</ul></main><script>report(location.search)</script>`,
	})
}

func clicks(names ...string) []schemas.Step {
	var steps []schemas.Step
	for _, name := range names {
		steps = append(steps, rig.Click(name))
	}
	return steps
}

func isolated(url string, steps []schemas.Step) args {
	return args{"url": url, "browser": "isolated", "headless": true, "steps": steps}
}
