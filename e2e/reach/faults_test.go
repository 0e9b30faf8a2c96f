package reach

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/extension"
	"jevbrowser/schemas"
)

// twoSteps has a first button whose effect takes as long as JEV waits for one, and a second one.
const twoSteps = `<button onclick="fetch('/delay?ms=60000'); setTimeout(() => report('first'))">First</button><button onclick="report('second')">Second</button><input aria-label="Note">`

// midway starts a task on twoSteps, and returns while its first click waits for its effect.
func midway(t *testing.T) (site *rig.Site, id string) {
	site = rig.Page(t, twoSteps)
	spec := schemas.Spec{URL: site.URL, Browser: schemas.BrowserExtension, Steps: steps{click("First"), click("Second")}}
	summary, err := jev.Run(t.Context(), schemas.RunRequest{Spec: spec, NewTask: true})
	require.NoError(t, err)
	site.Expect(t, "first")
	return site, summary.ID
}

func awaited(t *testing.T, id string) *schemas.Summary {
	summary, err := jev.Task(t.Context(), rig.Waiting(id))
	require.NoError(t, err)
	return summary
}

func resumed(t *testing.T, id string) *schemas.Summary {
	summary, err := jev.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(id)})
	require.NoError(t, err)
	return summary
}

func send(t *testing.T, url string, calls ...rig.Call) error {
	target, err := chrome.Target(url)
	require.NoError(t, err)
	_, err = target.Send(calls...)
	return err
}

func stopWorker(t *testing.T, through string) {
	require.NoError(t, send(t, through, rig.Call{Method: "ServiceWorker.enable"}, rig.Call{Method: "ServiceWorker.stopAllWorkers"}))
}

func awaitLink(t *testing.T) {
	eventually(t, func(c *assert.CollectT) {
		pongs, err := jev.Ping(t.Context())
		assert.NoError(c, err)
		assert.NotEmpty(c, pongs)
	})
}

func crash(t *testing.T, url string) {
	require.ErrorIs(t, send(t, url, rig.Call{Method: "Inspector.enable"}, rig.Call{Method: "Page.crash"}), rig.ErrCrashed)
}

func TestATabThatCrashedOnAFormsResultComesBackWithoutTheForm(t *testing.T) {
	site := rig.Page(t, `<form method="post" action="/result"><button>Use voucher</button></form>`)
	var posts atomic.Int32
	site.Mux.HandleFunc("/result", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posts.Add(1)
		}
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintf(w, `<!doctype html><button onclick="fetch('/delay?ms=60000'); setTimeout(() => navigator.sendBeacon('/report', 'first'))">First</button>
			<button onclick="navigator.sendBeacon('/report', '%s')">Second</button>`, r.Method)
	})
	spec := schemas.Spec{URL: site.URL, Browser: schemas.BrowserExtension, Steps: steps{click("Use voucher"), click("First"), click("Second")}}
	summary, err := jev.Run(t.Context(), schemas.RunRequest{Spec: spec, NewTask: true})
	require.NoError(t, err)
	site.Expect(t, "first")
	crash(t, site.URL)
	rig.Stopped(t, awaited(t, summary.ID), schemas.TabClosed)
	rig.Completed(t, resumed(t, summary.ID))
	site.Expect(t, "first", http.MethodGet)
	require.EqualValues(t, 1, posts.Load())
}

