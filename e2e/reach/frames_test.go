package reach

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

const voucher = `<label>Voucher <input id="v"></label><button onclick="report($('v').value)">Use</button>`

func TestFrames(t *testing.T) {
	used := func(page string) pageCase {
		return pageCase{
			page: page, steps: steps{fill("Voucher", "SPRING"), click("Use")}, reports: says("SPRING"),
			more: pages{
				"/f":    voucher,
				"/tall": `<div style="height:2500px"></div>` + voucher,
				"/back": `<iframe src="{{self}}/f" style="margin:30px;border:7px solid"></iframe>`,
				"/same": `<iframe src="/f" style="margin:30px;padding:9px"></iframe>`,
			},
		}
	}
	const big = ` width="600" height="400" style="margin:50px"></iframe>`
	runCases(t, map[string]pageCase{
		"of the same site":               used(`<iframe src="/f"` + big),
		"cross-site and scaled":          used(`<iframe src="{{other}}/f" style="margin:150px;transform:scale(1.5)"></iframe>`),
		"cross-site and far below":       used(`<div style="height:4000px"></div><iframe src="{{other}}/f"></iframe>`),
		"cross-site and scrolled inside": used(`<div style="height:2000px"></div><iframe src="{{other}}/tall"></iframe>`),
		"taller than the window":         used(`<iframe src="{{other}}/tall" width="500" height="2700"></iframe>`),
		"back in the first site":         used(`<iframe src="{{other}}/back"` + big),
		"same-site in cross-site":        used(`<iframe src="{{other}}/same"` + big),
		"after a hidden twin":            used(`<iframe src="{{other}}/f" hidden></iframe><iframe src="{{other}}/f"></iframe>`),
		"in a closed shadow root":        used(`<div id="h"></div><script>$('h').attachShadow({mode: 'closed'}).innerHTML = '<iframe src="{{other}}/f"></iframe>'</script>`),
		"sandboxed":                      used(`<iframe sandbox="allow-scripts" srcdoc="<input aria-label=Voucher id=v><button onclick=parent.postMessage(v.value,'*')>Use</button>"></iframe><script>onmessage = (e) => report(e.data)</script>`),
		"written by its parent": {
			page: `<iframe id="f"></iframe><script>const d = $('f').contentDocument; d.open(); d.write('<body contenteditable aria-label="Body">old'); d.close()</script>
				<button onclick="report(d.body.textContent)">Next</button>`,
			steps: steps{fill("Body", "new"), click("Next")}, reports: says("new"),
		},
		"that a click adds, and that navigates": {
			page:  `<button onclick="document.body.insertAdjacentHTML('beforeend', '<iframe src={{other}}/a></iframe>')">Start</button>`,
			more:  pages{"/a": `<a href="/f">On</a>`, "/f": voucher},
			steps: steps{click("Start"), click("On"), fill("Voucher", "X"), click("Use")}, reports: says("X"),
		},
		"that shows another page each time": {
			page:  `<iframe id="f" src="{{other}}/a?1"></iframe><button onclick="$('f').src += 1">Next</button>`,
			more:  pages{"/a": `<button onclick="report(location.search)">Use</button>`},
			steps: steps{click("Use"), click("Next"), click("Use"), click("Next"), click("Use")}, reports: says("?1", "?11", "?111"),
		},
		"that its own button removes": {
			page:  `<iframe id="f" src="{{other}}/a"></iframe><script>onmessage = () => { $('f').remove(); document.body.append('Thanks') }</script>`,
			more:  pages{"/a": `<button onclick="parent.postMessage(1, '*')">Close</button>`},
			steps: steps{click("Close")}, checks: rig.Shows("Thanks"),
		},
		"under an overlay": {
			page: `<iframe src="{{other}}/f"></iframe><div style="position:fixed;inset:0" onclick="report('overlay')">We use cookies</div>`,
			more: pages{"/f": voucher}, steps: steps{click("Use")}, stops: schemas.TargetCovered, says: "We use cookies",
		},
	})
}

