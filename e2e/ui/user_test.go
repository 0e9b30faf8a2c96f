// Package ui_test works the side panel and the dashboard in real Chromium.
package ui_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/extension"
	"jevbrowser/schemas"
)

const hostile = `<img src=x onerror="document.title='run'"><b>bold</b>`

// The tests share one service and one browser, and take turns.
var (
	jev    *rig.Rig
	chrome *rig.Chrome
)

func TestMain(m *testing.M) {
	code := 1
	var err error
	if jev, err = rig.Start(); err == nil {
		if chrome, err = jev.StartChrome(context.Background(), rig.ChromeOptions{Profile: "user"}); err == nil {
			code = m.Run()
			chrome.Close()
		}
		if closeErr := jev.Close(); closeErr != nil {
			code, err = 1, closeErr
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func find(t *testing.T, prefix string) view {
	t.Helper()
	var target rig.Target
	require.Eventually(t, func() bool {
		var err error
		target, err = chrome.Target(prefix)
		return err == nil
	}, patience, 20*time.Millisecond, "nothing is open at %s", prefix)
	return view{target, t}
}

func worker(t *testing.T) view { return find(t, rig.Worker) }

// openTab opens a tab as the user does, until the test ends. It is found by an address that starts with prefix.
func openTab(t *testing.T, address, prefix string) view {
	t.Helper()
	id := worker(t).eval("chrome.tabs.create({url: " + quote(address) + "}).then(({id}) => id)").Int()
	t.Cleanup(func() { _, _ = chrome.Eval(rig.Worker, fmt.Sprintf("chrome.tabs.remove(%d)", id)) })
	tab := find(t, prefix)
	tab.until("the page to load", "location.href.startsWith("+quote(prefix)+") && document.readyState === 'complete'")
	return tab
}

const panelAddress = extension.Origin + "/panel.html"

// sidePanel gives Chrome's own side panel. Only a user's gesture in one of the extension's pages can open it.
func sidePanel(t *testing.T) view {
	t.Helper()
	if _, err := chrome.Target(panelAddress); err != nil {
		opener := openTab(t, extension.Origin+"/manifest.json", extension.Origin+"/manifest.json")
		window := opener.eval("chrome.windows.getCurrent().then(({id}) => id)").Int()
		opener.eval(fmt.Sprintf("chrome.sidePanel.open({windowId: %d})", window))
	}
	panel := find(t, panelAddress)
	panel.shows("Connected")
	return panel
}

func dashboardLink(t *testing.T) (link, origin string) {
	t.Helper()
	printed, _, _ := jev.CLI(t, "start")
	found := regexp.MustCompile(`(http://[^/]+)/\S+`).FindStringSubmatch(printed)
	require.NotNil(t, found, printed)
	return found[0], found[1]
}

// dashboard follows the link that `jev start` prints, in one tab for all tests.
func dashboard(t *testing.T) view {
	t.Helper()
	link, origin := dashboardLink(t)
	if _, err := chrome.Target(origin); err != nil {
		worker(t).eval("chrome.tabs.create({url: " + quote(link) + "})")
		find(t, origin).shows("New task")
	}
	page := find(t, origin)
	page.send(call("Page.bringToFront"), evaluate("location.href = "+quote(link)))
	page.until("the list", "!location.hash && document.body.innerText.includes('Start task')")
	return page
}

// forgetTasks leaves the next test an empty list.
func forgetTasks(t *testing.T) {
	t.Cleanup(func() {
		ctx := context.Background()
		status, err := jev.Status(ctx, schemas.StatusRequest{Limit: 500})
		require.NoError(t, err)
		for _, line := range status.Tasks {
			_, err := jev.Cancel(ctx, schemas.TaskRequest{ID: line.ID})
			require.NoError(t, err)
			_, err = jev.Delete(ctx, schemas.TaskRequest{ID: line.ID})
			require.NoError(t, err)
		}
	})
}

// do runs a task in the user's browser, as their agent would, until it stops.
func do(t *testing.T, spec schemas.Spec) *schemas.Summary {
	t.Helper()
	forgetTasks(t)
	spec.Browser = schemas.BrowserExtension
	summary, err := jev.Do(t.Context(), spec)
	require.NoError(t, err)
	return summary
}

// comesTo waits until a task has stopped for that reason, or with none is complete.
func comesTo(t *testing.T, id string, reason schemas.Reason) *schemas.Summary {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		summary, err := jev.Task(t.Context(), schemas.TaskRequest{ID: id})
		require.NoError(t, err)
		if summary.Reason == reason && summary.Status == reason.Status() || time.Now().After(deadline) {
			rig.Stopped(t, summary, reason)
			return summary
		}
	}
}

func steps(all ...schemas.Step) []schemas.Step { return all }
