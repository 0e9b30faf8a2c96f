package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gofrs/flock"

	"jevbrowser/installer/source"
)

// Check is the last look at the source.
type Check struct {
	At    time.Time `json:"at"`
	Error string    `json:"error,omitempty"`
}

func (r Runtime) checkFile() string { return r.path("last-check.json") }

// LastCheck gives the zero value when the source was never looked at.
func (r Runtime) LastCheck() Check {
	check, _ := readJSON[Check](r.checkFile()) // the next check writes a damaged file anew
	return check
}

// Update switches to what the source offers now, once that has proved to work. Without a source it takes the
// current release's.
func (r Runtime) Update(ctx context.Context, from source.Source, progress io.Writer) (Switch, error) {
	return r.update(ctx, from, false, progress)
}

func (r Runtime) update(ctx context.Context, from source.Source, unasked bool, progress io.Writer) (Switch, error) {
	current, err := r.Current()
	if err != nil {
		return Switch{}, err
	}
	if from = cmp.Or(from, current.Source); from == "" {
		return Switch{}, errors.New("this release was installed from a bare binary, so it has no source: name one with --source")
	}
	lock := flock.New(r.path("fetch.lock"))
	defer lock.Close()
	if mine, err := lock.TryLock(); !mine {
		return Switch{}, cmp.Or(err, errors.New("another update is under way: `jev status` shows its outcome when it has ended"))
	}
	// The time is noted first, so that an update that is killed is not started again at once.
	check := Check{At: time.Now(), Error: "it has not finished"}
	if err := writeJSON(r.checkFile(), check); err != nil {
		return Switch{}, err
	}
	work := r.path("fetch")
	defer os.RemoveAll(work)
	done := Switch{}
	binary, origin, err := r.fetch(ctx, work, from, current, progress)
	if err != nil {
		err = fmt.Errorf("%w\nThe installed release, %s, stays in use", err, current)
	} else {
		done, err = r.switchTo(ctx, candidate{binary, origin, unasked}, func(_ *journal, replaced Release) error {
			// The fetch can take minutes, in which the user may have gone back or said no.
			if replaced.ID != current.ID || unasked && !r.AutoUpdate() {
				return errors.New("the installation was changed during the update")
			}
			return nil
		})
	}
	if check.Error = ""; err != nil {
		check.Error = err.Error()
	}
	return done, errors.Join(err, writeJSON(r.checkFile(), check))
}

// fetch gives a binary that works: the source's, or the current one when the source has not moved.
func (r Runtime) fetch(ctx context.Context, work string, from source.Source, current Release, progress io.Writer) (string, Origin, error) {
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o700)); err != nil {
		return "", Origin{}, err
	}
	fetched, err := from.Fetch(ctx, work, current.Revision, progress)
	origin := Origin{Source: from, Revision: fetched.Revision}
	if err != nil || fetched.Binary == "" {
		return r.binary(current), origin, err
	}
	return fetched.Binary, origin, r.validate(ctx, fetched.Binary)
}

// Rollback switches to the previous release, and turns automatic updates off so that it stays.
func (r Runtime) Rollback(ctx context.Context) (Switch, error) {
	previous, err := r.Previous()
	if err != nil {
		return Switch{}, err
	}
	if err := r.validate(ctx, r.binary(previous)); err != nil {
		return Switch{}, fmt.Errorf("%w\nNothing was changed", err)
	}
	return r.switchTo(ctx, candidate{binary: r.binary(previous)}, func(changes *journal, _ Release) error {
		return r.setAutoUpdate(changes, false)
	})
}
