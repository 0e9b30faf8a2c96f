package reach

import (
	"strings"
	"testing"

	"jevbrowser/schemas"
)

const next = `<button onclick="report($('f').value ?? $('f').innerText)">Next</button>`

func TestFill(t *testing.T) {
	holds := func(field, text, want string) pageCase {
		return pageCase{page: field + next, steps: steps{fill("Field", text), click("Next")}, reports: says(want)}
	}
	rejects := func(field, text, message string) pageCase {
		return pageCase{page: field, steps: steps{fill("Field", text)}, stops: schemas.ValueRejected, says: message}
	}
	input := func(attributes string) string { return `<input id="f" aria-label="Field" ` + attributes + `>` }
	long := strings.Repeat("A long line. ", 400)
	runCases(t, map[string]pageCase{
		"over old text":                         holds(input(`value="old"`), "Zoë 👩‍👩‍👧 東京", "Zoë 👩‍👩‍👧 東京"),
		"with nothing":                          holds(input(`value="old"`), "", ""),
		"a number":                              holds(input(`type="number" value="7"`), "-12.5", "-12.5"),
		"an address":                            holds(input(`type="email" value="x@y.example" onkeydown=""`), "Ada_L+1@b.example", "Ada_L+1@b.example"),
		"lines":                                 holds(`<textarea id="f" aria-label="Field" onkeydown="event.key == 'Enter' && report('sent')"></textarea>`, "a\nb\n", "a\nb\n"),
		"a long text":                           holds(`<textarea id="f" aria-label="Field" onkeyup=""></textarea>`, long, long),
		"no line break submits":                 holds(`<form onsubmit="report('sent'); return false">`+input("")+`</form>`, "a\nb\n", "a b"),
		"a field that capitalises":              holds(input(`oninput="this.value = this.value.toUpperCase()"`), "sw1a", "SW1A"),
		"a mask with a prefix":                  holds(input(`oninput="this.value = '+1 ' + this.value.replace(/^\+1 |\D/g, '')"`), "5550142", "+1 5550142"),
		"a field that selects nothing on focus": holds(input(`value="old" onfocus="setTimeout(() => this.setSelectionRange(3, 3))" onselect="this.setSelectionRange(99, 99)"`), "new", "new"),
		"a field that is read-only until focused": holds(input(`readonly onfocus="this.readOnly = false"`), "ada", "ada"),
		"under its floating label":                holds(`<div style="position:relative">`+input("")+`<span style="position:absolute;inset:0">Type here</span></div>`, "ada", "ada"),
		"a time":                                  holds(input(`type="time"`), "14:30", "14:30"),
		"a colour":                                holds(input(`type="color"`), "#00FF88", "#00ff88"),
		"an editable element":                     holds(`<div id="f" contenteditable aria-label="Field"><p>old</p><p>text</p></div>`, "new words", "new words"),
		"a European amount":                       holds(input(`oninput="this.value = Number(this.value).toLocaleString('de', {minimumFractionDigits: 2}) + ' €'"`), "1234.5", "1.234,50 €"),
		"a padded date":                           holds(input(`oninput="this.value = this.value.replace(/\b\d\b/g, '0$&')"`), "1/2/2027", "01/02/2027"),
		"with a letter doubled":                   rejects(input(`oninput="this.value = 'abcc'"`), "abc", `holds "abcc"`),
		"with its sign dropped":                   rejects(input(`oninput="this.value = this.value.replace('-', '')"`), "-5", `holds "5"`),
		"once, into a field that sends and empties itself": {
			page:  input(`oninput="if (this.value.length == 4) { report(this.value); setTimeout(() => { this.value = '' }, 200) }"`),
			steps: steps{fill("Field", "4711")}, stops: schemas.ValueRejected, reports: says("4711"),
		},
		"a field that hears only of a change": {
			page:  input(`onchange="report(this.value); $('n').disabled = false"`) + `<button id="n" disabled onclick="report('next')">Next</button>`,
			steps: steps{fill("Field", "3"), click("Next")}, reports: says("3", "next"),
		},
		"cut short":              rejects(input(`maxlength="4"`), "123456", `holds "1234"`),
		"with its point dropped": rejects(input(`oninput="this.value = this.value.replace(/\D/g, '')"`), "12.5", `holds "125"`),
		"letters for a number":   rejects(input(`type="number"`), "many", "holds"),
		"a slider past its end":  rejects(input(`type="range" max="9"`), "12", "from 0 to 9"),
		"never the field that steals the focus": {
			page:  input(`onfocus="$('g').focus()"`) + `<input id="g" aria-label="Chat" value="hi" oninput="report('chat')">`,
			steps: steps{fill("Field", "private")}, stops: schemas.ValueRejected,
		},
		"with trusted events, and with those that the page listens for": {
			page: `<input aria-label="A"><input aria-label="B"><input id="c" aria-label="C"><script>oninput = (e) => report(e.isTrusted + e.data);
				$('c').addEventListener('beforeinput', (e) => report('before ' + e.data))</script>`,
			steps: steps{fill("A", "a"), fill("B", "b"), fill("C", "c")}, reports: says("truea", "trueb", "before c", "truec"),
		},
		"a second field that needs keys after all": {
			page:  `<input aria-label="A">` + input(`oninput="if (event.data?.length > 1) this.value = ''"`) + next,
			steps: steps{fill("A", "a"), fill("Field", "bcd"), click("Next")}, reports: says("bcd"),
		},
		"a code split over boxes": {
			page: `<div id="b">` + input(`maxlength="1"`) + strings.Repeat(`<input maxlength="1">`, 3) + `</div>
				<button onclick="report([...$('b').children].map((it) => it.value))">Next</button>
				<script>$('b').oninput = (e) => setTimeout(() => e.target.value && e.target.nextSibling?.focus())</script>`,
			steps: steps{fill("Field", "4711"), click("Next")}, reports: says("4,7,1,1"),
		},
		"a number split over parts": {
			page: `<div id="b">` + input(`maxlength="3"`) + `<input maxlength="4"></div><button onclick="report([...$('b').children].map((it) => it.value))">Next</button>
				<script>$('b').onkeyup = (e) => e.target.value.length == e.target.maxLength && e.target.nextSibling?.focus()</script>`,
			steps: steps{fill("Field", "5550142"), click("Next")}, reports: says("555,0142"),
		},
		"suggestions that a key's release brings": {
			page: `<div id="w">` + input("") + `</div><p id="o" onclick="report(this.textContent)"></p>
				<script>document.addEventListener('keyup', () => { $('o').textContent = $('f').value + ' Central' })</script>`,
			steps: steps{fill("Field", "Oslo"), click("Oslo Central")}, reports: says("Oslo Central"),
		},
		"a search box that opens its twin": {
			page:  `<input aria-label="Field" onfocus="$('f').hidden = false; $('f').focus()"><input id="f" hidden>` + next,
			steps: steps{fill("Field", "socks"), click("Next")}, reports: says("socks"),
		},
		"a code that submits itself": {
			page: `<form action="/in">` + input(`name="c" oninput="this.value.length == 4 && this.form.submit()"`) + `</form>`,
			more: pages{"/in": `<script>report(location.search)</script>`}, steps: steps{fill("Field", "4711")}, reports: says("?c=4711"),
		},
		"a field that each key replaces": {
			page: `<div id="w"></div>` + next + `<script>(function draw(value) { $('w').innerHTML = '<input id="f" aria-label="Field" onkeyup="">';
				$('f').value = value; $('f').oninput = () => draw($('f').value); if (value) $('f').focus() })('')</script>`,
			steps: steps{fill("Field", "hello"), click("Next")}, reports: says("hello"),
		},
		"a slider that takes only the pointer": {
			page: `<div id="f" role="slider" aria-label="Field" aria-valuemax="10" aria-valuenow="0" style="width:200px;height:20px"
				onmousedown="this.value = this.ariaValueNow = Math.round(event.offsetX / 20)"></div>` + next,
			steps: steps{fill("Field", "7"), click("Next")}, reports: says("7"),
		},
		"an ARIA slider": {
			page: `<div id="f" role="slider" tabindex="0" aria-label="Field" aria-valuenow="10" aria-valuemin="0" aria-valuemax="100" style="height:20px"
				onkeydown="this.value = this.ariaValueNow = +this.ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5}[event.key] ?? 0)"></div>` + next,
			steps: steps{fill("Field", "45"), click("Next")}, reports: says("45"),
		},
	})
}

