package installer_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/client"
)

// newShop serves a page whose button reveals a text.
func newShop(t *testing.T) string {
	shop := rig.Page(t, `<button onclick="fetch('/stock').then(r => r.text()).then(text => out.textContent = text)">Show stock</button><p id=out>`)
	shop.Mux.HandleFunc("/stock", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Seven in stock") })
	return shop.URL
}

func (h *home) taskFile(shop, browser string) string {
	task, err := json.Marshal(map[string]any{
		"url": shop, "browser": browser, "headless": true,
		"steps":  []any{map[string]any{"op": "click", "target": map[string]string{"name": "Show stock"}}},
		"checks": []any{map[string]string{"kind": "text_contains", "value": "Seven in stock"}},
	})
	require.NoError(h, err)
	write(h.T, h.path("task.json"), string(task))
	return h.path("task.json")
}

func (h *home) runTask(browser string) {
	h.Helper()
	result := h.jev("run", h.taskFile(newShop(h.T), browser))
	require.Equal(h, "completed", gjson.Get(result, "status").String(), result)
}

// startChrome stands in for the user's own browser, which reaches the service through the native host alone.
func (h *home) startChrome() {
	// Chrome turns an unpacked extension off at its first reload, unless Developer mode is on.
	write(h.T, h.browserDir()+"/Default/Preferences", `{"extensions":{"ui":{"developer_mode":true}}}`)
	user := rig.Rig{Client: &client.Client{Data: h.data, Program: h.launcher(), Env: h.env}, Home: h.dir}
	user.With("LANG=C.UTF-8").Chrome(h.T, rig.ChromeOptions{Installed: h.browserDir()})
}

func (h *home) awaitStatus(field, want string) {
	h.Helper()
	var last string
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		// A service that is just giving way may fail the call.
		if last, _ = h.try(h.launcher(), "status"); gjson.Get(last, field).String() == want {
			return
		}
	}
	require.FailNow(h, field+" never became "+want, last)
}

// doctor gives the last finding for each link.
func (h *home) doctor() map[string]gjson.Result {
	output, code := h.try(rig.Binary(), "doctor", "--json")
	require.Equal(h, strings.Contains(output, `"level":"failed"`), code == 2, output)
	findings := map[string]gjson.Result{}
	for line := range strings.Lines(output) {
		findings[gjson.Get(line, "link").String()] = gjson.Parse(line)
	}
	return findings
}
