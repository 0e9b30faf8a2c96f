package installer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/google/renameio/v2"
)

// Settings are the user's choices about the installation.
type Settings struct {
	// AutoUpdate is nil until the user has chosen.
	AutoUpdate *bool `json:"autoUpdate,omitempty"`
	// BrowserDirs are user data folders outside the usual places.
	BrowserDirs []string `json:"browserDirs,omitempty"`
	// ToolDirs hold git, Go and npm. A service that a browser started may lack them on its PATH.
	ToolDirs []string `json:"toolDirs,omitempty"`
}

func (r Runtime) settingsFile() string { return r.path("settings.json") }

// Settings reads the user's choices.
func (r Runtime) Settings() (Settings, error) { return readJSON[Settings](r.settingsFile()) }

// readJSON gives the zero value for a file that is not there.
func readJSON[T any](path string) (T, error) {
	var value T
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &value)
	}
	if err != nil {
		return value, fmt.Errorf("cannot read %s, so correct or delete it: %w", path, err)
	}
	return value, nil
}

func writeJSON(path string, value any) error {
	content, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, append(content, '\n'), 0o600)
}