func TestAFaultInMidActionNeverRepeatsIt(t *testing.T) {
	for name, c := range map[string]struct {
		strike func(t *testing.T, url string, tab int64)
		stops  schemas.Reason
	}{
		"the worker is stopped": {func(t *testing.T, url string, _ int64) { stopWorker(t, url) }, schemas.UncertainAction},
		"the tab is closed":     {func(t *testing.T, _ string, tab int64) { inWorker(t, `await chrome.tabs.remove(%d)`, tab) }, schemas.TabClosed},
		"the tab crashes":       {func(t *testing.T, url string, _ int64) { crash(t, url) }, schemas.TabClosed},
		"the user types": {func(t *testing.T, url string, _ int64) {
			require.NoError(t, send(t, url, rig.Call{Method: "Input.dispatchKeyEvent", Params: map[string]any{"type": "keyDown", "key": "x", "text": "x"}}))
		}, schemas.Requested},
		// No debugger reaches the Cancel button on Chrome's own bar, so the test raises the event that it leads to.
		"the user cancels debugging": {func(t *testing.T, _ string, tab int64) {
			inWorker(t, `await chrome.debugger.detach({tabId: %d}); chrome.debugger.onDetach.dispatch({tabId: %[1]d}, 'canceled_by_user')`, tab)
		}, schemas.Requested},
		"the user presses Disconnect": {func(t *testing.T, _ string, tab int64) {
			inWorker(t, `await chrome.storage.local.set({disconnected: true})`)
			eventually(t, func(c *assert.CollectT) {
				assert.Equal(c, "disconnected", inWorker(c, `return (await chrome.storage.session.get()).link.state`).Str)
				assert.False(c, inWorker(c, `return (await chrome.debugger.getTargets()).find((it) => it.tabId == %d).attached`, tab).Bool())
			})
			inWorker(t, `await chrome.storage.local.set({disconnected: false})`)
		}, schemas.Requested},
	} {
		t.Run(name, func(t *testing.T) {
			site, id := midway(t)
			c.strike(t, site.URL, tabsAt(t, site.URL)[0].Get("id").Int())
			rig.Stopped(t, awaited(t, id), c.stops)
			site.Expect(t, "first")
			awaitLink(t)
			rig.Completed(t, resumed(t, id))
			site.Expect(t, "first", "second")
			require.Len(t, tabsAt(t, site.URL), 1)
		})
	}
}

func TestAPauseEndsTheWaitAndKeepsTheOutcome(t *testing.T) {
	site, id := midway(t)
	summary, err := jev.Pause(t.Context(), schemas.TaskRequest{ID: id})
	require.NoError(t, err)
	rig.Stopped(t, summary, schemas.Requested)
	require.Equal(t, schemas.Executed, summary.History[0].Outcome)
	rig.Completed(t, resumed(t, id))
	site.Expect(t, "first", "second")
}

func TestATabThatTheUserTakesElsewhereIsLeftAlone(t *testing.T) {
	site, id := midway(t)
	inWorker(t, `await chrome.tabs.update(%d, {url: %q})`, tabsAt(t, site.URL)[0].Get("id").Int(), site.Other)
	rig.Stopped(t, awaited(t, id), schemas.OriginBlocked)
	rig.Completed(t, jev.Patch(t, id, schemas.Spec{Steps: steps{{Op: schemas.OpBack}, click("Second")}}))
	site.Expect(t, "first", "second")
}

