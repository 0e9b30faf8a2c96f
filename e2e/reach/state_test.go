package reach

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func TestARowThatIsReusedIsNotActedOn(t *testing.T) {
	// The rows take their new texts as the pointer arrives, which is after the target was checked.
	table := func(control, before, after string) string {
		return `<table id="t"></table><script>
			for (const text of ` + before + `) $('t').insertRow().innerHTML = '<td>' + text + '<td>Open<td>` + control + `'
			$('t').onclick = (e) => report(e.target.closest('tr').cells[0].textContent)
			addEventListener('mousemove', () => ` + after + `.forEach((text, i) => $('t').rows[i].cells[0].textContent = text), {once: true})</script>`
	}
	const view = `<button>View</button>`
	runCases(t, map[string]pageCase{
		"known by a number": {page: table(view, `[1001, 1002]`, `[1000, 1001]`), steps: steps{within(click("View"), "1001")}, reports: says("1001")},
		"with a tick box": {
			page:  table(`<input type="checkbox" aria-label="Pick">`, `['Ann', 'Bob']`, `['Eve', 'Ann']`),
			steps: steps{within(rig.Tick("Pick"), "Ann")}, reports: says("Ann"),
		},
		"when its record has gone": {page: table(view, `['Ann', 'Bob']`, `['Eve']`), steps: steps{within(click("View"), "Ann")}, stops: schemas.TargetNotFound},
	})
}

func TestAClickThatLeavesAField(t *testing.T) {
	clicked := func(onblur, button string) pageCase {
		return pageCase{
			page: `<input aria-label="Name" onblur="` + onblur + `"><p id="p"></p>
				<script>const draw = () => { $('p').innerHTML = '<button id="b" ` + button + `>Next</button>' }; draw()</script>`,
			steps: steps{fill("Name", "Ada"), click("Next")}, reports: says("1"),
		}
	}
	runCases(t, map[string]pageCase{
		"that redraws the target":       clicked(`draw()`, `onclick="report(1)"`),
		"that disables it for a moment": clicked(`$('b').disabled = true; setTimeout(() => $('b').disabled = false, 100)`, `onclick="report(1)"`),
		"when the press itself redraws": clicked(``, `onmousedown="report(1); draw()"`),
	})
}

func TestATickIsReadBack(t *testing.T) {
	untick := rig.Tick("All")
	untick.Checked = new(false)
	runCases(t, map[string]pageCase{
		"from partly ticked to clear": {
			page: `<table><tr><th><input type="checkbox" id="a" aria-label="All" onchange="$('n').textContent = this.checked ? '5 picked' : 'None'; report(this.checked)">
				<th id="n">2 picked</table><script>$('a').indeterminate = true</script>`,
			steps: steps{untick}, reports: says("true", "false"),
		},
		"from partly ticked to ticked": {
			page:  `<div role="checkbox" aria-checked="mixed" onclick="report(this.ariaChecked = this.ariaChecked == 'false')">All</div>`,
			steps: steps{rig.Tick("All")}, reports: says("false", "true"),
		},
		"when it comes late": {
			page:  `<button role="switch" aria-checked="false" onclick="report(1); setTimeout(() => this.ariaChecked = true, 600)">All</button>`,
			steps: steps{rig.Tick("All")}, reports: says("1"),
		},
		"but not on a page that it leaves": {page: `<a role="checkbox" aria-checked="false" href="/delay?ms=100">All</a>`, steps: steps{rig.Tick("All")}},
		"in a row that is redrawn with an error": {
			page: `<ul id="l"></ul><script>const draw = (error) => { $('l').innerHTML = '<li>Milk <input type="checkbox" aria-label="Done">' + error }
				$('l').onchange = () => draw('Not allowed'); draw('')</script>`,
			steps: steps{rig.Tick("Done")}, stops: schemas.ValueRejected,
		},
	})
}

