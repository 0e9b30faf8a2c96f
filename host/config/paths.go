// Package config finds JEV's folders and reads the user's settings.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// DataDir is the folder that one service owns.
type DataDir string

// Data gives the data folder: JEV_DATA_DIR, else ~/.local/share/jev-browser on every system.
func Data() DataDir {
	dir, _ := filepath.Abs(cmp.Or(getenv("JEV_DATA_DIR"), string(DefaultData())))
	return DataDir(dir)
}

// DefaultData is the data folder when JEV_DATA_DIR names none.
func DefaultData() DataDir { return DataDir(InHome(".local/share/jev-browser")) }

// File gives the path of the user's own configuration.
func File() string { return cmp.Or(getenv("JEV_CONFIG_FILE"), DefaultFile()) }

// DefaultFile is the configuration when JEV_CONFIG_FILE names none.
func DefaultFile() string { return InHome(".config/jev-browser/.env") }

// InHome gives a path inside the user's home folder.
func InHome(path string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, path)
}

// ExpandHome reads a leading ~/ as the home folder. No shell has done so in a file, an MCP entry or after LABEL=.
func ExpandHome(value string) string {
	if path, ok := strings.CutPrefix(value, "~/"); ok {
		return InHome(path)
	}
	return value
}

func getenv(name string) string { return ExpandHome(os.Getenv(name)) }

// Join gives a path inside the folder.
func (d DataDir) Join(names ...string) string {
	return filepath.Join(string(d), filepath.Join(names...))
}

// Database is the task store. It is not beside the stop file, whose watcher would wake at each write.
func (d DataDir) Database() string { return d.Join("store", "tasks.db") }

// Endpoint tells clients where the service listens.
func (d DataDir) Endpoint() string { return d.Join("service", "endpoint.json") }

// ExtensionEndpoint tells the native host the same, with the extension's token.
func (d DataDir) ExtensionEndpoint() string { return d.Join("service", "extension.json") }

// Lock is held by the running service, and names its process.
func (d DataDir) Lock() string { return d.Join("service", "owner.json") }

// Log is the service's log.
func (d DataDir) Log() string { return d.Join("service", "service.log") }

// Stopped exists after an explicit `jev service stop`, and keeps the native host from starting a service.
func (d DataDir) Stopped() string { return d.Join("service", "stopped") }

// Profiles holds the profiles of isolated browsers.
func (d DataDir) Profiles() string { return d.Join("profiles") }

// Recipes holds saved recipes.
func (d DataDir) Recipes() string { return d.Join("recipes") }

// Surveys holds the answers of surveys.
func (d DataDir) Surveys() string { return d.Join("surveys") }

// Extension is the folder that the user loads into Chrome.
func (d DataDir) Extension() string { return d.Join("runtime", "chrome-extension") }

// StopFile stops all input for as long as it exists.
func (d DataDir) StopFile() string { return cmp.Or(getenv("JEV_STOP_FILE"), d.DefaultStopFile()) }

// DefaultStopFile is the stop file that counts whatever JEV_STOP_FILE says.
func (d DataDir) DefaultStopFile() string { return d.Join("STOP") }
