package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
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

func newSite(files fs.FS, choosers []byte) *site {
	s := &site{files: files}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(s.files))
	routes.HandleFunc("/choosers.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = w.Write(choosers)
	})
	routes.HandleFunc("/miniwob/{page}", s.servePage)
	routes.HandleFunc("/episodes/{name}", s.connect)
	s.Server = httptest.NewServer(routes)
	return s
}

// tasksIn gives a queue of the tasks that match a pattern.
func tasksIn(files fs.FS, patterns []string) (<-chan string, error) {
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	var tasks []string
	for _, pattern := range patterns {
		pages, err := fs.Glob(files, "miniwob/"+pattern+".html")
		if err != nil || len(pages) == 0 {
			return nil, fmt.Errorf("no task matches %q in $MINIWOB_DIR/miniwob/html/miniwob", pattern)
		}
		for _, page := range pages {
			tasks = append(tasks, strings.TrimSuffix(path.Base(page), ".html"))
		}
	}
	queue := make(chan string, len(tasks))
	for _, task := range slices.Compact(slices.Sorted(slices.Values(tasks))) {
		queue <- task
	}
	close(queue)
	return queue, nil
}

func (s *site) servePage(w http.ResponseWriter, r *http.Request) {
	page, err := fs.ReadFile(s.files, "miniwob/"+r.PathValue("page"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(append(page, `<script src="/choosers.js"></script>`...))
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
