package installer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"jevbrowser/host/config"
	"jevbrowser/host/nativemsg"
	"jevbrowser/installer/clients"
)

// Uninstall removes what an install added, and with purge the user's tasks and configuration too. Whatever
// leads to another installation stays. It lists what it removed, also when it fails.
func (r Runtime) Uninstall(ctx context.Context, purge bool) (removed []string, err error) {
	settings, err := r.Settings()
	if err != nil {
		return nil, err
	}
	for _, agent := range clients.Present() {
		registration, err := agent.Lookup(ctx)
		if err == nil && registration.Starts(r.Launcher()) {
			if err = agent.Unregister(ctx); err == nil {
				removed = append(removed, "the MCP server in "+agent.Title())
			}
		}
		if err != nil {
			return removed, fmt.Errorf("cannot unregister from %s: %w", agent.Title(), err)
		}
	}
	// The manifests go before the service, so that no browser starts it again.
	if err := removeAll(r.pointers(settings), &removed); err != nil {
		return removed, err
	}
	if err := r.Service().Stop(ctx); err != nil {
		return removed, err
	}
	paths := []string{r.path(), filepath.Dir(r.Data.Lock())}
	if purge {
		paths = append(append(paths, r.ownData()...), config.File())
	}
	err = removeAll(paths, &removed)
	// These fail while the folder holds anything, as they should.
	_, _ = os.Remove(string(r.Data)), os.Remove(config.InHome(".config/jev-browser"))
	return removed, err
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

// ownData lists the data to purge. JEV_DATA_DIR may name a folder that holds other things too.
func (r Runtime) ownData() []string {
	if r.Data == config.DefaultData() {
		return []string{string(r.Data)}
	}
	database := r.Data.Database()
	return []string{database, database + "-wal", database + "-shm", r.Data.Profiles(), r.Data.Recipes()}
}

func removeAll(paths []string, removed *[]string) error {
	for _, path := range paths {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		*removed = append(*removed, path)
	}
	return nil
}
