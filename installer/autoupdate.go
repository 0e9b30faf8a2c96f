package installer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"jevbrowser/host/config"
	"jevbrowser/installer/source"
)

const (
	checkInterval = 24 * time.Hour
	fetchTimeout  = time.Hour
)

// AutoUpdate says whether updates are looked for without being asked. Until the user chooses, they are for a
// remote source only: a local path may later hold unfinished work, or someone else's file.
func (r Runtime) AutoUpdate() bool {
	current, currentErr := r.Current()
	settings, settingsErr := r.Settings()
	variables, variablesErr := config.Load()
	const name = "JEV_AUTO_UPDATE"
	allowed, _ := config.ParseSwitch(name, cmp.Or(variables.Get(name), "1")) // an unclear word is no consent
	switch {
	case errors.Join(currentErr, settingsErr, variablesErr) != nil, current.Source == "", !allowed:
		return false
	case settings.AutoUpdate != nil:
		return *settings.AutoUpdate
	}
	return !current.Source.Local()
}

// SetAutoUpdate records the user's choice.
func (r Runtime) SetAutoUpdate(ctx context.Context, on bool) error {
	if _, err := r.Current(); err != nil {
		return err
	}
	return r.locked(ctx, func() error { return r.setAutoUpdate(new(journal), on) })
}

func (r Runtime) setAutoUpdate(changes *journal, on bool) error {
	settings, err := r.Settings()
	if err != nil {
		return err
	}
	settings.AutoUpdate = &on
	return changes.writeJSON(r.settingsFile(), settings)
}

// updateDue holds for a check that lies in the future too, which a clock that was set back leaves.
func (r Runtime) updateDue() bool {
	return time.Since(r.LastCheck().At).Abs() >= checkInterval && r.AutoUpdate()
}

// UpdateIfDue is the automatic update. It gives the zero value when none is due.
func (r Runtime) UpdateIfDue(ctx context.Context, progress io.Writer) (Switch, error) {
	if !r.updateDue() {
		return Switch{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	return r.update(ctx, "", true, progress)
}

// startUpdate runs the automatic update in a session of its own, since it may outlive the service.
func (r Runtime) startUpdate() error {
	settings, err := r.Settings()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(r.UpdateLog(), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	path := strings.Join(append(filepath.SplitList(os.Getenv("PATH")), settings.ToolDirs...), string(os.PathListSeparator))
	update := exec.Command("nice", "-n", "19", r.Launcher(), "update", "--auto")
	update.Env = append(update.Environ(), "PATH="+path, "GIT_TERMINAL_PROMPT=0")
	update.Stdout, update.Stderr = log, log
	update.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := update.Start(); err != nil {
		return err
	}
	go func() { _ = update.Wait() }() // it records its own outcome
	return nil
}

// toolDirs gives the folders in which this process finds the programs that an update needs.
func toolDirs() []string {
	var dirs []string
	for _, program := range source.Tools {
		if path, err := exec.LookPath(program); err == nil && !slices.Contains(dirs, filepath.Dir(path)) {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	return dirs
}
