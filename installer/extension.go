package installer

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ExtensionIsCurrent says whether the folder that the user loads holds every file of the current release's extension.
func (r Runtime) ExtensionIsCurrent() bool {
	files := os.DirFS(r.path(currentLink, extensionFolder))
	return nil == fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		want, wantErr := fs.ReadFile(files, name)
		got, gotErr := os.ReadFile(filepath.Join(r.Data.Extension(), name))
		if !bytes.Equal(got, want) {
			return fs.ErrInvalid
		}
		return errors.Join(wantErr, gotErr)
	})
}

// placeExtension copies the current release's extension to the folder that the user loaded. A link would not
// do, because Chrome remembers where it led.
func (r Runtime) placeExtension() error {
	if r.ExtensionIsCurrent() {
		return nil
	}
	staging, err := os.MkdirTemp(r.path(releasesFolder), stagingPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	fresh, old := filepath.Join(staging, "fresh"), filepath.Join(staging, "old")
	if err := os.CopyFS(fresh, os.DirFS(r.path(currentLink, extensionFolder))); err != nil {
		return err
	}
	if err := os.Rename(r.Data.Extension(), old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, r.Data.Extension()); err != nil {
		return errors.Join(err, os.Rename(old, r.Data.Extension()))
	}
	return nil
}
