package launch

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Find gives the browser's program: the named one, else the first on PATH or in the usual places.
func Find(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("JEV_BROWSER_EXECUTABLE names no program that can be run: correct or unset it (%w)", err)
		}
		return path, nil
	}
	if path := installed(""); path != "" {
		return path, nil
	}
	return "", errors.New("no Chrome or Chromium was found: install one, or set JEV_BROWSER_EXECUTABLE to its program")
}

// installed gives the program of a channel (chrome, chromium or msedge), or with none of any. It is "" if not found.
func installed(channel string) string {
	brand := strings.TrimPrefix(strings.ToLower(channel), "ms")
	for _, candidate := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "brave-browser",
		"/usr/bin/chromium", "/opt/google/chrome/chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
		"/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
	} {
		if path, err := exec.LookPath(candidate); err == nil && strings.Contains(strings.ToLower(candidate), brand) {
			return path
		}
	}
	return ""
}
