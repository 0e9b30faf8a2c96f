package reach

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

// inWorker gives the value of a script in the extension's worker, which stands in for the user's hand on the browser.
func inWorker(t require.TestingT, format string, args ...any) gjson.Result {
	value, err := chrome.Eval(rig.Worker, "(async () => {"+fmt.Sprintf(format, args...)+"})()")
	require.NoError(t, err)
	return value
}

func eventually(t *testing.T, condition func(c *assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, condition, 20*time.Second, 25*time.Millisecond)
}

func tabsAt(t require.TestingT, url string) []gjson.Result {
	return inWorker(t, `return (await chrome.tabs.query({})).filter((tab) => tab.url.startsWith(%q))`, url+"/").Array()
}

// userTab opens a page as the user would, and gives its tab's id once it has loaded.
func userTab(t *testing.T, url string, active bool) int64 {
	id := inWorker(t, `return (await chrome.tabs.create({url: %q, active: %t})).id`, url, active).Int()
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "complete", inWorker(c, `return (await chrome.tabs.get(%d)).status`, id).Str)
	})
	t.Cleanup(func() {
		inWorker(t, `for (const tab of await chrome.tabs.query({})) if (tab.url == %q) await chrome.tabs.remove(tab.id)`, url)
	})
	return id
}

func TestTheUsersOpenTabIsUsedAsItIs(t *testing.T) {
	site := rig.Serve(t, pages{
		"/": `<div id="d">Details</div><iframe src="/f"></iframe><iframe src="{{other}}/f"></iframe>
			<script>report('loaded'); $('d').addEventListener('click', () => report('clicked'))</script>`,
		"/f": `<span id="s">Inner</span><script>$('s').onclick = () => {}</script>`,
	})
	userTab(t, site.URL+"/", false)
	summary := run(t, site.URL, click("Details"))
	rig.Completed(t, summary)
	site.Expect(t, "loaded", "clicked")

	slice, err := jev.Inspect(t.Context(), schemas.InspectRequest{TaskRequest: schemas.TaskRequest{ID: summary.ID}})
	require.NoError(t, err)
	var listening []string
	for _, node := range slice.Nodes {
		if node.Evidence == "listener" {
			listening = append(listening, node.Name)
		}
	}
	require.Equal(t, []string{"Details", "Inner", "Inner"}, listening, "listeners that were added before the task came")
	require.EqualValues(t, -1, tabsAt(t, site.URL)[0].Get("groupId").Int())
}

func TestAPickedTabIsUsedOnce(t *testing.T) {
	site := rig.Serve(t, pages{"/inbox": openButton})
	inWorker(t, `await chrome.storage.session.set({pickedTab: %d})`, userTab(t, site.URL+"/inbox", false))
	rig.Completed(t, run(t, "", click("Open")))
	require.False(t, inWorker(t, `return (await chrome.storage.session.get()).pickedTab`).Exists())

	waiting := jev.Finish(t, schemas.Spec{TabURLPrefix: site.URL + "/in", Browser: schemas.BrowserExtension, Steps: steps{click("Open"), press("Entre")}})
	rig.Stopped(t, waiting, schemas.PageError)
	second := jev.Finish(t, schemas.Spec{TabURLPrefix: site.URL + "/in", Browser: schemas.BrowserExtension, Steps: steps{click("Open")}})
	require.Contains(t, second.Message, "Another task has")
	site.Expect(t, "true", "true")
}

func TestOwnTabsAreGroupedReusedAndFew(t *testing.T) {
	const page = `<input aria-label="Note" oninput="report(this.value)"><script>report('loaded'); onbeforeunload = (e) => e.preventDefault()</script>`
	first := rig.Page(t, page)
	for range 2 {
		rig.Completed(t, run(t, first.URL, click("Note"), press("a")))
	}
	first.Expect(t, "loaded", "a", "loaded", "a")
	tabs := tabsAt(t, first.URL)
	require.Len(t, tabs, 1)
	require.False(t, tabs[0].Get("active").Bool())
	require.Equal(t, "JEV", inWorker(t, `return (await chrome.tabGroups.get(%d)).title`, tabs[0].Get("groupId").Int()).Str)

	for range 3 {
		rig.Completed(t, run(t, rig.Page(t, openButton).URL, click("Open")))
	}
	eventually(t, func(c *assert.CollectT) { assert.Empty(c, tabsAt(c, first.URL)) })
}

func TestTheUsersTabStaysInFront(t *testing.T) {
	site := rig.Serve(t, pages{
		"/mine": `<p>Reading</p>`,
		"/":     `<a href="/b" target="_blank">Tab</a>`,
		"/b":    `<button onclick="window.open('/c', 'p', 'width=300,height=200')">Window</button>`,
		"/c":    `<button onclick="window.close()">Done</button>`,
		"/d":    `<a href="/mine">Leave</a><script>onbeforeunload = (e) => e.preventDefault()</script>`,
	})
	mine := userTab(t, site.URL+"/mine", true)
	inFront := func(c *assert.CollectT) {
		assert.Equal(c, mine, inWorker(c, `return (await chrome.tabs.query({active: true, lastFocusedWindow: true}))[0].id`).Int())
	}
	rig.Completed(t, run(t, site.URL, click("Tab"), click("Window"), click("Done")))
	eventually(t, inFront)
	leaving := run(t, site.URL+"/d", click("Leave"))
	rig.Completed(t, jev.Approve(t, leaving))
	eventually(t, inFront)
}

func TestClicksLandUnderTheBrowsersZoom(t *testing.T) {
	site := rig.Serve(t, pages{"/": `<div style="margin:150px">` + openButton + `<iframe src="{{other}}/f"></iframe></div>`, "/f": `<p style="margin:60px">` + voucher})
	tab := userTab(t, site.URL+"/", false)
	inWorker(t, `await chrome.tabs.setZoomSettings(%d, {scope: 'per-tab'}); await chrome.tabs.setZoom(%[1]d, 1.5)`, tab)
	rig.Completed(t, run(t, site.URL, click("Open"), fill("Voucher", "X"), click("Use")))
	site.Expect(t, "true", "X")
}

func TestTheDebuggerLeavesAnIdleTab(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, openButton)
	tab := userTab(t, site.URL+"/", false)
	summary := run(t, site.URL, click("Open"))
	_, err := jev.Inspect(t.Context(), schemas.InspectRequest{TaskRequest: schemas.TaskRequest{ID: summary.ID}})
	require.NoError(t, err)
	attached := func(t require.TestingT) bool {
		return inWorker(t, `return (await chrome.debugger.getTargets()).find((it) => it.tabId == %d).attached`, tab).Bool()
	}
	require.True(t, attached(t))
	eventually(t, func(c *assert.CollectT) { assert.False(c, attached(c)) })
}
