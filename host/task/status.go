package task

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	defaultTaskLines = 10
	maxTaskLines     = 500
	pingWithin       = 5 * time.Second
)

// program is resolved at the start, since an update may turn a link in its path to another release.
var program = func() string {
	path, _ := os.Executable()
	path, _ = filepath.EvalSymlinks(path)
	return path
}()

// Status gives the service's state, and the tasks that the caller may see.
func (m *Manager) Status(ctx context.Context, request schemas.StatusRequest) (*schemas.ServiceStatus, error) {
	if err := checkRequest(schemas.TaskRequest{SessionID: request.SessionID, WaitMs: request.WaitMs, Index: min(request.Limit, request.Offset)}); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, time.Duration(request.WaitMs)*time.Millisecond)
	defer cancel()
	m.Changed.Until(waiting, func() bool { return m.Changed.Count() != request.After })

	// Settings that cannot be read are reported when a task needs them.
	caller, _ := m.callerFor(ctx, &task{}, request.Caller)
	status := &schemas.ServiceStatus{
		Configured: caller.Provider.Configured(), Model: cmp.Or(caller.Provider.Model, "local"),
		SessionID: request.SessionID, Dashboard: m.Dashboard, Revision: m.Changed.Count(), Extension: m.extensionStatus(),
		Defaults: schemas.Defaults{Browser: schemas.BrowserExtension, MinConfidence: *settled(schemas.Spec{}, caller).MinConfidence},
		Service:  schemas.ServiceInfo{PID: os.Getpid(), Version: schemas.Version, Program: program, Running: len(m.running()), PanelOnly: m.PanelOnly()},
	}
	lines := m.Store.Lines
	if request.Current {
		lines = m.Store.CurrentLines
	}
	var err error
	if status.Tasks, err = lines(request.SessionID, min(cmp.Or(request.Limit, defaultTaskLines), maxTaskLines), request.Offset); err != nil {
		return nil, err
	}
	// Memory is ahead of the store when the disk is full.
	live := map[string]*task{}
	for _, t := range m.inMemory() {
		live[t.id] = t
	}
	for i, line := range status.Tasks {
		if t := live[line.ID]; t != nil {
			line = line.With(t.state())
		}
		line.Message = page.Clip(line.Message, 160)
		status.Tasks[i] = line
	}
	if len(status.Tasks) > 0 && request.SessionID != "" && request.Offset == 0 {
		status.CurrentTaskID = &status.Tasks[0].ID
	}
	return status, nil
}

func (m *Manager) extensionStatus() schemas.ExtensionStatus {
	status := schemas.ExtensionStatus{Profiles: []schemas.Profile{}}
	for _, link := range m.Hub.Own() {
		status.Connected, status.Pending, status.Profiles = true, status.Pending+link.Pending(), append(status.Profiles, link.Profile)
	}
	for _, t := range m.running() {
		if spec, _ := t.snapshot(); spec.Browser == schemas.BrowserExtension {
			status.Busy, status.Tabs = true, status.Tabs+1
		}
	}
	return status
}

// Ping makes a round trip to the extension of each connected profile.
func (m *Manager) Ping(ctx context.Context, _ schemas.Empty) ([]schemas.Pong, error) {
	ctx, cancel := context.WithTimeout(ctx, pingWithin)
	defer cancel()
	pongs := []schemas.Pong{}
	for _, link := range m.Hub.Own() {
		began, pong := time.Now(), schemas.Pong{Profile: link.Profile}
		if _, err := link.Call(ctx, schemas.Command{Ping: &schemas.Empty{}}); err != nil {
			pong.Error = err.Error()
		}
		pong.Ms = float64(time.Since(began).Microseconds()) / 1000
		pongs = append(pongs, pong)
	}
	return pongs, nil
}
