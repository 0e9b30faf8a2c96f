package collector

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

var seeds = flag.Int("seeds", 2, "how many random pages to change")

func TestReadsAfterRandomChangesEqualFreshReads(t *testing.T) {
	const rounds = 20
	site := servePages(t)
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			b := open(t, fmt.Sprint(site.URL, "/parts/changes.html?seed=", seed))
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			outlines := map[string]bool{}
			for round := range rounds {
				b.do(schemas.OpClick, "Change")
				if round%4 == 0 {
					// The target may be covered, and the reads must agree all the same.
					b.act(schemas.Action{Op: schemas.OpHover, Ref: b.page.Nodes[random.IntN(min(40, len(b.page.Nodes)))].Ref})
				}
				edited := b.observe(false)
				b.Forget()
				fresh := b.observe(true)
				require.Equal(t, outline(fresh), outline(edited), "round %d", round)
				require.Equal(t, fresh.Nodes, edited.Nodes, "round %d", round)
				outlines[outline(fresh)] = true
			}
			assert.Greater(t, len(outlines), rounds/2, "too few changes showed")
		})
	}
}

func TestChangesWithNoMutationShow(t *testing.T) {
	b := openHTML(t, `<style>#menu a { display: none } #menu:hover a { display: inline }
		#skip { position: absolute; left: -999px } #skip:focus { left: 300px }
		#more { max-height: 0; overflow: hidden } #box:checked ~ #more { max-height: none }</style>
		<div id="menu"><button>Menu</button><a href="/in">Hovered</a></div>
		<input id="field" aria-label="Field"><input id="box" type="checkbox" aria-label="Box"><p id="more">Unfolded</p>
		<a id="skip" href="#">Focused</a><p id="plain">Plain</p><div id="host"></div>
		<button id="go">Go</button><script>$('go').onclick = () => {
			$('field').value = 'scripted'; $('box').checked = true; $('skip').focus();
			$('plain').addEventListener('click', () => {});
			$('host').attachShadow({ mode: 'closed' }).append('Attached');
		}</script>`)
	assert.Equal(t, "Menu Field Box Plain Go", b.text())

	b.do(schemas.OpHover, "Menu")
	assert.Equal(t, "Menu Hovered Field Box Plain Go", b.text())

	b.do(schemas.OpClick, "Go")
	assert.Equal(t, "Menu Field Box Unfolded Focused Plain Attached Go", b.text())
	assert.Equal(t, "scripted", b.node("Field").Value)
	assert.True(t, *b.node("Box").Checked)
	assert.Equal(t, b.node("Focused").Ref, b.page.Focus)
	assert.Equal(t, "listener", b.node("Plain").Evidence)
}

func TestASmallChangeIsSentAsSmallEdits(t *testing.T) {
	b := openHTML(t, `<button onclick="const rows = [...document.querySelectorAll('li')];
		rows[100].textContent = 'changed'; rows[200].remove(); rows[0].before(rows[900])">Go</button>`+repeated("<ul>", "<li>Row #", 1000))
	reply, seen, err := b.Call(t.Context(), schemas.Command{Act: &schemas.Action{Op: schemas.OpClick, Ref: b.node("Go").Ref}})
	require.NoError(t, err)
	sent := 0
	for _, edit := range reply.Observation.Documents[0].Edits {
		sent += len(edit.Nodes)
	}
	assert.Equal(t, 3, sent)
	assert.Len(t, seen.Nodes, 2+2*999)
	assert.Equal(t, "Row 900", seen.Nodes[3].Name)
}

func TestARevealedPasswordStaysPrivate(t *testing.T) {
	b := openHTML(t, `<p><input id="a" type="password" aria-label="First" value="UNSEEN"></p>
		<p><input id="b" type="password" aria-label="Second" value="UNSEEN"></p>
		<p id="later" hidden><input id="c" type="password" aria-label="Third" value="UNSEEN"></p>
		<button onclick="$('a').type = $('c').type = 'text'; $('later').hidden = false;
			$('b').outerHTML = $('b').outerHTML.replace('password', 'text')">Show</button>`)
	b.do(schemas.OpClick, "Show")
	assert.NotContains(t, outline(b.observe(true)), "UNSEEN")
	for _, name := range []string{"First", "Second", "Third"} {
		node := b.node(name)
		assert.Equal(t, []any{"text", "password", true}, []any{node.InputType, node.Private, node.Filled}, name)
	}
}

func TestARefNeverPassesToAnotherRecord(t *testing.T) {
	const list = `<ul id="list"></ul><button onclick="change()">Change</button><script>
		const draw = (...names) => { $('list').innerHTML = names.map((name) =>
			'<li><b>' + name + '</b><button onclick="report(this.previousSibling.textContent)">Edit</button>').join(''); };
		draw('Ada', 'Grace'); const change = () => { %s };</script>`
	for name, c := range map[string]struct{ change, edited string }{
		"drawn again in another order": {`draw('Grace', 'Ada')`, "Ada"},
		"removed":                      {`draw('Grace')`, ""},
		"doubled":                      {`draw('Ada', 'Ada')`, ""},
		"elements reused":              {`$('list').querySelector('b').textContent = 'Edsger'`, ""},
		"elements swap their records":  {`$('list').querySelectorAll('b').forEach((b, i) => { b.textContent = ['Grace', 'Ada'][i]; })`, "Ada"},
	} {
		t.Run(name, func(t *testing.T) {
			site := rig.Page(t, fmt.Sprintf(list, c.change))
			b := open(t, site.URL)
			adas := b.page.Nodes[b.page.Position(b.node("Ada").Ref)+1].Ref
			b.do(schemas.OpClick, "Change")
			effect := b.act(schemas.Action{Op: schemas.OpClick, Ref: adas})
			assert.Equal(t, c.edited, strings.Join(site.Reports(), " "))
			assert.Equal(t, c.edited == "", effect.Outcome == schemas.NotExecuted)
		})
	}
}