func TestASleepingTabIsWoken(t *testing.T) {
	for name, sleep := range map[string]func(t *testing.T, url string, tab int64){
		"discarded": func(t *testing.T, _ string, tab int64) { inWorker(t, `await chrome.tabs.discard(%d)`, tab) },
		"frozen": func(t *testing.T, url string, _ int64) {
			require.NoError(t, send(t, url, rig.Call{Method: "Page.setWebLifecycleState", Params: map[string]any{"state": "frozen"}}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := rig.Page(t, `<button onclick="setTimeout(() => report('awake'))">Open</button>`)
			sleep(t, site.URL, userTab(t, site.URL+"/", false))
			rig.Completed(t, run(t, site.URL, click("Open")))
			site.Expect(t, "awake")
			require.Len(t, tabsAt(t, site.URL), 1)
		})
	}
}

func TestAPageStuckInAScriptCanBeReloaded(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<button onclick="report('first'); for (;;);">First</button>
		<button onclick="report('second')">Second</button>`)
	// Tabs of one site can share a process, and every other test's is 127.0.0.1.
	summary := run(t, site.Other, click("First"), click("Second"))
	rig.Stopped(t, summary, schemas.UncertainAction)
	require.Contains(t, summary.Message, "does not answer")
	rig.Completed(t, jev.Patch(t, summary.ID, schemas.Spec{Steps: steps{{Op: schemas.OpReload}, click("Second")}}))
	site.Expect(t, "first", "second")
}

func TestADialogAndASecretOutliveTheWorker(t *testing.T) {
	const secret = "plum-7731-Stone"
	site := rig.Serve(t, pages{"/other": `<p>Other`, "/": `<input id="f" aria-label="Key"><button onclick="confirm('Sure?') && document.body.append('Key is ' + $('f').value)">Tidy</button>`})
	userTab(t, site.URL+"/other", false)
	tab := userTab(t, site.URL+"/", false)
	enter := act(schemas.OpFillSecret, "Key")
	enter.Secret = "Key"
	waiting := jev.Finish(t, schemas.Spec{
		URL: site.URL, Browser: schemas.BrowserExtension, Steps: steps{enter, click("Tidy")},
		Secrets: []schemas.Secret{{Label: "Key", Text: secret, Origin: site.URL}},
	})
	inWorker(t, `globalThis.old = true`)
	stopWorker(t, site.URL+"/other")
	require.NoError(t, send(t, site.URL+"/other", rig.Call{Method: "Page.reload"}))
	awaitLink(t)
	require.False(t, inWorker(t, `return globalThis.old`).Exists())
	rig.Completed(t, jev.Approve(t, waiting))

	later := run(t, site.URL, schemas.Step{Op: schemas.OpCollect, Target: &schemas.Target{Name: "Key is"}})
	require.Contains(t, later.Evidence[0].Snapshot, "Key is [hidden:")
	require.Equal(t, tab, tabsAt(t, site.URL)[1].Get("id").Int())
}

func TestALoginFinishesBesideAPasswordManager(t *testing.T) {
	for _, query := range []string{"", "?early"} {
		t.Run("managed"+query, func(t *testing.T) {
			site := rig.Serve(t, pages{"/managed": `<input id="u" aria-label="User" onkeyup=""><input id="p" type="password" aria-label="Password">
				<button onclick="report($('u').value + ' ' + $('p').value + ' ' + shown)">Next</button><script>let shown = false;
				document.addEventListener('menushown', () => { shown = true }); onfocusin = () => setTimeout(() => {}, 300);
				$('u').addEventListener('focus', () => setTimeout(() => {}, 400))</script>`})
			if query != "" {
				userTab(t, site.URL+"/managed"+query, false)
			}
			enter := act(schemas.OpFillSecret, "Password")
			enter.Secret = "Login"
			rig.Completed(t, jev.Finish(t, schemas.Spec{
				URL: site.URL + "/managed" + query, Browser: schemas.BrowserExtension, Steps: steps{fill("User", "ada.lovelace"), enter, click("Next")},
				Secrets: []schemas.Secret{{Label: "Login", Text: "pear-19-Moss", Origin: site.URL}},
			}))
			site.Expect(t, "ada.lovelace pear-19-Moss true")
		})
	}
}

func TestAnOutdatedWorkerIsReloaded(t *testing.T) {
	t.Parallel()
	own := rig.New(t)
	browser := own.Chrome(t, rig.ChromeOptions{})
	holds := func(script string) {
		eventually(t, func(c *assert.CollectT) {
			value, err := browser.Eval(rig.Worker, script)
			assert.True(c, value.Bool(), "%s: %v", script, err)
		})
	}
	worker := filepath.Join(own.Data.Extension(), "worker.js")
	current, err := os.ReadFile(worker)
	require.NoError(t, err)

	// This worker names another build, and by the time it connects the files on disk are current again.
	// It reports its own start, since a debugger that attaches to a worker as it starts can hold it up.
	site := rig.Page(t, openButton)
	old := strings.ReplaceAll(string(current), extension.Build(), "old") + ";fetch('" + site.URL + "/report', {method: 'POST', body: 'old'});"
	require.NoError(t, os.WriteFile(worker, []byte(old), 0o600))
	holds(`chrome.storage.local.set({disconnected: true}).then(() => setTimeout(() => chrome.runtime.reload(), 200))`)
	eventually(t, func(c *assert.CollectT) { assert.Contains(c, site.Reports(), "old") })
	require.NoError(t, os.WriteFile(worker, current, 0o600))
	holds(`void chrome.storage.local.set({disconnected: false}) ?? true`)

	eventually(t, func(c *assert.CollectT) {
		pongs, err := own.Ping(t.Context())
		if assert.NoError(c, err) && assert.Len(c, pongs, 1) {
			assert.False(c, pongs[0].Profile.Outdated)
		}
	})
	rig.Completed(t, own.Finish(t, schemas.Spec{URL: site.URL, Browser: schemas.BrowserExtension, Steps: steps{click("Open")}}))
}
