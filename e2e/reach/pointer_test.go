package reach

import (
	"testing"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

const openButton = `<button onclick="report(event.isTrusted)">Open</button>`

func TestClicksLand(t *testing.T) {
	open := func(page string) pageCase {
		return pageCase{page: page, steps: steps{click("Open")}, reports: says("true")}
	}
	runCases(t, map[string]pageCase{
		"under CSS zoom":    open(`<div style="zoom:2.5;margin:90px">` + openButton + `</div>`),
		"under a transform": open(`<div style="transform:rotate(40deg) scale(.7) translate(300px,-90px);width:300px">` + openButton + `</div>`),
		"on a wrapped line": open(`<p style="width:20ch;font:16px/3 monospace">aaaaaaaaaaaaaaaaa <a href="#" aria-label="Open" onclick="report(event.isTrusted)">bb cc</a> ddddddddddddddd`),
		"between a sticky header and footer": open(`<div style="position:fixed;top:0;left:0;right:0;height:55vh;background:#ccc">Top</div>
			<div style="height:3000px"></div>` + openButton + `<div style="height:3000px"></div>`),
		"far to the side":       open(`<div style="overflow:auto;width:300px"><div style="padding-left:4000px">` + openButton + `</div></div>`),
		"with smooth scrolling": open(`<style>html{scroll-behavior:smooth}</style><div style="height:5000px"></div>` + openButton),
		"on the free half":      open(`<div style="position:relative">` + openButton + `<div style="position:absolute;inset:0 auto 0 0;width:32px;background:red"></div></div>`),
		"in a closed root's slot": open(`<x-a id="h"><b>Open</b></x-a><script>const root = $('h').attachShadow({mode: 'closed'});
			root.innerHTML = '<button><slot></slot></button>'; root.firstChild.onclick = (e) => report(e.isTrusted)</script>`),
		"on a listener in a closed root": open(`<x-a id="h"></x-a><script>const root = $('h').attachShadow({mode: 'closed'});
			root.innerHTML = '<div>Open</div>'; root.firstChild.addEventListener('click', (e) => report(e.isTrusted))</script>`),
		"while a script moves it": open(`<div id="m" style="position:absolute">` + openButton + `</div><script>let x = 0;
			(function move() { $('m').style.left = (x += 25) + 'px'; if (x < 700) requestAnimationFrame(move) })()</script>`),
		"behind a page that swallows pointer events": open(openButton + `<script>for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup'])
			addEventListener(type, (e) => e.stopImmediatePropagation(), true)</script>`),
		"when a tooltip takes its title": open(`<button title="Open" style="width:30px;height:30px" onmouseover="this.title = ''" onclick="report(event.isTrusted)"></button>`),
		"never on a button that changes its words under the pointer": {
			page: `<button onmouseover="this.textContent = 'Erase'" onclick="report('erased')">Open</button>`, steps: steps{click("Open")}, stops: schemas.TargetNotFound,
		},
		"never under a cover, whose hidden words stay unsaid": {
			page:  openButton + `<div style="position:fixed;inset:0;background:#ccc"><p style="opacity:0">Unseen</p><p>Welcome</p></div>`,
			steps: steps{click("Open")}, stops: schemas.TargetCovered, says: `covered by "Welcome"`,
		},
		"through words that take no pointer": open(`<div id="d" style="padding:9px"><p style="pointer-events:none">Open</p><p>More</p></div>
			<script>onclick = (e) => report(e.target.id == 'd')</script>`),
		"after a drawer slides in": {
			page: `<button onclick="$('d').style.left = 0">Menu</button>
				<div id="d" style="position:fixed;top:60px;left:-400px;width:300px;transition:left .3s">` + openButton + `</div>`,
			steps: steps{click("Menu"), click("Open")}, reports: says("true"),
		},
		"on a card and not on the button in its middle": {
			page:  `<div role="link" tabindex="0" aria-label="Story" onclick="report(event.target.localName)" style="width:200px;padding:40px;text-align:center"><button>Hide</button></div>`,
			steps: steps{click("Story")}, reports: says("div"),
		},
		"once, when leaving a field pushes the button away": {
			page:  `<input aria-label="Name" onblur="$('e').hidden = false"><p id="e" hidden style="height:80px">Too short</p><p>` + openButton,
			steps: steps{fill("Name", "x"), click("Open")}, reports: says("true"),
		},
		"at a given place, with a key held": {
			page:  `<div role="button" aria-label="Map" style="width:200px;height:100px" onclick="report([event.offsetX, event.offsetY, event.shiftKey])"></div>`,
			steps: steps{withKey(at(click("Map"), .25, .8), "Shift")}, reports: says("50,80,true"),
		},
		"in a context menu": {
			page:  `<div oncontextmenu="event.preventDefault(); $('m').hidden = false">Report.pdf</div><div id="m" hidden>` + openButton + `</div>`,
			steps: steps{act(schemas.OpRightClick, "Report.pdf"), click("Open")}, reports: says("true"),
		},
		"after a right click that the page ignores": {
			page: `<p>Plain words</p>` + openButton, steps: steps{act(schemas.OpRightClick, "Plain words"), click("Open")}, reports: says("true"),
		},
		"never on what appears under the pointer": {
			page: `<button onmouseover="$('o').hidden = false" onclick="report('button')">Open</button>
				<div id="o" hidden style="position:fixed;inset:0" onmousedown="report('offer')" onclick="report('offer')">Special offer</div>`,
			steps: steps{click("Open")}, stops: schemas.TargetCovered, says: "Special offer",
		},
	})
}

func TestSetChecked(t *testing.T) {
	runCases(t, map[string]pageCase{
		"a switch, once": {
			page:  `<button role="switch" aria-checked="false" onclick="this.ariaChecked = this.ariaChecked == 'false'; report(this.ariaChecked)">Dark</button>`,
			steps: steps{rig.Tick("Dark"), rig.Tick("Dark")}, reports: says("true"),
		},
		"a hidden box whose label holds a link": {
			page:  `<label><input type="checkbox" hidden onchange="report(this.checked)">See <a href="#" onclick="report('link')">the long list of tips</a> too</label>`,
			steps: steps{{Op: schemas.OpSetChecked, Target: &schemas.Target{Role: "checkbox"}, Checked: new(true)}}, reports: says("true"),
		},
		"a box that refuses": {
			page:  `<label><input type="checkbox" onclick="return false">Gift wrap</label>`,
			steps: steps{rig.Tick("Gift wrap")}, stops: schemas.ValueRejected, says: "still not checked",
		},
	})
}

func TestDrag(t *testing.T) {
	const card = `<div draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>`
	const zone = `<section aria-label="Done" style="height:90px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); report(event.dataTransfer.getData('text'))"></section>`
	runCases(t, map[string]pageCase{
		"natively":              {page: card + zone, steps: steps{drag("Card", "Done")}, reports: says("card")},
		"to a place far below":  {page: card + `<div style="height:3000px"></div>` + zone, steps: steps{drag("Card", "Done")}, reports: says("card")},
		"in a cross-site frame": {page: `<iframe src="{{other}}/f" style="margin:70px"></iframe>`, more: pages{"/f": card + zone}, steps: steps{drag("Card", "Done")}, reports: says("card")},
		"with the pointer, after a hold": {
			page: `<div id="c" style="user-select:none;width:80px">Card</div><section aria-label="Done" style="height:90px;margin-top:99px">Here</section><script>let held, timer;
				$('c').onpointerdown = () => { timer = setTimeout(() => { held = true }, 250) }; onpointermove = () => clearTimeout(timer);
				onpointerup = (e) => report(held + ' ' + e.target.localName)</script>`,
			steps: steps{drag("Card", "Done")}, reports: says("true section"),
		},
		"a thumb along its track": {
			page:  `<input type="range" aria-label="Volume" max="10" value="5" onchange="report(this.value)">`,
			steps: steps{at(drag("Volume", "Volume"), 1, .5)}, reports: says("10"),
		},
	})
}

func TestScroll(t *testing.T) {
	scroll := func(direction string) schemas.Step { return schemas.Step{Op: schemas.OpScroll, Direction: direction} }
	runCases(t, map[string]pageCase{
		"loads what an observer asks for": {
			page: `<div style="height:4000px">Feed</div><p id="e">.</p><script>new IntersectionObserver(async ([it]) => {
				if (it.isIntersecting) { await fetch('/delay?ms=50'); $('e').textContent = 'Older posts' } }).observe($('e'))</script>`,
			steps: steps{scroll("bottom")}, checks: rig.Shows("Older posts"),
		},
		"moves an application's main pane": {
			page:  `<body style="margin:0;overflow:hidden"><main style="height:100vh;overflow:auto" onscroll="report(this.scrollTop > 0)"><p style="height:5000px">Long</main>`,
			steps: steps{scroll("down")}, reports: says("true"),
		},
		"turns the wheel where the page scrolls by itself": {
			page: `<section id="s" aria-label="Log" style="height:100px;overflow:hidden"><p style="height:900px">Lines</section>
				<script>$('s').addEventListener('wheel', (e) => report(e.deltaY))</script>`,
			steps: steps{{Op: schemas.OpScroll, Target: &schemas.Target{Name: "Log"}, Direction: "down"}}, reports: says("80"),
		},
		"viewport": {
			page:  `<style>button{display:none}@media (max-width:500px){button{display:block}}</style><p>Shop</p><button onclick="report(innerWidth)">Menu</button>`,
			steps: steps{{Op: schemas.OpViewport, Width: 400, Height: 600}, click("Menu")}, reports: says("400"),
		},
	})
}
