package records_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

const cards = `<script>const card = (n) => '<article style="height:100px;margin:0"><h3 style="margin:0"><a href="/item/' + n + '">Item ' + n + '</a></h3><p>About it</p></article>';
const cards = (from, to) => Array.from({length: to - from + 1}, (_, i) => card(from + i)).join('');</script>`

// Each page repeats the last item of the one before, as a list does that grows while it is read.
const pagedList = cards + `<main><h1>Shop</h1><p id="at"></p><div id="list"></div><a id="next">Next</a></main><script>
const p = Number(new URLSearchParams(location.search).get('p') ?? 1);
$('at').textContent = 'This is page ' + p; $('list').innerHTML = p < 4 ? cards(3 * p - 2, 3 * p + 1) : card(11);
if (p < 4) $('next').href = '?p=' + (p + 1); else $('next').outerHTML = '<footer><a href="/offer">Next day delivery</a></footer>';</script>`

func gather(limit int, next string) []schemas.Step {
	step := schemas.Step{Op: schemas.OpCollect, Limit: limit}
	if next != "" {
		step.Next = &schemas.Target{Name: next}
	}
	return []schemas.Step{step}
}

func TestCollectFollowsAPagerToItsEnd(t *testing.T) {
	t.Parallel()
	r, site := rig.Shared(t), rig.Page(t, pagedList)
	task := r.Finish(t, schemas.Spec{URL: site.URL, Steps: gather(100, "Next"), Checks: []schemas.Check{{Kind: schemas.CheckCollectedCount, Value: "11"}}})
	rig.Completed(t, task)
	require.Equal(t, numbered(11), titles(t, r, task))
	require.Contains(t, task.Message, "Gathered 11 records")
	require.Equal(t, []string{site.URL + "/?p=2", site.URL + "/?p=4"}, []string{task.Evidence[1].URL, task.Page.URL})
}

func TestCollectStopsAtItsLimitOverMCP(t *testing.T) {
	t.Parallel()
	site, mcp := rig.Page(t, pagedList), rig.Shared(t).MCP(t)
	task := mcp.Tool(t, "jev_run", rig.Isolated(schemas.Spec{URL: site.URL, Steps: gather(6, "Next")}))
	require.Equal(t, []string{"completed", site.URL + "/?p=2"}, []string{task.Get("status").Str, task.Get("page.url").Str})
	whole := mcp.Tool(t, "jev_task", map[string]any{"id": task.Get("id").Str})
	require.Contains(t, whole.Get("evidence.1.snapshot").Str, "Item 6 | About it "+site.URL+"/item/6\n")
	result := mcp.Tool(t, "jev_extract", map[string]any{"id": task.Get("id").Str, "collected": true})
	require.Equal(t, numbered(6), result.Get("records.#.title").Raw)
}

func TestCollectScrollsAndLoadsMore(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		html, next  string
		limit, want int
	}{
		"endless page": {limit: 35, want: 35, html: `<div id="list"></div><div id="end">.</div><script>let n = 0;
			const more = async () => { await fetch('/delay?ms=60'); $('list').insertAdjacentHTML('beforeend', cards(n + 1, n += 10)); };
			new IntersectionObserver(([end]) => end.isIntersecting && more()).observe($('end'));</script>`},
		"virtual list": {limit: 100, want: 24, html: `<div id="box" style="height:400px;overflow:auto"><div id="list" style="height:2400px;box-sizing:border-box"></div></div><script>
			const draw = () => { const top = Math.floor($('box').scrollTop / 100); $('list').style.paddingTop = top * 100 + 'px'; $('list').innerHTML = cards(top + 1, Math.min(24, top + 5)); };
			$('box').onscroll = draw; draw();</script>`},
		"load more": {limit: 100, want: 9, next: "Load more", html: `<div id="list"></div><button id="more">Load more</button><script>let n = 0;
			$('more').onclick = async () => { $('more').disabled = true; await fetch('/delay?ms=60'); $('list').innerHTML += cards(n + 1, n += 3); $('more').disabled = n >= 9; };
			$('more').click();</script>`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.Shared(t)
			task := r.Finish(t, schemas.Spec{URL: rig.Page(t, cards+c.html).URL, Steps: gather(c.limit, c.next)})
			rig.Completed(t, task)
			require.Equal(t, numbered(c.want), titles(t, r, task))
		})
	}
}

func TestCollectTakesShortEntriesAndEqualRowsToo(t *testing.T) {
	t.Parallel()
	r := rig.Shared(t)
	for html, want := range map[string]string{
		`<ul><li>Short<li><div>Longer one</div><div>with a remark</div></ul><p>Page 1</p>`: "Short\nLonger one | with a remark\n",
		`<table><tr><th>What<th>Sum<tr><td>Tea<td>3<tr><td>Tea<td>3</table><p>Page 1</p>`:  "What: Tea | Sum: 3\nWhat: Tea | Sum: 3\n",
	} {
		task := r.Finish(t, schemas.Spec{URL: rig.Page(t, html).URL, Steps: gather(2, "")})
		require.Equal(t, want, task.Evidence[0].Snapshot)
	}
}

func TestCollectKeepsToItsTarget(t *testing.T) {
	t.Parallel()
	r := rig.Shared(t)
	site := rig.Page(t, cards+`<h2>Adverts</h2><div id="a"></div><h2>Results</h2><div id="b"></div><section aria-label="Seen" id="c"></section>
		<script>$('a').innerHTML = cards(90, 93); $('b').innerHTML = cards(1, 2); $('c').innerHTML = cards(3, 4);</script>`)
	steps := []schemas.Step{rig.Act(schemas.OpCollect, "Results"), rig.Act(schemas.OpCollect, "Seen")}
	steps[0].Limit, steps[1].Limit = 2, 2
	task := r.Finish(t, schemas.Spec{URL: site.URL, Steps: steps})
	rig.Completed(t, task)
	require.Equal(t, numbered(4), titles(t, r, task))
}

func TestCollectAsksBeforeARiskyNextAndGoesOn(t *testing.T) {
	t.Parallel()
	r := rig.Shared(t)
	site := rig.Page(t, cards+`<div id="list"></div><button onclick="report('paid'); $('list').innerHTML += cards(n + 1, n += 2)">Pay $1 for more</button>
		<script>let n = 2; $('list').innerHTML = cards(1, 2);</script>`)
	task := r.Finish(t, schemas.Spec{URL: site.URL, Steps: gather(4, "Pay $1 for more")})
	require.Empty(t, site.Reports())
	task = r.Approve(t, task)
	rig.Completed(t, task)
	require.Equal(t, numbered(4), titles(t, r, task), fmt.Sprint(task.History))
	site.Expect(t, "paid")
}
