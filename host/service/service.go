// Package service is the one process that owns a data folder. It serves clients and the extension on loopback.
package service

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"jevbrowser/extension"
	"jevbrowser/host/bridge"
	"jevbrowser/host/config"
	"jevbrowser/host/notify"
	"jevbrowser/host/page"
	"jevbrowser/host/store"
	"jevbrowser/host/task"
	"jevbrowser/schemas"
)

// lockWithin outlasts the moment for which a client takes the lock to see whether it is free.
const lockWithin = 300 * time.Millisecond

// ErrOwned says that another service owns the data folder.
var ErrOwned = errors.New("another service is running")

// Options are what a service is started with.
type Options struct {
	Data config.DataDir
	// OwnSettings stand in for a caller's, when the side panel or the dashboard asks.
	OwnSettings func() (schemas.Caller, error)
	// Upkeep, if set, is called once the data folder is this service's, before it listens.
	Upkeep func(context.Context)
}

// Run serves until ctx ends.
func Run(ctx context.Context, options Options) error {
	data := options.Data
	lock, err := own(ctx, data)
	if err != nil {
		return err
	}
	defer lock.Close()
	// Until the next owner has written its id, this one's would vouch for an endpoint that is gone.
	defer func() { _ = os.Truncate(data.Lock(), 0) }()
	ctx, end := context.WithCancel(ctx)
	defer end()
	if options.Upkeep != nil {
		options.Upkeep(ctx)
	}
	db, err := store.Open(data.Database())
	if err != nil {
		return err
	}
	defer db.Close()
	listener, err := listen(data)
	if err != nil {
		return err
	}
	defer listener.Close()

	changed := new(notify.Signal)
	changed.Raise() // so that no revision is the zero of a request that names none
	s := &server{host: listener.Addr().String(), clientToken: rand.Text(), extensionToken: rand.Text(), end: end}
	s.hub = &bridge.Hub{Build: extension.Build(), Changed: changed, Name: func(hello schemas.Hello) string { return profileName(db, hello) }}
	s.tasks, err = task.New(task.Options{
		Data: data, Store: db, Hub: s.hub, Changed: changed, Dashboard: s.origin() + "/", OwnSettings: options.OwnSettings,
	})
	if err != nil {
		return err
	}
	s.hub.OnEvent = s.tasks.OnEvent
	web := &http.Server{Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = web.Serve(listener) }()
	defer shutDown(web, s.tasks)
	if err := errors.Join(s.publish(data.ExtensionEndpoint(), s.extensionToken), s.publish(data.Endpoint(), s.clientToken)); err != nil {
		return fmt.Errorf("cannot write the endpoint files: %w", err)
	}
	slog.Info("service started", "version", schemas.Version, "address", s.host)
	<-ctx.Done()
	return nil
}

// shutDown lets those who wait for a task hear that it is paused.
func shutDown(web *http.Server, tasks *task.Manager) {
	tasks.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	_ = web.Shutdown(ctx)
}

// own takes the data folder's lock, and writes this process's id into it.
func own(ctx context.Context, data config.DataDir) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(data.Lock()), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(data.Lock())
	waiting, cancel := context.WithTimeout(ctx, lockWithin)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, 2*time.Millisecond); err != nil {
		if waiting.Err() != nil {
			return nil, ErrOwned
		}
		return nil, err
	}
	_ = os.Remove(data.Stopped())
	owner, _ := json.Marshal(schemas.Owner{PID: os.Getpid()})
	return lock, os.WriteFile(data.Lock(), owner, 0o600)
}

// listen takes the last service's port if it is free, so that the dashboard's address lasts.
func listen(data config.DataDir) (net.Listener, error) {
	var last schemas.Endpoint
	content, _ := os.ReadFile(data.Endpoint())
	_ = json.Unmarshal(content, &last)
	if address, err := url.Parse(last.URL); err == nil && address.Port() != "" {
		if listener, err := net.Listen("tcp", "127.0.0.1:"+address.Port()); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp", "127.0.0.1:0")
}

func (s *server) publish(path, token string) error {
	content, _ := json.Marshal(schemas.Endpoint{URL: s.origin(), Token: token, PID: os.Getpid()})
	// A new file, since an old one would keep whatever mode it has.
	_ = os.Remove(path)
	return os.WriteFile(path, content, 0o600)
}

func profileName(db *store.Store, hello schemas.Hello) string {
	browser := page.Clip(hello.Browser, 40)
	name, err := db.ProfileName(hello.ProfileID, browser)
	if err != nil {
		slog.Error("cannot record a profile's name", "error", err)
		return browser + " " + page.Clip(hello.ProfileID, 8)
	}
	return name
}
