package task

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"jevbrowser/host/bridge"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// stopFile halts an action that is under way when the stop file appears. Each action also looks for the
// file first, so a folder that cannot be watched only makes the stop later.
type stopFile struct{ watcher *fsnotify.Watcher }

func watchStopFile(onCreate func()) *stopFile {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		slog.Warn("cannot watch for the stop file", "error", err)
		return &stopFile{}
	}
	go func() {
		for {
			select {
			case event, open := <-watcher.Events:
				if !open {
					return
				}
				if event.Has(fsnotify.Create) {
					onCreate()
				}
			case err := <-watcher.Errors:
				slog.Debug("the watch for the stop file", "error", err)
			}
		}
	}()
	return &stopFile{watcher}
}

func (s *stopFile) watch(paths []string) {
	for _, path := range paths {
		if s.watcher != nil {
			_ = s.watcher.Add(filepath.Dir(path))
		}
	}
}

func (s *stopFile) close() {
	if s.watcher != nil {
		_ = s.watcher.Close()
	}
}

// stopFiles are the usual place, and those that the service and the task's caller were told of.
func (m *Manager) stopFiles(caller *schemas.Caller) []string {
	paths := []string{m.Data.DefaultStopFile(), m.Data.StopFile()}
	if caller != nil && caller.StopFile != "" {
		paths = append(paths, caller.StopFile)
	}
	return paths
}

func (m *Manager) stopWhereForbidden() {
	for _, t := range m.running() {
		m.stopIfForbidden(t)
	}
}

func (m *Manager) stopIfForbidden(t *task) {
	if path := m.presentStopFile(t); path != "" {
		t.interrupt(schemas.Requested, fmt.Sprintf("The stop file %s exists, so JEV sends no input. Resume once the user has removed it.", path))
	}
}

func (m *Manager) presentStopFile(t *task) string {
	t.mu.Lock()
	paths := m.stopFiles(t.caller)
	t.mu.Unlock()
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}

// guardedTab looks for the stop file before each action. An interrupted context sends nothing.
type guardedTab struct {
	*bridge.Tab
	guard func()
}

func (g guardedTab) Act(ctx context.Context, action schemas.Action) (schemas.Effect, *page.Page) {
	g.guard()
	return g.Tab.Act(ctx, action)
}
