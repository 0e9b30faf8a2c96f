package bridge

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// Tab is a task's surface in a browser. All that comes from the page is redacted here, before any other
// code sees it.
type Tab struct {
	Task     string
	Redactor *policy.Redactor

	// mu lets one command run at a time, since each builds on the documents that the last one left.
	mu      sync.Mutex
	connect Connect
	scope   string
	mirror  page.Mirror
	opened  opening

	// These are read while a command runs.
	link                   atomic.Pointer[Link]
	errors, failedRequests atomic.Int64
	holdsSecrets           atomic.Bool
}

// opening is what a run's copy of the page rests on. The next run keeps the copy unless a text has since become
// private, or the extension has connected anew and may number its versions from the start.
type opening struct {
	link        *Link
	hiddenTexts int
}

// Connect gives the present connection to a task's browser.
type Connect func(context.Context) (*Link, error)

// Attach says how the browser is reached.
func (t *Tab) Attach(connect Connect) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.connect = connect
}

// nowhere is a pattern that no origin matches.
const nowhere = "(?!)"

// Confine sets the scope outside which the browser neither reads nor acts. With nil, everything is outside.
func (t *Tab) Confine(scope *policy.Scope) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.scope = nowhere
	if scope != nil {
		t.scope = scope.Pattern()
	}
}

// Open finds the task's tab, or gives it one.
func (t *Tab) Open(ctx context.Context, open schemas.Open) (*page.Page, error) {
	return t.read(ctx, schemas.Command{Open: &open})
}

// Observe reads the tab.
func (t *Tab) Observe(ctx context.Context, observe schemas.Observe) (*page.Page, error) {
	return t.read(ctx, schemas.Command{Observe: &observe})
}

// read is for commands that change nothing, and so may be repeated when the worker was restarted under them.
func (t *Tab) read(ctx context.Context, command schemas.Command) (*page.Page, error) {
	_, seen, err := t.Call(ctx, command)
	if failure := (*schemas.Failure)(nil); errors.As(err, &failure) && failure.Code == schemas.FailDisconnected {
		_, seen, err = t.Call(ctx, command)
	}
	if err == nil && seen == nil {
		err = &schemas.Failure{Code: schemas.FailInternal, Message: "the browser sent no observation"}
	}
	return seen, err
}

// Act carries out an action. The page is nil when it could not be read afterwards.
func (t *Tab) Act(ctx context.Context, action schemas.Action) (schemas.Effect, *page.Page) {
	reply, seen, err := t.Call(ctx, schemas.Command{Act: &action})
	effect := schemas.Effect{Outcome: schemas.Uncertain}
	switch {
	case reply != nil && reply.Effect != nil:
		effect = *reply.Effect
	case errors.Is(err, errUnsent):
		effect.Outcome = schemas.NotExecuted
	}
	if err != nil && effect.Failure == nil && !errors.As(err, &effect.Failure) {
		effect.Failure = &schemas.Failure{Code: schemas.FailInternal, Message: err.Error()}
	}
	return effect, seen
}

// Call sends a command about this tab. It gives the reply, and the page if the reply shows one.
func (t *Tab) Call(ctx context.Context, command schemas.Command) (*schemas.Reply, *page.Page, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.connect == nil {
		return nil, nil, fmt.Errorf("%w: the task has not reached its browser yet, so wait for it", errUnsent)
	}
	link, err := t.connect(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errUnsent, err)
	}
	t.link.Store(link)
	if now := (opening{link, t.Redactor.Count()}); command.Open != nil && now != t.opened {
		t.mirror.Forget()
		t.opened = now
	}
	command.Task, command.Scope, command.Known = t.Task, t.scope, t.mirror.Known()
	reply, err := link.Call(ctx, command)
	if err != nil {
		return nil, nil, err
	}
	if reply.Observation != nil {
		if err := reply.Observation.Unpack(); err != nil {
			return nil, nil, err
		}
	}
	t.redact(reply)
	t.CountTroubles(reply.Troubles)
	if len(reply.Typed) > 0 || command.Act != nil && command.Act.Sensitive {
		t.holdsSecrets.Store(true)
	}
	if reply.Failure != nil {
		return reply, nil, reply.Failure
	}
	if reply.Observation == nil {
		return reply, nil, nil
	}
	seen, err := t.mirror.Apply(reply.Observation)
	return reply, seen, err
}

func (t *Tab) redact(reply *schemas.Reply) {
	for _, text := range reply.Typed {
		t.Redactor.Add("earlier", text)
	}
	failures := []*schemas.Failure{reply.Failure}
	if effect := reply.Effect; effect != nil {
		failures, effect.Result = append(failures, effect.Failure), t.Redactor.Text(effect.Result)
		for i, alert := range effect.Alerts {
			effect.Alerts[i] = t.Redactor.Text(alert)
		}
		for i, download := range effect.Downloads {
			effect.Downloads[i].Path = t.Redactor.Text(download.Path)
		}
	}
	for _, failure := range failures {
		if failure != nil {
			failure.Message = t.Redactor.Text(failure.Message)
		}
	}
	if reply.Records != nil {
		redactRecords(t.Redactor, reply.Records)
	}
	if reply.Observation != nil {
		t.Redactor.Observation(reply.Observation)
	}
}

// Release tells the browser that the task has stopped acting.
func (t *Tab) Release(ended bool) {
	if link := t.link.Load(); link != nil {
		// A browser that is gone has nothing to release.
		_ = link.Send(schemas.Command{Task: t.Task, Release: &schemas.Release{Ended: ended}})
	}
}

// Forget drops the copy of the page.
func (t *Tab) Forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.mirror.Forget()
}

// Last gives the page as it was last seen, or nil.
func (t *Tab) Last() *page.Page {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.mirror.Last()
}
