package installer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"jevbrowser/host/config"
	"jevbrowser/host/nativemsg"
	"jevbrowser/installer/clients"
	"jevbrowser/installer/tool"
)

// Uninstalled is the outcome of an uninstall, also of one that failed.
type Uninstalled struct {
	Removed []string
	// Left holds what is not gone, each with the reason.
	Left []string
}

// Uninstall removes what an install added, and with purge the user's tasks and configuration too. Whatever
// leads to another installation stays.
func (r Runtime) Uninstall(ctx context.Context, purge bool) (Uninstalled, error) {
	var done Uninstalled
	settings, err := r.Settings()
	if err != nil {
		return done, err
	}
	for _, agent := range clients.All {
		if err := r.unregister(ctx, agent, &done); err != nil {
			return done, fmt.Errorf("cannot unregister from %s: %w", agent.Title(), err)
		}
	}
	// The manifests go before the service, so that no browser starts it again.
	if err := done.remove(r.pointers(settings)); err != nil {
		return done, err
	}
	served := exists(r.Data.Lock())
	if served {
		if err := r.Service().Stop(ctx); err != nil {
			return done, err
		}
	}
	if err := done.remove(r.ownFiles(served, purge)); err != nil {
		return done, err
	}
	// These fail for a folder that holds anything and for a link, as they should.
	for _, folder := range []string{filepath.Dir(r.Data.Database()), string(r.Data), filepath.Dir(config.DefaultFile())} {
		_ = syscall.Rmdir(folder)
	}
	for _, kept := range []string{string(r.Data), config.File()} {
		if exists(kept) && purge {
			done.Left = append(done.Left, kept+", which may hold things that are not JEV Browser's")
		} else if exists(kept) {
			done.Left = append(done.Left, kept+", which holds your data")
		}
	}
	return done, nil
}

func (r Runtime) unregister(ctx context.Context, agent clients.Client, done *Uninstalled) error {
	if tool.Need("", agent.Program()) != nil {
		if SameFile(agent.Skill(), r.Skill()) {
			done.Left = append(done.Left, fmt.Sprintf("the MCP server in %s, since %s is not on PATH", agent.Title(), agent.Program()))
		}
		return nil
	}
	registration, err := agent.Lookup(ctx)
	if err != nil || !registration.Starts(r.Launcher()) {
		return err
	}
	if err = agent.Unregister(ctx); err == nil {
		done.Removed = append(done.Removed, "the MCP server in "+agent.Title())
	}
	return err
}

// pointers lists the links and host manifests that lead to this installation.
func (r Runtime) pointers(settings Settings) []string {
	var paths []string
	addLink := func(path, target string) {
		if found, _ := os.Readlink(path); found == target {
			paths = append(paths, path)
		}
	}
	addLink(Command(), r.Launcher())
	for _, agent := range clients.All {
		addLink(agent.Skill(), r.Skill())
	}
	for _, browser := range settings.Browsers() {
		if manifest, _ := browser.Manifest(); manifest.Path == r.Launcher() {
			paths = append(paths, nativemsg.ManifestPath(browser.Dir))
		}
	}
	return paths
}

// ownFiles lists what to delete. A variable or a link may name a folder or a file that serves other ends too,
// so there each part needs a sign that JEV made it.
func (r Runtime) ownFiles(served, purge bool) []string {
	var paths []string
	if exists(r.lockFile()) {
		paths = append(paths, r.path())
	}
	if served {
		paths = append(paths, filepath.Dir(r.Data.Lock()))
	}
	target, _ := os.Readlink(string(r.Data))
	switch database := r.Data.Database(); {
	case !purge:
		return paths
	case r.Data == config.DefaultData() && target == "":
		paths = append(paths, string(r.Data))
	case len(paths) > 0 || exists(database):
		paths = append(paths, database, database+"-wal", database+"-shm", r.Data.Profiles(), r.Data.Recipes(), r.Data.Surveys())
	}
	if config.File() == config.DefaultFile() {
		paths = append(paths, config.File())
	}
	return paths
}

func (u *Uninstalled) remove(paths []string) error {
	for _, path := range paths {
		if !exists(path) {
			continue
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		u.Removed = append(u.Removed, path)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
