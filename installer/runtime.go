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

	"jevbrowser/host/client"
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

// Service gives a client that starts the service from this program. An installed program takes the current
// release instead, because its own may have been replaced since it started.
func (r Runtime) Service() *client.Client {
	service := client.New()
	service.Data = r.Data
	if self, err := os.Executable(); r.holds(self) {
		service.Program = r.path(currentLink, binaryName)
	} else if err == nil {
		service.Program = self
	}
	return service
}

// IsCurrent says whether a program is the current release's.
func (r Runtime) IsCurrent(program string) bool {
	return SameFile(filepath.Dir(program), r.path(currentLink))
}

// holds says whether a program is one of the releases.
func (r Runtime) holds(program string) bool {
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	return SameFile(filepath.Dir(filepath.Dir(program)), r.path(releasesFolder))
}

// SameFile says whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (r Runtime) lockFile() string { return r.path("install.lock") }

// locked runs work while no other process changes the installation.
func (r Runtime) locked(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(r.path(releasesFolder), 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder (JEV_DATA_DIR names another): %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	lock := flock.New(r.lockFile())
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s, which another install or update may hold: %w", lock.Path(), err)
	}
	return work()
}
