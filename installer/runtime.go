// Package installer keeps one user's installation: its releases, its launcher, and what points to them.
package installer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"jevbrowser/host/config"
)

// ErrNotInstalled says that the data folder holds no release.
var ErrNotInstalled = errors.New("JEV Browser is not installed for this user: run `jev install`")

// Runtime is the part of a data folder that holds the installation.
type Runtime struct {
	Data config.DataDir
}

// Own gives the runtime of the user's data folder.
func Own() Runtime { return Runtime{config.Data()} }

func (r Runtime) path(names ...string) string {
	return r.Data.Join("runtime", filepath.Join(names...))
}

// Launcher is the program that clients and browsers are given. Its path outlasts every update.
func (r Runtime) Launcher() string { return r.path("jev") }

// Skill is the current release's skill.
func (r Runtime) Skill() string { return r.path(currentLink, skillFolder) }

// UpdateLog holds the output of the last automatic update.
func (r Runtime) UpdateLog() string { return r.path("update.log") }

// Command is the link that puts jev on the user's PATH.
func Command() string { return config.InHome(".local/bin/jev") }

// Program gives the file from which this process should start another jev. An installed one names the current
// release, because its own may have been replaced since it started.
func (r Runtime) Program() (string, error) {
	self, err := os.Executable()
	if r.holds(self) {
		return r.path(currentLink, binaryName), nil
	}
	return self, err
}

// holds says whether a program is one of the releases.
func (r Runtime) holds(program string) bool {
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	return sameFile(filepath.Dir(filepath.Dir(program)), r.path(releasesFolder))
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// locked runs work while no other process changes the installation.
func (r Runtime) locked(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(r.path(releasesFolder), 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder (JEV_DATA_DIR names another): %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	lock := flock.New(r.path("install.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s, which another install or update may hold: %w", lock.Path(), err)
	}
	return work()
}