func TestPress(t *testing.T) {
	runCases(t, map[string]pageCase{
		"a chord": {
			page:  `<p>Keys</p><script>onkeydown = (e) => e.code == 'KeyK' && report([e.key, e.ctrlKey, e.shiftKey, e.keyCode])</script>`,
			steps: steps{press("Control+Shift+k"), press("ctrl+K")}, reports: says("K,true,true,75", "k,true,false,75"),
		},
		"editing keys": {
			page:  `<input id="f" aria-label="Field">` + next,
			steps: steps{fill("Field", "old"), press("Control+a"), press("+"), press("Space"), press("x"), press("Backspace"), press("Tab"), press("Enter")}, reports: says("+ "),
		},
		"on a target": {
			page:  `<div role="tree"><div role="treeitem" tabindex="-1" aria-expanded="false" onkeydown="report(event.key)">Docs</div></div>`,
			steps: steps{withKey(act(schemas.OpPress, "Docs"), "ArrowRight")}, reports: says("ArrowRight"),
		},
		"no such key": {page: `<p>Keys</p>`, steps: steps{press("Entre")}, stops: schemas.PageError, says: "is not a key"},
	})
}

func TestSelect(t *testing.T) {
	const list = `<select aria-label="Size" onchange="report([...this.selectedOptions].map((it) => it.value))"`
	runCases(t, map[string]pageCase{
		"the exact label":     {page: list + `><option>-<option>Extra large<option value="l">Large</select>`, steps: steps{pick("Size", "large")}, reports: says("l")},
		"several":             {page: list + ` multiple><option>S<option>M<option>L</select>`, steps: steps{pick("Size", "S"), pick("Size", "L")}, reports: says("S", "S,L")},
		"no disabled one":     {page: list + `><option>S<option disabled>M</select>`, steps: steps{pick("Size", "M")}, stops: schemas.ValueRejected, says: `offers "S"`},
		"after a click on it": {page: list + `><option>S<option>M</select>`, steps: steps{click("Size"), pick("Size", "M")}, reports: says("M")},
		"one that the page puts back": {
			page: `<select aria-label="Size" onchange="this.value = 'S'"><option>S<option>M</select>`, steps: steps{pick("Size", "M")}, stops: schemas.ValueRejected,
		},
		"a list with no roles, beside its twin in the page": {
			page: `<p onclick="report('twin')">Medium</p><div style="cursor:pointer" onclick="$('l').hidden = false">Size</div>
				<ul id="l" hidden onclick="report(event.target.textContent)"><li><span>Small</span><li><span>Medium</span></ul>`,
			steps: steps{pick("Size", "Medium")}, reports: says("Medium"),
		},
		"the browser's own suggestions": {
			page:  `<input id="f" aria-label="City" list="l"><datalist id="l"><option>Bern</datalist>` + next,
			steps: steps{pick("City", "Bern"), click("Next")}, reports: says("Bern"),
		},
		"a list that ignores the click": {
			page:  `<button aria-haspopup="listbox" onclick="$('l').hidden = false">Size</button><ul id="l" role="listbox" hidden><li role="option" aria-selected="false">Medium</ul>`,
			steps: steps{pick("Size", "Medium")}, stops: schemas.ValueRejected, says: "did not take it",
		},
		"a list that slides open": {
			page: `<div><button onclick="$('l').style.maxHeight = '99px'">Size</button>
				<ul id="l" style="max-height:0;overflow:hidden;transition:.2s" onclick="report(event.target.textContent)"><li>Small<li>Medium</ul></div>`,
			steps: steps{pick("Size", "Medium")}, reports: says("Medium"),
		},
		"a list that is searched on the server": {
			page: `<input id="f" role="combobox" aria-label="City" aria-controls="l"><ul id="l" role="listbox" onclick="report(event.target.textContent)"></ul>
				<script>$('f').oninput = async () => { await fetch('/delay?ms=80'); $('l').innerHTML = '<li role="option">Bern Nord<li role="option">Bern' }</script>`,
			steps: steps{pick("City", "Bern")}, reports: says("Bern"),
		},
		"a list that draws only some options": {
			page: `<button aria-haspopup="listbox" onclick="$('l').hidden = false; draw()">Year</button>
				<div id="l" role="listbox" hidden style="height:200px;overflow:auto" onscroll="draw()" onclick="report(event.target.textContent)"><div id="in" style="height:2000px;box-sizing:border-box"></div></div>
				<script>const draw = () => { const first = Math.floor($('l').scrollTop / 20); $('in').style.paddingTop = first * 20 + 'px';
				$('in').innerHTML = Array.from({length: 10}, (_, i) => '<div role="option" style="height:20px">' + (1900 + first + i) + '</div>').join('') }</script>`,
			steps: steps{pick("Year", "1957")}, reports: says("1957"),
		},
	})
}
