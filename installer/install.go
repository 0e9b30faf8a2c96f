package installer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"jevbrowser/host/config"
	"jevbrowser/host/nativemsg"
	"jevbrowser/installer/clients"
	"jevbrowser/installer/tool"
)

// Options say what to install besides the release itself.
type Options struct {
	Clients []clients.Client
	// BrowserDirs are user data folders outside the usual places.
	BrowserDirs []string
	Origin
}

// Installed is the outcome of an install.
type Installed struct {
	Switch
	Browsers []Browser
}

// Install makes the running binary the user's current release, and points clients and browsers to it.
func (r Runtime) Install(ctx context.Context, options Options) (Installed, error) {
	var installed Installed
	self, err := os.Executable()
	if err != nil {
		return installed, err
	}
	settings, err := r.Settings()
	if err != nil {
		return installed, err
	}
	unregistered, err := r.preflight(ctx, self, options)
	if err != nil {
		return installed, fmt.Errorf("%w\nNothing was changed", err)
	}
	settings.BrowserDirs = slices.Compact(slices.Sorted(slices.Values(append(settings.BrowserDirs, options.BrowserDirs...))))
	settings.ToolDirs = toolDirs()
	installed.Browsers = settings.Browsers()
	installed.Switch, err = r.switchTo(ctx, candidate{binary: self, origin: options.Origin}, func(changes *journal, _ Release) error {
		if err := changes.writeJSON(r.settingsFile(), settings); err != nil {
			return err
		}
		if err := r.connect(changes, installed.Browsers, options.Clients); err != nil {
			return err
		}
		return r.register(ctx, changes, unregistered)
	})
	return installed, err
}

// preflight finds every obstacle that shows without a change, and the clients that need registering.
func (r Runtime) preflight(ctx context.Context, self string, options Options) (unregistered []clients.Client, err error) {
	if !filepath.IsAbs(Command()) {
		return nil, errors.New("HOME must be the absolute path of your home folder")
	}
	var problems []error
	if !SameFile(self, Command()) {
		problems = append(problems, checkFree(Command(), "runtime/jev"))
	}
	for _, dir := range options.BrowserDirs {
		if !isDir(dir) {
			problems = append(problems, fmt.Errorf("--browser-dir %s is not a folder: give the browser's --user-data-dir", dir))
		}
	}
	for _, client := range options.Clients {
		if err := tool.Need("registering with "+client.Title(), client.Program()); err != nil {
			problems = append(problems, fmt.Errorf("%w: install it, or choose another --client", err))
			continue
		}
		registration, err := client.Lookup(ctx)
		problems = append(problems, err, checkFree(client.Skill(), filepath.Join(currentLink, skillFolder)))
		// An entry that is right is left alone, with whatever the user added to it.
		if !registration.Starts(r.Launcher()) {
			unregistered = append(unregistered, client)
		}
	}
	return unregistered, errors.Join(problems...)
}

// checkFree refuses a path that holds anything but a link into some data folder.
func checkFree(path, targetSuffix string) error {
	_, err := os.Lstat(path)
	target, _ := os.Readlink(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), strings.HasSuffix(target, "/"+targetSuffix):
		return nil
	case err != nil:
		return err
	}
	return fmt.Errorf("%s exists and is not JEV Browser's link: move it away", path)
}

// connect writes the launcher and all that leads to it.
func (r Runtime) connect(changes *journal, browsers []Browser, agents []clients.Client) error {
	script, err := r.launcherScript()
	if err != nil {
		return err
	}
	if err := changes.replace(r.Launcher(), func() error {
		return errors.Join(renameio.WriteFile(r.Launcher(), script, 0o700), os.Chmod(r.Launcher(), 0o700))
	}); err != nil {
		return err
	}
	problems := []error{changes.link(Command(), r.Launcher())}
	for _, browser := range browsers {
		problems = append(problems, changes.replace(nativemsg.ManifestPath(browser.Dir), func() error {
			return nativemsg.WriteManifest(browser.Dir, r.Launcher())
		}))
	}
	for _, client := range agents {
		problems = append(problems, changes.link(client.Skill(), r.Skill()))
	}
	return errors.Join(problems...)
}

// launcherScript names the data folder and the configuration, because browsers and clients start it without
// the variables of the user's shell.
func (r Runtime) launcherScript() ([]byte, error) {
	file, err := filepath.Abs(config.File())
	return fmt.Appendf(nil, `#!/bin/sh
# Written by jev install.
[ -n "$JEV_DATA_DIR" ] || export JEV_DATA_DIR=%s
[ -n "$JEV_CONFIG_FILE" ] || export JEV_CONFIG_FILE=%s
exec %s "$@"
`, tool.Quote(string(r.Data)), tool.Quote(file), tool.Quote(r.path(currentLink, binaryName))), err
}

func (r Runtime) register(ctx context.Context, changes *journal, agents []clients.Client) error {
	for _, client := range agents {
		undo, err := client.Register(ctx, r.Launcher())
		changes.onUndo(undo)
		if err != nil {
			return fmt.Errorf("cannot register with %s: %w", client.Title(), err)
		}
	}
	return nil
}
