// Package collector tests what the extension reads from a page. It talks to the extension as the service
// does, with no service between, so that it sees every node.
package collector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/extension"
	"jevbrowser/host/bridge"
	"jevbrowser/host/config"
	"jevbrowser/host/launch"
	"jevbrowser/host/locate"
	"jevbrowser/host/nativemsg"
	"jevbrowser/host/notify"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

const endpointVariable = "JEV_TEST_ENDPOINT"

var (
	pages    = filepath.Join(rig.Root(), "testdata", "pages")
	cleanups []func()
	tasks    atomic.Int32
)

func TestMain(m *testing.M) {
	// The browser starts this program as its native host.
	if endpoint := os.Getenv(endpointVariable); endpoint != "" {
		reply := schemas.NativeReply{Endpoint: endpoint, Token: "test", Instance: os.Getenv(nativemsg.InstanceVariable)}
		if err := errors.Join(nativemsg.Read(os.Stdin, new(json.RawMessage)), nativemsg.Write(os.Stdout, reply)); err != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
	m.Run()
	for i := len(cleanups) - 1; i >= 0; i-- {
		cleanups[i]()
	}
}

var connection = sync.OnceValues(func() (*bridge.Link, error) {
	hub := &bridge.Hub{Build: extension.Build(), OnEvent: func(schemas.Event) {}, Changed: &notify.Signal{}}
	upgrader := websocket.Upgrader{CheckOrigin: func(r *http.Request) bool { return r.Header.Get("Origin") == extension.Origin }}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket, err := upgrader.Upgrade(w, r, nil); err == nil {
			hub.Serve(socket)
		}
	}))
	home, err := os.MkdirTemp("", "jev-")
	if err != nil {
		return nil, err
	}
	cleanups = append(cleanups, server.Close, func() { _ = os.RemoveAll(home) })
	browser, err := launch.Start(launch.Options{
		Data: config.DataDir(home), Executable: os.Getenv("JEV_BROWSER_EXECUTABLE"), Headless: true,
		Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, endpointVariable + "=" + server.URL},
	})
	if err != nil {
		return nil, err
	}
	cleanups = append(cleanups, browser.Close)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if link := hub.Await(ctx, browser.Instance); link != nil {
		return link, nil
	}
	return nil, errors.New("the extension did not connect")
})

// tab is a tab with the page that it last showed.
type tab struct {
	*bridge.Tab
	t    testing.TB
	page *page.Page
}

func open(t testing.TB, address string) *tab {
	t.Helper()
	link, err := connection()
	require.NoError(t, err)
	scope, err := policy.NewScope(address, nil)
	require.NoError(t, err)
	opened := &tab{t: t, Tab: &bridge.Tab{Task: fmt.Sprint("task", tasks.Add(1)), Redactor: &policy.Redactor{}}}
	opened.Attach(func(context.Context) (*bridge.Link, error) { return link, nil })
	opened.Confine(&scope)
	t.Cleanup(func() { opened.Release(true) })
	opened.page, err = opened.Open(t.Context(), schemas.Open{URL: address})
	require.NoError(t, err)
	return opened
}

func openHTML(t testing.TB, html string) *tab { return open(t, rig.Page(t, html).URL) }

// servePages serves testdata/pages, with the folder's scripts as they are.
func servePages(t testing.TB) *rig.Site {
	sources := map[string]string{}
	for _, pattern := range []string{"*.html", "parts/*.html"} {
		paths, _ := filepath.Glob(filepath.Join(pages, pattern))
		for _, path := range paths {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			sources[strings.TrimPrefix(path, pages)] = string(source)
		}
	}
	site := rig.Serve(t, sources)
	site.Mux.Handle("/parts/", http.FileServer(http.Dir(pages)))
	return site
}

func (b *tab) observe(fresh bool) *page.Page {
	b.t.Helper()
	var err error
	b.page, err = b.Observe(b.t.Context(), schemas.Observe{Fresh: fresh})
	require.NoError(b.t, err)
	return b.page
}

func (b *tab) node(name string) *schemas.Node {
	b.t.Helper()
	found := locate.Find(b.page, schemas.Target{Name: name}, locate.Read)
	require.Len(b.t, found, 1, "%q in\n%s", name, outline(b.page))
	return found[0]
}

func (b *tab) act(action schemas.Action) schemas.Effect {
	effect, seen := b.Act(b.t.Context(), action)
	require.NotNil(b.t, seen, "%+v", effect.Failure)
	b.page = seen
	return effect
}

func (b *tab) do(op schemas.Op, name string) {
	b.t.Helper()
	require.Nil(b.t, b.act(schemas.Action{Op: op, Ref: b.node(name).Ref}).Failure)
}

func (b *tab) text() string { return page.Text(b.page.Nodes) }
