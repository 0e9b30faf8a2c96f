// Package task keeps the service's tasks: it starts, stops and resumes their runs, and shapes what callers see.
package task

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"jevbrowser/host/bridge"
	"jevbrowser/host/config"
	"jevbrowser/host/lazy"
	"jevbrowser/host/loop"
	"jevbrowser/host/notify"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/host/records/extract"
	"jevbrowser/host/store"
	"jevbrowser/schemas"
)

const (
	maxRunning = 16
	// keptStopped is how many stopped tasks stay in memory, besides those that wait with a secret.
	keptStopped = 64
	maxKept     = 1000
)

var sessionPattern = lazy.Regexp(`^[A-Za-z0-9_.:-]{0,128}$`)

// Options are what a manager is built from.
type Options struct {
	Data  config.DataDir
	Store *store.Store
	Hub   *bridge.Hub
	// Changed is raised whenever a task changes.
	Changed   *notify.Signal
	Dashboard string
	// OwnSettings stand in for a caller's, when the side panel or the dashboard asks.
	OwnSettings func() (schemas.Caller, error)
}

// Manager owns all tasks.
type Manager struct {
	Options
	browsers *browsers
	stopFile *stopFile
	// visits bounds the tabs that are open for extractions, and extractions keeps their later pages.
	visits      chan struct{}
	extractions extract.Shelf

	// control lets one request at a time start or stop runs. It is never held while waiting for a browser.
	control sync.Mutex
	closed  bool
	runs    sync.WaitGroup

	mu    sync.Mutex
	tasks map[string]*task
}

// task is a task in memory. Its history and evidence are in the store alone.
type task struct {
	id, session string
	redactor    policy.Redactor
	tab         bridge.Tab
	// aiming is held while the tab gets its browser and scope, so that a reader cannot undo those of a new run.
	aiming sync.Mutex
	// removed stops a request that found the task before it was deleted. Manager.control guards it.
	removed bool

	mu sync.Mutex
	// spec holds the real texts, as far as this service has been given them.
	spec     schemas.Spec
	progress schemas.Progress
	caller   *schemas.Caller
	// hiddenInput is a digest of the latest run request with its hidden texts.
	hiddenInput string
	// replayed is the recipe that the task began as, until it completes. Manager.control guards it.
	replayed *schemas.Recipe
	// began is when its latest run started.
	began time.Time
	// scriptValue is what the latest script gave, until the task runs again.
	scriptValue string
	// stop interrupts the run, and is nil when there is none.
	stop      context.CancelCauseFunc
	cancelled bool
	used      time.Time
	forget    *time.Timer
	// book holds the pages that a caller is reading, for as long as the copy of the page is kept.
	book *book
}

// New makes a manager, and hands back the tasks that an earlier service left running.
func New(options Options) (*Manager, error) {
	m := &Manager{Options: options, tasks: map[string]*task{}, browsers: newBrowsers(options), visits: make(chan struct{}, maxRunning)}
	m.stopFile = watchStopFile(m.stopWhereForbidden)
	left, err := m.Store.Running()
	for _, id := range left {
		if _, err := m.load(id); err != nil {
			slog.Error("cannot recover a task", "id", id, "error", err)
		}
	}
	return m, err
}

// Close pauses every running task, and ends the browsers that were launched.
func (m *Manager) Close() {
	m.control.Lock()
	m.closed = true
	m.control.Unlock()
	for _, t := range m.inMemory() {
		t.interrupt(schemas.ServiceRestarted, restartedMessage)
	}
	m.runs.Wait()
	m.stopFile.close()
	m.browsers.close()
}

const restartedMessage = "The service stopped while the task ran. Nothing is repeated: resume to go on."

func (m *Manager) inMemory() []*task {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := make([]*task, 0, len(m.tasks))
	for _, t := range m.tasks {
		all = append(all, t)
	}
	return all
}

func (m *Manager) running() []*task {
	return slices.DeleteFunc(m.inMemory(), func(t *task) bool { return t.state().Status != schemas.Running })
}

