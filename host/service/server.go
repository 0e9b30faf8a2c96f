package service

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"

	"jevbrowser/extension"
	"jevbrowser/host/bridge"
	"jevbrowser/host/task"
)

// server guards the endpoint. Any program and any web page on this machine can reach a loopback port, so
// each request must show a token, and a browser's must come from the extension or the dashboard.
type server struct {
	host                        string
	clientToken, extensionToken string
	hub                         *bridge.Hub
	tasks                       *task.Manager
	end                         context.CancelFunc
}

func (s *server) origin() string { return "http://" + s.host }

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /bridge", s.serveBridge)
	routeDashboard(mux)
	methods := s.methods()
	mux.HandleFunc("POST /api/{method}", func(w http.ResponseWriter, r *http.Request) { s.serveCall(w, r, methods) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Another name that resolves to loopback would make this the same origin as a stranger's page.
		if origin := r.Header.Get("Origin"); r.Host != s.host || origin != "" && origin != extension.Origin && origin != s.origin() {
			refuse(w, http.StatusForbidden, errors.New("only JEV's own clients may use this endpoint"))
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func matches(given, token string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
}

var errToken = errors.New("the token is wrong or from an earlier service")

func (s *server) serveBridge(w http.ResponseWriter, r *http.Request) {
	if !matches(r.URL.Query().Get("token"), s.extensionToken) {
		refuse(w, http.StatusUnauthorized, errToken)
		return
	}
	upgrader := websocket.Upgrader{
		ReadBufferSize: 64 << 10,
		CheckOrigin:    func(r *http.Request) bool { return r.Header.Get("Origin") == extension.Origin },
	}
	if socket, err := upgrader.Upgrade(w, r, nil); err == nil {
		s.hub.Serve(socket)
	}
}

func (s *server) serveCall(w http.ResponseWriter, r *http.Request, methods map[string]method) {
	token, ctx := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.Context()
	switch fromExtension := r.Header.Get("Origin") == extension.Origin; {
	case fromExtension && matches(token, s.extensionToken):
		ctx = task.FromPanel(ctx)
	case fromExtension || !matches(token, s.clientToken):
		refuse(w, http.StatusUnauthorized, errToken)
		return
	}
	call, known := methods[r.PathValue("method")]
	if !known {
		refuse(w, http.StatusNotFound, errors.New("the running service is older than this client: run `jev service restart`"))
		return
	}
	answer(ctx, w, r, call)
}
