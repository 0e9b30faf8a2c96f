// Package doctor tests each link between a coding agent and the extension.
package doctor

import (
	"context"

	"jevbrowser/installer"
)

// Level is how a link stands.
type Level string

// The levels. A note stops no task.
const (
	OK     Level = "ok"
	Note   Level = "note"
	Failed Level = "failed"
)

// Finding is the result for one link.
type Finding struct {
	Level  Level  `json:"level"`
	Link   string `json:"link"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

const reinstall = "run `jev install`"

type examination struct {
	runtime installer.Runtime
	report  func(Finding)
}

// Examine reports on each link, in the order that a task passes them. It starts the service.
func Examine(ctx context.Context, runtime installer.Runtime, report func(Finding)) {
	e := examination{runtime, report}
	if !e.release() {
		return
	}
	e.command()
	e.updates()
	settingsWork := e.settings()
	e.clients(ctx)
	if !settingsWork {
		return
	}
	service := e.mcp(ctx)
	if service == nil {
		return
	}
	// An earlier release's service rightly has that release's extension.
	filesWork := !e.service(*service) || e.extensionFiles()
	if e.hosts(ctx) && filesWork {
		e.roundTrip(ctx)
	}
}

func (e examination) pass(link, detail string) bool {
	e.report(Finding{Level: OK, Link: link, Detail: detail})
	return true
}

func (e examination) note(link, detail, fix string) { e.report(Finding{Note, link, detail, fix}) }

func (e examination) fail(link, detail, fix string) bool {
	e.report(Finding{Failed, link, detail, fix})
	return false
}