func TestNavigation(t *testing.T) {
	back := schemas.Step{Op: schemas.OpBack}
	second := pages{"/b": `<button onclick="report('b')">Second</button>`}
	const first = `<button onclick="report('a')">First</button>`
	runCases(t, map[string]pageCase{
		"back and reload": {
			page: first + `<a href="/b">On</a>`, more: second,
			steps: steps{click("On"), {Op: schemas.OpReload}, click("Second"), back, click("First")}, reports: says("b", "a"),
		},
		"back within a page": {
			page:  `<button onclick="history.pushState(0, '', '/x')">On</button><script>onpopstate = () => report(location.pathname)</script>`,
			steps: steps{click("On"), back}, reports: says("/"),
		},
		"no way back from the first page": {page: first, steps: steps{back}, stops: schemas.PageError, says: "no earlier page"},
		"a router that takes it over": {
			page:  `<a href="/b">On</a><script>navigation.onnavigate = (e) => e.intercept({handler: async () => { await fetch('/delay?ms=30'); document.body.append('Routed') }})</script>`,
			steps: steps{click("On")}, checks: rig.Shows("Routed"),
		},
		"redirects by script": {
			page: `<button onclick="setTimeout(() => location = '/r', 30)">On</button>`, more: pages{"/r": `<script>location.replace('/b')</script>`, "/b": second["/b"]},
			steps: steps{click("On"), click("Second")}, reports: says("b"),
		},
		"a new tab, and back from it": {
			page: first + `<a href="/b" target="_blank">On</a>`, more: second,
			steps: steps{click("On"), click("Second"), back, click("First")}, reports: says("b", "a"),
		},
		"a popup that its opener writes": {
			page:  `<button onclick="const w = window.open('', 'p', 'width=300,height=200'); w.document.write('<button onclick=opener.postMessage(1);window.close()>Pick</button>'); w.document.close()">On</button><script>onmessage = (e) => report(e.data)</script>` + first,
			steps: steps{click("On"), click("Pick"), click("First")}, reports: says("1", "a"),
		},
		"an opener that fetches once its popup has answered": {
			page: `<button onclick="window.open('/p', 'p', 'width=300,height=200')">On</button><button id="go" onclick="report(go.value)" value="early">Go</button>
				<script>onmessage = () => fetch('/delay?ms=200').then(() => go.value = 'settled')</script>`,
			more:  pages{"/p": `<button onclick="opener.postMessage(1); window.close()">Pick</button>`},
			steps: steps{click("On"), click("Pick"), click("Go")}, reports: says("settled"),
		},
		"a popup outside the scope": {
			page: `<a href="{{other}}/b" target="_blank">On</a>`, more: second, steps: steps{click("On"), click("Second")}, stops: schemas.OriginBlocked,
		},
		"alerts in a row, and one on loading": {
			page: `<script>alert('Hello')</script><button onclick="alert(1); alert(2); report('after')">On</button>`, steps: steps{click("On")}, reports: says("after"),
		},
		"a page that asks to print": {page: `<button onclick="print(); report('after')">On</button>`, steps: steps{click("On")}, reports: says("after")},
		"an alert in a cross-site frame": {
			page: `<iframe src="{{other}}/f"></iframe>`, more: pages{"/f": `<button onclick="alert(1); report('after')">On</button>`}, steps: steps{click("On")}, reports: says("after"),
		},
	})
}

func TestUpload(t *testing.T) {
	const tell = `<script>const tell = ([file]) => file.text().then((text) => report(file.name + ':' + text))</script>`
	sent := func(page string) pageCase {
		return pageCase{page: tell + page, more: pages{"/f": tell + detached}, steps: steps{upload("Attach")}, reports: says("notes ü.txt:hello")}
	}
	runCases(t, map[string]pageCase{
		"to an input":                sent(`<label>Attach <input type="file" onchange="tell(this.files)"></label>`),
		"to an input in no document": sent(detached),
		"in a cross-site frame":      sent(`<iframe src="{{other}}/f"></iframe>`),
		"to a drop zone":             sent(`<div ondragover="event.preventDefault()" ondrop="event.preventDefault(); tell(event.dataTransfer.files)">Attach</div>`),
		"to nothing that takes one":  {page: `<button>Attach</button>`, steps: steps{upload("Attach")}, stops: schemas.PageError, says: "neither asks for a file"},
	})
}

