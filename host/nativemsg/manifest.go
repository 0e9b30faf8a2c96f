package nativemsg

import (
	"encoding/json"
	"os"
	"path/filepath"

	"jevbrowser/extension"
	"jevbrowser/schemas"
)

// Manifest tells a browser which program is the host, and which extension may start it.
type Manifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins"`
}

// ManifestPath gives the place where a browser with that user data folder looks for the manifest.
func ManifestPath(userDataDir string) string {
	return filepath.Join(userDataDir, "NativeMessagingHosts", schemas.NativeHostName+".json")
}

// WriteManifest registers program as the native host of a browser.
func WriteManifest(userDataDir, program string) error {
	content, err := json.MarshalIndent(Manifest{
		Name:           schemas.NativeHostName,
		Description:    "JEV Browser",
		Path:           program,
		Type:           "stdio",
		AllowedOrigins: []string{extension.Origin + "/"},
	}, "", "  ")
	if err != nil {
		return err
	}
	path := ManifestPath(userDataDir)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