func TestAnOptionIsTheRightOne(t *testing.T) {
	const plans = `<option>Free<option>Pro<option>Team</select>`
	runCases(t, map[string]pageCase{
		"not one that a redrawn select puts back": {
			page:  `<p id="p"></p><script>($('p').onchange = () => { $('p').innerHTML = '<select aria-label="Plan">` + plans + `' })()</script>`,
			steps: steps{pick("Plan", "Pro")}, stops: schemas.ValueRejected,
		},
		"not another that the page picks": {
			page: `<select aria-label="Plan" onchange="this.value = 'Team'">` + plans, steps: steps{pick("Plan", "Pro")}, stops: schemas.ValueRejected,
		},
		"of a group of radio buttons": {
			page:  `<div role="radiogroup" aria-label="Size" onchange="report(event.target.value)"><label><input type="radio" value="s">Small</label><label><input type="radio" value="l">Large</label></div>`,
			steps: steps{pick("Size", "Large")}, reports: says("l"),
		},
		"of a list that is open for another control": {
			page: `<div role="combobox" aria-label="From" aria-controls="l" onclick="end = 'from'; $('l').hidden = false">A</div>
				<div role="combobox" aria-label="To" aria-controls="l" aria-expanded="false" onclick="end = 'to'">B</div>
				<div id="l" role="listbox" hidden><div role="option" onclick="report(end)">Bern</div></div>`,
			steps: steps{click("From"), pick("To", "Bern")}, reports: says("to"),
		},
		"not one that only looks like it": {
			page: `<select aria-label="Size" onchange="report(this.value)"><option><option>10.5<option>No results for 10<option>Not 10<option>Create “10”<option>EU 10
				<option>C#<option>C++ 20</select>`,
			steps: steps{pick("Size", "10"), pick("Size", "C++")}, reports: says("EU 10", "C++ 20"),
		},
		"when it comes late": {
			page: `<button onclick="setTimeout(() => $('c').add(new Option('Bern')), 600)">Load</button>
				<select id="c" aria-label="City" onchange="report(this.value)"><option></select>`,
			steps: steps{click("Load"), pick("City", "Bern")}, reports: says("Bern"),
		},
		"when only typing shows the exact label": {
			page: `<input role="combobox" aria-label="City" aria-controls="l" oninput="draw(this.value)" onclick="draw('')"><ul id="l" role="listbox"></ul>
				<script>const draw = (text) => { $('l').innerHTML = ['New York', 'Oslo', 'York'].filter((it) => it.includes(text)).slice(0, 2)
					.map((it) => '<li role="option" onclick="report(this.textContent)">' + it).join('') }</script>`,
			steps: steps{pick("City", "York")}, reports: says("York"),
		},
		"when only scrolling does": {
			page: `<div role="combobox" aria-label="City" aria-controls="l" onclick="$('l').hidden = false; draw()">Pick</div>
				<div id="l" role="listbox" hidden style="height:100px;overflow:auto;position:relative" onscroll="draw()"></div>
				<script>const all = Array.from({length: 25}, (_, i) => ({1: 'New York', 12: 'Old Town', 20: 'York'})[i] ?? 'C' + i)
				const draw = (first = Math.floor($('l').scrollTop / 20)) => { $('l').innerHTML = '<div style="height:500px"></div>' + all.slice(first, first + 6).map((it, i) =>
					'<div role="option" style="position:absolute;top:' + (first + i) * 20 + 'px" onclick="report(this.textContent); l.hidden = true">' + it + '</div>').join('') }</script>`,
			steps: steps{pick("City", "York"), pick("City", "Town")}, reports: says("York", "Old Town"),
		},
	})
}

func TestWhatThePageRefusesIsNotDone(t *testing.T) {
	const form = `<form onsubmit="event.preventDefault(); report('sent'); $('n').value = ''; $('n').focus()"><input id="n" aria-label="Name" required><button>Next</button></form>`
	runCases(t, map[string]pageCase{
		"a form with an error": {page: form, steps: steps{click("Next")}, stops: schemas.ValueRejected, says: `textbox "Name" has the error`},
		"but not once it is mended and emptied": {
			page: form, steps: steps{click("Next"), fill("Name", "Ada"), click("Next")}, reports: says("sent"),
		},
		"a field in a row that is redrawn with an error": {
			page: `<ul id="l"></ul><script>const draw = (error) => { $('l').innerHTML = '<li>Pears <input aria-label="Count" value="1">' + error }
				$('l').oninput = () => draw('Too many'); draw('')</script>`,
			steps: steps{fill("Count", "9")}, stops: schemas.ValueRejected,
		},
	})
}

