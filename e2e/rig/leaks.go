package rig

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// FilesHolding lists the files of the data folder that hold a text, in any case. It leaves out the
// isolated browser's profile, which is Chrome's to write and goes with the browser.
func (r *Rig) FilesHolding(text string) ([]string, error) {
	var holders []string
	err := filepath.WalkDir(string(r.Data), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == r.Data.Profiles():
			return fs.SkipDir
		case err != nil || entry.IsDir():
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(bytes.ToLower(content), bytes.ToLower([]byte(text))) {
			holders = append(holders, path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return holders, err
}
