package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"jevbrowser/installer/tool"
)

// Tools are the programs that one source or another needs.
var Tools = []string{"git", "make", "go", "node", "npm", "tar"}

// Fetched is what a source offers now.
type Fetched struct {
	// Binary is empty when the source is still at the known revision.
	Binary   string
	Revision string
}

// Fetch gets the source's newest binary for this machine, working in the empty folder dir.
func (s Source) Fetch(ctx context.Context, dir, knownRevision string, progress io.Writer) (Fetched, error) {
	var run runner = func(program string, args ...string) (string, error) {
		command := exec.CommandContext(ctx, program, args...)
		command.Dir = dir
		// Under a git hook these name the user's own repository.
		command.Env = slices.DeleteFunc(command.Environ(), func(variable string) bool {
			name, _, _ := strings.Cut(variable, "=")
			return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
		})
		return tool.Run(command)
	}
	fmt.Fprintf(progress, "Fetching %s\n", s)
	if spec, ok := strings.CutPrefix(string(s), npmPrefix); ok {
		member := fmt.Sprintf("package/binaries/%s-%s/jev", runtime.GOOS, runtime.GOARCH)
		return Fetched{Binary: filepath.Join(dir, member)}, run.extract(spec, member)
	}
	revision, err := run.checkOut(splitRef(string(s)))
	if err != nil || revision == knownRevision {
		return Fetched{Revision: revision}, err
	}
	if err := tool.Need("building from git", "make", "go", "npm"); err != nil {
		return Fetched{}, err
	}
	fmt.Fprintf(progress, "Building %.12s\n", revision)
	_, err = run("make", "build")
	return Fetched{Binary: filepath.Join(dir, "bin", "jev"), Revision: revision}, err
}

// runner runs a program in the working folder.
type runner func(program string, args ...string) (string, error)

func (run runner) extract(spec, member string) error {
	if err := tool.Need("updating from a package", "npm", "tar"); err != nil {
		return err
	}
	archive, err := run("npm", "pack", "--ignore-scripts", "--loglevel=error", "--prefer-online", spec)
	if err == nil {
		_, err = run("tar", "-xzf", archive, member)
	}
	return err
}

func (run runner) checkOut(address, ref string) (revision string, err error) {
	if err := tool.Need("updating from git", "git"); err != nil {
		return "", err
	}
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"fetch", "--quiet", "--depth=1", "--", address, cmp.Or(ref, "HEAD")},
		{"checkout", "--quiet", "FETCH_HEAD"},
	} {
		if _, err := run("git", args...); err != nil {
			return "", errors.New(strings.ReplaceAll(err.Error(), address, Source(address).String()))
		}
	}
	return run("git", "rev-parse", "HEAD")
}
