package installer

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

const (
	upkeepInterval = time.Minute
	serviceTimeout = 15 * time.Second
)

// Switch is a change of the current release.
type Switch struct {
	From, To Release
	// Deferred says that a service is busy, and goes on with its own release until it is idle.
	Deferred bool
}

// candidate is a binary that is to become the current release.
type candidate struct {
	binary string
	// origin replaces what is known of the binary's, unless it has no source.
	origin Origin
	// unasked marks an automatic update.
	unasked bool
}

// switchTo makes a binary the current release, together with further changes or not at all.
func (r Runtime) switchTo(ctx context.Context, next candidate, further func(changes *journal, replaced Release) error) (Switch, error) {
	var done Switch
	err := r.locked(ctx, func() error {
		done.From, _ = r.Current() // there may be none
		return allOrNothing(func(changes *journal) (err error) {
			if done.To, err = r.stage(ctx, changes, next.binary); err != nil {
				return err
			}
			if next.origin.Source != "" {
				done.To.Origin = next.origin
			}
			if err := r.activate(changes, done.To); err != nil {
				return err
			}
			if err := further(changes, done.From); err != nil {
				return err
			}
			switch done.Deferred = !r.retireOutdated(ctx, next.unasked); {
			case !done.Deferred:
				return r.settle()
			case done.From.ID == "":
				return r.placeExtension()
			}
			return nil // the busy service needs its binary, and the extension that it speaks with
		})
	})
	return done, err
}

// retireOutdated ends a service of another release if it is idle, and says whether none is left. Whoever
// needs a service next starts the current one.
func (r Runtime) retireOutdated(ctx context.Context, unasked bool) bool {
	service := r.Service()
	if !service.Running() {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	status, err := client.Call[schemas.ServiceStatus](ctx, service, "status", schemas.StatusRequest{Limit: 1})
	return err == nil && (r.IsCurrent(status.Service.Program) || service.Retire(ctx, schemas.RetireRequest{Unasked: unasked}) == nil)
}

// settle completes a switch.
func (r Runtime) settle() error {
	if err := r.placeExtension(); err != nil {
		return err
	}
	r.prune()
	return nil
}

// Upkeep is the service's part, which it calls before it listens. It completes a switch that an earlier
// service held up. Then, until ctx ends, it starts automatic updates and gives way to a newer release.
func (r Runtime) Upkeep(ctx context.Context) {
	self, _ := os.Executable()
	self, _ = filepath.EvalSymlinks(self)
	if !r.holds(self) {
		return
	}
	if r.IsCurrent(self) && !r.ExtensionIsCurrent() {
		if err := r.locked(ctx, r.settle); err != nil {
			slog.Error("cannot bring the extension's folder up to date", "error", err)
		}
	}
	go func() {
		for {
			if r.updateDue() {
				if err := r.startUpdate(); err != nil {
					slog.Error("cannot start the automatic update", "error", err)
				}
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(upkeepInterval):
			}
			if !r.IsCurrent(self) {
				r.retireOutdated(ctx, true)
			}
		}
	}()
}
