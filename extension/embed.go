// Package extension embeds the built Chrome extension.
package extension

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ID follows from the public key in manifest.json, so it is the same wherever the folder lies.
const ID = "jdimkmhhfeepdbmmdpgbbhnkeopbacek"

// Origin is what the extension's requests carry in their Origin header.
const Origin = "chrome-extension://" + ID

//go:embed all:dist
var dist embed.FS

// Files gives the built extension.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist") // fails only for a malformed name
	return files
}

// Build gives the hash of the sources that the embedded extension was built from.
func Build() string {
	id, _ := fs.ReadFile(Files(), "build-id")
	return string(id)
}

// Unpack writes the extension into dir, over an earlier one. The build id goes last, so a folder that has
// it is whole.
func Unpack(dir string) error {
	if Build() == "" {
		return errors.New("this jev was built without its extension: build it with `make build`")
	}
	err := fs.WalkDir(Files(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == "build-id":
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(dir, name), 0o700)
		}
		content, err := fs.ReadFile(Files(), name)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), content, 0o600)
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "build-id"), []byte(Build()), 0o600)
}
