package rig

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// prelude gives each page $(id), and report(text), by which it tells the test what it received.
const prelude = `<!doctype html><meta charset="utf-8"><script>const $ = (id) => document.getElementById(id);
const report = (text) => { const r = new XMLHttpRequest(); r.open('POST', '/report', false); try { r.send(String(text)); } catch { navigator.sendBeacon('/report', String(text)); } };</script>`

// Site serves test pages on loopback.
type Site struct {
	// URL is the site's origin, and Other a cross-site origin with the same pages. Pages may hold them as
	// {{self}} and {{other}}.
	URL, Other string
	// Mux takes further routes. /delay?ms=N answers after that long.
	Mux *http.ServeMux

	mu      sync.Mutex
	reports []string
}

// Page serves one page at /.
func Page(t testing.TB, html string) *Site { return Serve(t, map[string]string{"/": html}) }

// Serve serves pages by their paths until the test ends.
func Serve(t testing.TB, pages map[string]string) *Site {
	s := &Site{Mux: http.NewServeMux()}
	server := httptest.NewUnstartedServer(s.Mux)
	s.URL = "http://" + server.Listener.Addr().String()
	s.Other = strings.Replace(s.URL, "127.0.0.1", "localhost", 1)
	for path, html := range pages {
		html = strings.NewReplacer("{{self}}", s.URL, "{{other}}", s.Other).Replace(html)
		if strings.HasSuffix(path, "/") {
			path += "{$}"
		}
		s.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, prelude, html)
		})
	}
	s.Mux.HandleFunc("/report", func(_ http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.reports = append(s.reports, string(text))
	})
	s.Mux.HandleFunc("/delay", func(_ http.ResponseWriter, r *http.Request) {
		ms, _ := strconv.Atoi(r.FormValue("ms"))
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
		case <-r.Context().Done():
		}
	})
	server.Start()
	t.Cleanup(func() {
		// The browser would send a request that is cut off again, and Close would wait for that.
		_ = server.Listener.Close()
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

// Reports gives what the pages have reported so far. A report is synchronous, so it is here once its handler has run.
func (s *Site) Reports() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.reports)
}

// Expect fails the test unless the pages come to have reported exactly this.
func (s *Site) Expect(t testing.TB, want ...string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.Equal(c, want, s.Reports()) }, 10*time.Second, 5*time.Millisecond)
}