const detached = `<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { tell(this.files) }}).click()">Attach</button>`

func TestDownloadsAreReportedWithTheirPaths(t *testing.T) {
	for name, page := range map[string]string{
		"a link":                       `<a href="/file">Export</a>`,
		"a form, by way of a redirect": `<form method="post" action="/moved"><button>Export</button></form>`,
		"a new tab":                    `<a href="/file" target="_blank">Export</a>`,
		"a made file":                  `<button onclick="fetch('/file').then((r) => r.blob()).then((b) => Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(b), download: 'a.csv'}).click())">Export</button>`,
		"a hidden frame":               `<button onclick="$('f').src = '/file'">Export</button><iframe id="f" hidden></iframe>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := rig.Page(t, page)
			site.Mux.Handle("/moved", http.RedirectHandler("/file", http.StatusSeeOther))
			site.Mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Disposition", `attachment; filename="orders.csv"`)
				_, _ = w.Write([]byte(name))
			})
			summary := run(t, site.URL, click("Export"))
			rig.Completed(t, summary)
			require.Len(t, summary.Downloads, 1)
			content, err := os.ReadFile(summary.Downloads[0].Path)
			require.NoError(t, err)
			require.Equal(t, name, string(content))
		})
	}
}

func TestDialogsWaitForAnAnswer(t *testing.T) {
	site := rig.Serve(t, pages{
		"/":  `<button onclick="report(confirm('Sure?'))">Tidy</button><button onclick="report(prompt('Name?'))">Rename</button><a href="/b">On</a><script>onbeforeunload = (e) => e.preventDefault()</script>`,
		"/b": `<script>report('left')</script>`,
	})
	summary := jev.Approve(t, run(t, site.URL, click("Tidy"), click("Rename"), click("On")))
	rig.Stopped(t, summary, schemas.NeedsConfirmation)
	summary, err := jev.Confirm(t.Context(), schemas.ConfirmRequest{TaskRequest: rig.Waiting(summary.ID), Token: summary.Pending.Token, PromptText: "Ada"})
	require.NoError(t, err)
	site.Expect(t, "true", "Ada")
	rig.Completed(t, jev.Approve(t, summary))
	site.Expect(t, "true", "Ada", "left")
}

func TestLeavingUnsavedWorkAsks(t *testing.T) {
	for _, op := range []schemas.Op{schemas.OpReload, schemas.OpBack, schemas.OpNavigate} {
		t.Run(string(op), func(t *testing.T) {
			t.Parallel()
			site := rig.Serve(t, pages{
				"/":  `<a href="/b">On</a><script>onpageshow = () => report('shown')</script>`,
				"/b": `<input aria-label="Draft"><script>onpageshow = () => report('shown'); onbeforeunload = (e) => e.preventDefault()</script>`,
			})
			leave := schemas.Step{Op: op}
			if op == schemas.OpNavigate {
				leave.URL = site.URL
			}
			summary := run(t, site.URL, click("On"), fill("Draft", "half"), leave, leave)
			rig.Stopped(t, summary, schemas.NeedsConfirmation)
			summary, err := jev.Confirm(t.Context(), schemas.ConfirmRequest{TaskRequest: rig.Waiting(summary.ID), Token: summary.Pending.Token, Decline: true})
			require.NoError(t, err)
			site.Expect(t, "shown", "shown")
			rig.Completed(t, jev.Approve(t, jev.Patch(t, summary.ID, schemas.Spec{Steps: steps{leave}})))
			site.Expect(t, "shown", "shown", "shown")
		})
	}
}
