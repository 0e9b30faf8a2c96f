package installer

import (
	"context"
)

// Switch is a change of the current release.
type Switch struct {
	From, To Release
	// Deferred says that a service is busy, and goes on with its own release until it is idle.
	Deferred bool
}

// switchTo stages a binary and makes it current, together with further changes or not at all.
func (r Runtime) switchTo(ctx context.Context, binary string, origin Origin, further func(changes *journal, replaced Release) error) (Switch, error) {
	var done Switch
	err := r.locked(ctx, func() error {
		done.From, _ = r.Current() // there may be none
		if err := allOrNothing(func(changes *journal) (err error) {
			if done.To, err = r.stage(ctx, binary); err != nil {
				return err
			}
			if origin.Source != "" {
				done.To.Origin = origin
			}
			if err := r.activate(changes, done.To); err != nil {
				return err
			}
			return further(changes, done.From)
		}); err != nil {
			return err
		}
		r.prune()
		return r.placeExtension()
	})
	return done, err
}
