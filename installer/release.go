package installer

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/google/renameio/v2"

	"jevbrowser/extension"
	"jevbrowser/installer/source"
	"jevbrowser/installer/tool"
	"jevbrowser/schemas"
)

// Names in the runtime folder.
const (
	releasesFolder = "releases"
	currentLink    = "current"
	previousLink   = "previous"
	stagingPrefix  = ".staging-"
)

// Names in a release's folder.
const (
	binaryName      = "jev"
	extensionFolder = "chrome-extension"
	skillFolder     = "skills/jev-browser"
	releaseFile     = "release.json"
)

//go:embed plugin/skills
var plugin embed.FS

// Release is one build of the product, with the extension and the skill that go with it.
type Release struct {
	// ID is a hash of the binary, and the name of the release's folder.
	ID      string `json:"id"`
	Version string `json:"version"`
	Origin
}

// Origin says where a release came from.
type Origin struct {
	// Source is where updates are looked for. A binary that installed itself has none.
	Source source.Source `json:"source,omitempty"`
	// Revision is the commit that it was built from.
	Revision string `json:"revision,omitempty"`
}

func (r Release) String() string { return fmt.Sprintf("%s (%s)", r.Version, r.ID) }

func (r Runtime) folder(release Release) string { return r.path(releasesFolder, release.ID) }

func (r Runtime) binary(release Release) string { return filepath.Join(r.folder(release), binaryName) }

// Current gives the release in use.
func (r Runtime) Current() (Release, error) { return r.linked(currentLink, ErrNotInstalled) }

// Previous gives the release that was in use before it.
func (r Runtime) Previous() (Release, error) {
	return r.linked(previousLink, errors.New("there is no earlier release to go back to"))
}

func (r Runtime) linked(link string, absent error) (Release, error) {
	release, err := readJSON[Release](r.path(link, releaseFile))
	if err == nil && release.ID == "" {
		err = absent
	}
	return release, err
}

// Unpack writes the files that this binary carries into a release's folder.
func Unpack(folder string) error {
	carried, _ := fs.Sub(plugin, "plugin") // fails only for a malformed name
	return errors.Join(
		extension.Unpack(filepath.Join(folder, extensionFolder)),
		os.CopyFS(folder, carried),
		writeJSON(filepath.Join(folder, releaseFile), Release{Version: schemas.Version}),
	)
}

// stage makes a release's folder from a binary. Nothing points to it yet.
func (r Runtime) stage(ctx context.Context, changes *journal, binary string) (Release, error) {
	content, err := os.ReadFile(binary)
	if err != nil {
		return Release{}, err
	}
	id := fmt.Sprintf("%.6x", sha256.Sum256(content))
	staging, err := os.MkdirTemp(r.path(releasesFolder), stagingPrefix)
	if err != nil {
		return Release{}, err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, binaryName)
	if err := renameio.WriteFile(staged, content, 0o700); err != nil {
		return Release{}, err
	}
	// The release unpacks itself, since only it has its extension. That also shows that it runs from here.
	if _, err := tool.Run(exec.CommandContext(ctx, staged, "unpack", staging)); err != nil {
		return Release{}, err
	}
	release, err := readJSON[Release](filepath.Join(staging, releaseFile))
	if err != nil {
		return Release{}, err
	}
	release.ID = id
	if known, _ := readJSON[Release](filepath.Join(r.folder(release), releaseFile)); known.ID == id {
		release = known
	} else {
		changes.onUndo(func() error { return os.RemoveAll(r.folder(release)) })
	}
	if err := writeJSON(filepath.Join(staging, releaseFile), release); err != nil {
		return Release{}, err
	}
	return release, mergeInto(r.folder(release), staging)
}

// mergeInto moves each file of staging over its counterpart, so that a folder in use never lacks one.
func mergeInto(folder, staging string) error {
	return fs.WalkDir(os.DirFS(staging), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(folder, name), 0o700)
		}
		return os.Rename(filepath.Join(staging, name), filepath.Join(folder, name))
	})
}

// activate makes a staged release the current one.
func (r Runtime) activate(changes *journal, release Release) error {
	if err := changes.writeJSON(filepath.Join(r.folder(release), releaseFile), release); err != nil {
		return err
	}
	if current, err := r.Current(); err == nil && current.ID != release.ID {
		if err := changes.link(r.path(previousLink), filepath.Join(releasesFolder, current.ID)); err != nil {
			return err
		}
	}
	return changes.link(r.path(currentLink), filepath.Join(releasesFolder, release.ID))
}

// prune deletes all but the current and the previous release. What it cannot delete only takes up space.
func (r Runtime) prune() {
	entries, _ := os.ReadDir(r.path(releasesFolder))
	for _, entry := range entries {
		folder := r.path(releasesFolder, entry.Name())
		if !SameFile(folder, r.path(currentLink)) && !SameFile(folder, r.path(previousLink)) {
			_ = os.RemoveAll(folder)
		}
	}
}
