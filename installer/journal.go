package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

// journal makes changes, and remembers how to take each back.
type journal struct {
	undos []func() error
}

// allOrNothing takes back every change when work fails.
func allOrNothing(work func(*journal) error) error {
	var changes journal
	err := work(&changes)
	if err == nil {
		return nil
	}
	var undoErr error
	for _, undo := range slices.Backward(changes.undos) {
		undoErr = errors.Join(undoErr, undo())
	}
	if undoErr != nil {
		return fmt.Errorf("%w\nPutting back the earlier state failed too, so run `jev install` again: %w", err, undoErr)
	}
	return fmt.Errorf("%w\nThe installation is as it was before", err)
}

func (j *journal) onUndo(undo func() error) { j.undos = append(j.undos, undo) }

// replace lets write put something at path, after noting the file or link that is there.
func (j *journal) replace(path string, write func() error) error {
	restore, err := snapshot(path)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = write()
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	j.onUndo(restore)
	return nil
}

func (j *journal) link(path, target string) error {
	return j.replace(path, func() error { return renameio.Symlink(target, path) })
}

func (j *journal) writeJSON(path string, value any) error {
	return j.replace(path, func() error { return writeJSON(path, value) })
}

func snapshot(path string) (restore func() error, err error) {
	if target, err := os.Readlink(path); err == nil {
		return func() error { return renameio.Symlink(target, path) }, nil
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return func() error { return os.Remove(path) }, nil
	}
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	return func() error { return renameio.WriteFile(path, content, info.Mode().Perm()) }, err
}