func newTask(id, session string) *task {
	t := &task{id: id, session: session, used: time.Now()}
	t.tab.Task, t.tab.Redactor = id, &t.redactor
	return t
}

// find gives the task that a request names, if its session may see it.
func (m *Manager) find(request schemas.TaskRequest) (*task, error) {
	if err := checkRequest(request); err != nil {
		return nil, err
	}
	t, err := m.load(request.ID)
	switch {
	case errors.Is(err, store.ErrNoTask):
		return nil, fmt.Errorf("there is no task %q: the status lists the ids", page.Clip(request.ID, 64))
	case err == nil && request.SessionID != "" && t.session != request.SessionID:
		return nil, errors.New("that task belongs to another session: give its sessionId, or start a task of your own")
	}
	return t, err
}

func checkRequest(request schemas.TaskRequest) error {
	switch {
	case !sessionPattern().MatchString(request.SessionID):
		return errors.New("sessionId takes 1 to 128 letters, digits and _.:-")
	case request.WaitMs < 0 || request.WaitMs > int(schemas.MaxWait.Milliseconds()):
		return fmt.Errorf("a wait is from 0 to %d ms: wait again for a longer task", schemas.MaxWait.Milliseconds())
	case request.Index < 0:
		return errors.New("index counts from 0")
	}
	return nil
}

func (m *Manager) load(id string) (*task, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t := m.tasks[id]; t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.used = time.Now()
		return t, nil
	}
	stored, err := m.Store.Task(id)
	if err != nil {
		return nil, err
	}
	t := newTask(id, stored.Session)
	t.spec, t.progress = stored.Spec, stored.Progress
	t.tab.CountTroubles(t.progress.Troubles)
	if t.progress.Status == schemas.Running {
		if err := m.recover(t); err != nil {
			return nil, err
		}
	}
	m.keep(t)
	return t, nil
}

// recover gives a true status to a task whose run ended with no word to the store.
func (m *Manager) recover(t *task) error {
	progress := &t.progress
	progress.Reason, progress.Message = schemas.ServiceRestarted, restartedMessage
	if progress.InFlight {
		history, err := m.Store.History(t.id, progress.Steps)
		if err != nil || len(history) == 0 {
			return errors.Join(errors.New("the task's history cannot be read"), err)
		}
		progress.Reason, progress.Message = schemas.UncertainAction, "The service stopped. "+loop.UncertainMessage(history[len(history)-1])
		progress.Pending = &schemas.Pending{Kind: "review", Context: history[len(history)-1].Label}
	}
	progress.Status, progress.InFlight = progress.Reason.Status(), false
	_ = m.Store.Save(t.id, *progress, nil, nil) // If the disk is full, the next load comes to the same.
	return nil
}

// keep holds a task in memory, and lets the longest unused one go when there are many. m.mu is held.
func (m *Manager) keep(added *task) {
	m.tasks[added.id] = added
	if len(m.tasks) <= keptStopped {
		return
	}
	var oldest *task
	// A request may still hold a task that was used a moment ago.
	oldestUse := time.Now().Add(-time.Second)
	for _, t := range m.tasks {
		t.mu.Lock()
		needed := !t.progress.Status.Ended() && (hidesText(t.spec) || t.progress.Reason == schemas.StoreFailed) && len(m.tasks) < maxKept
		if t.stop == nil && !needed && t.used.Before(oldestUse) {
			oldest, oldestUse = t, t.used
		}
		t.mu.Unlock()
	}
	if oldest != nil {
		delete(m.tasks, oldest.id)
		m.keep(added)
	}
}

func (t *task) state() schemas.Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.progress
}

// snapshot gives the spec with the progress that belongs to it.
func (t *task) snapshot() (schemas.Spec, schemas.Progress) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.spec, t.progress
}

func (t *task) interrupt(reason schemas.Reason, message string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stop != nil {
		t.stop(&loop.Interrupt{Reason: reason, Message: message})
	}
}