func TestControlsThatAreHardToGetAt(t *testing.T) {
	runCases(t, map[string]pageCase{
		"the areas of an image map": {
			page: `<div style="height:1500px"></div><img usemap="#m" width="900" height="2500" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
				<map name="m" onclick="report(event.target.shape)"><area shape="circle" coords="50,50,20" href="#a" alt="Lobby" onclick="$('s').alt = 'Store'">
				<area shape="poly" coords="100,700,200,700,100,760" title="Kitchen" onclick=""><area id="s" shape="rect" coords="300,2400,340,2440" href="#c"></map>`,
			steps: steps{click("Lobby"), click("Kitchen"), click("Store")}, reports: says("circle", "poly", "rect"),
		},
		"a row's button that shows under the pointer": {
			page: `<style>tr button { opacity: 0 } tr:hover button { opacity: 1 }</style>
				<table><tr><td>Ann<td><button onclick="report('Ann')">Edit</button><tr><td>Bob<td><button onclick="report('Bob')">Edit</button></table>`,
			steps: steps{within(click("Edit"), "Bob"), within(click("Edit"), "Ann")}, reports: says("Bob", "Ann"),
		},
		"a card with an icon in its middle": {
			page: `<div style="cursor:pointer;width:300px;height:40px;position:relative" onclick="report('card')">Kettle
				<span title="Star" style="position:absolute;inset:0 130px;background:red" onclick="report('star')"></span></div>`,
			steps: steps{click("Kettle")}, reports: says("card"),
		},
		"between a header and a tall banner": {
			page: `<header style="position:sticky;top:0;height:20vh;background:#eee">Shop</header><p style="margin:1500px 0"><button onclick="report(1)">Next</button></p>
				<div style="position:fixed;inset:45vh 0 0;background:#ccc">We use cookies</div>`,
			steps: steps{click("Next")}, reports: says("1"),
		},
		"behind a dialog that fades out slowly": {
			page: `<button onclick="report('page')">Save</button><div id="m" style="position:fixed;inset:0;background:#0008;transition:opacity .9s" ontransitionend="this.remove()">
				<button style="margin:99px" onclick="report('dialog'); $('m').style.opacity = 0">Save</button></div>`,
			steps: steps{click("Save"), click("Save")}, reports: says("dialog", "page"),
		},
		"in a component that is disabled for a while": {
			page: `<x-b id="h" aria-disabled="true"></x-b><button onclick="setTimeout(() => $('h').ariaDisabled = null, 600)">Load</button>
				<script>$('h').attachShadow({mode: 'open'}).innerHTML = '<button onclick="report(h.ariaDisabled)">Next</button>'</script>`,
			steps: steps{click("Load"), click("Next")}, reports: says("null"),
		},
		"a tick box by its row and column": {
			page: `<table onchange="report(event.target.id)"><tr><th><th>Read<th>Write
				<tr><th>Posts<td><input type="checkbox"><td><input type="checkbox" id="a"><tr><th>Files<td><input type="checkbox" id="b"><td><input type="checkbox"></table>`,
			steps: steps{within(rig.Tick("Write"), "Posts"), within(rig.Tick("Read"), "Files")}, reports: says("a", "b"),
		},
		"a dialog over one that comes later in the page": {
			page: `<dialog id="b"><button onclick="report('top'); $('b').close()">Close</button></dialog>
				<dialog id="a"><button onclick="$('b').showModal()">More</button><button onclick="report('under')">Close</button></dialog><script>$('a').showModal()</script>`,
			steps: steps{click("More"), click("Close"), click("Close")}, reports: says("top", "under"),
		},
	})
}

func TestAConfirmationOutlastsATickerButNotItsPrice(t *testing.T) {
	const (
		order  = `<button type="button" onclick="report('ordered')">Place order</button></form>`
		script = `<script>let n = 0; setInterval(() => { $('live').textContent = '$' + ++n + '.00'; fetch('/tick') }, 50)</script>`
	)
	confirmLate := func(page string) (*rig.Site, *schemas.Summary) {
		site := rig.Page(t, page+order+script)
		var ticks atomic.Int64
		site.Mux.HandleFunc("/tick", func(http.ResponseWriter, *http.Request) { ticks.Add(1) })
		asked := run(t, site.URL, click("Place order"))
		seen := ticks.Load()
		require.Eventually(t, func() bool { return ticks.Load() > seen+2 }, 10*time.Second, 5*time.Millisecond)
		return site, jev.Approve(t, asked)
	}
	site, summary := confirmLate(`<header>Gold <b id="live">$0.00</b></header><form><p>Total $20.00</p>`)
	rig.Completed(t, summary)
	site.Expect(t, "ordered")

	site, summary = confirmLate(`<form><p>Gold <b id="live">$0.00</b></p>`)
	rig.Stopped(t, summary, schemas.NeedsConfirmation)
	require.Empty(t, site.Reports())
}
