package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gorilla/websocket"
)

// site serves the suite on loopback, with the choosers added to each task's page.
type site struct {
	*httptest.Server
	files fs.FS
	// awaited maps an episode's name to the channel on which its chooser's connection arrives.
	awaited sync.Map
}

func newSite(checkout, choosers string) (*site, error) {
	bundle, err := os.ReadFile(choosers)
	if err != nil {
		return nil, err
	}
	s := &site{files: os.DirFS(filepath.Join(checkout, "miniwob", "html"))}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(s.files))
	routes.HandleFunc("/choosers.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Write(bundle)
	})
	routes.HandleFunc("/miniwob/{page}", s.servePage)
	routes.HandleFunc("/episodes/{name}", s.connect)
	s.Server = httptest.NewServer(routes)
	return s, nil
}

func (s *site) tasks(patterns []string) ([]string, error) {
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	var tasks []string
	for _, pattern := range patterns {
		pages, err := fs.Glob(s.files, "miniwob/"+pattern+".html")
		if err != nil || len(pages) == 0 {
			return nil, fmt.Errorf("no task matches %q in $MINIWOB_DIR/miniwob/html/miniwob", pattern)
		}
		for _, page := range pages {
			tasks = append(tasks, strings.TrimSuffix(path.Base(page), ".html"))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(tasks))), nil
}

func (s *site) servePage(w http.ResponseWriter, r *http.Request) {
	page, err := fs.ReadFile(s.files, "miniwob/"+r.PathValue("page"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Write(append(page, `<script src="/choosers.js"></script>`...))
}

// await gives the address of an episode, and the channel on which its chooser will connect.
func (s *site) await(task string, seed int) (string, <-chan *websocket.Conn) {
	arrival := make(chan *websocket.Conn, 1)
	s.awaited.Store(fmt.Sprint(task, "-", seed), arrival)
	return fmt.Sprintf("%s/miniwob/%s.html?seed=%d", s.URL, task, seed), arrival
}

// connect takes a WebSocket, since JEV would wait for a request as it does for a page's own.
func (s *site) connect(w http.ResponseWriter, r *http.Request) {
	arrival, ok := s.awaited.LoadAndDelete(r.PathValue("name"))
	if !ok {
		http.NotFound(w, r)
		return
	}
	if link, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil {
		arrival.(chan *websocket.Conn) <- link
	}
}
