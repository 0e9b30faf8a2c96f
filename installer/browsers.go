package installer

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/adrg/xdg"

	"jevbrowser/host/nativemsg"
)

// Browser is a Chrome-family browser that the user has run.
type Browser struct {
	Name string
	// Dir is the folder in which it looks for host manifests.
	Dir string
}

// Manifest reads the browser's host manifest, and gives the zero value when it has none.
func (b Browser) Manifest() (nativemsg.Manifest, error) {
	return readJSON[nativemsg.Manifest](nativemsg.ManifestPath(b.Dir))
}

// browserFolders are the user data folders on Linux and on macOS.
var browserFolders = []struct{ name, linux, darwin string }{
	{"Chrome", "google-chrome", "Google/Chrome"},
	{"Chrome Beta", "google-chrome-beta", "Google/Chrome Beta"},
	{"Chrome Dev", "google-chrome-unstable", "Google/Chrome Dev"},
	{"Chrome Canary", "google-chrome-canary", "Google/Chrome Canary"},
	{"Chrome for Testing", "google-chrome-for-testing", "Google/Chrome for Testing"},
	{"Chromium", "chromium", "Chromium"},
	{"Edge", "microsoft-edge", "Microsoft Edge"},
	{"Edge Beta", "microsoft-edge-beta", "Microsoft Edge Beta"},
	{"Edge Dev", "microsoft-edge-dev", "Microsoft Edge Dev"},
	{"Brave", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser"},
	{"Brave Beta", "BraveSoftware/Brave-Browser-Beta", "BraveSoftware/Brave-Browser-Beta"},
	{"Brave Nightly", "BraveSoftware/Brave-Browser-Nightly", "BraveSoftware/Brave-Browser-Nightly"},
	{"Vivaldi", "vivaldi", "Vivaldi"},
}

// Browsers lists the browsers whose user data folder exists.
func (s Settings) Browsers() []Browser {
	base := xdg.ConfigHome
	if runtime.GOOS == "darwin" {
		base = filepath.Join(xdg.Home, "Library", "Application Support") // Chrome ignores XDG_CONFIG_HOME there
	}
	browsers := browsersIn(base, runtime.GOOS)
	for _, dir := range s.BrowserDirs {
		if isDir(dir) {
			browsers = append(browsers, Browser{dir, dir})
		}
	}
	return browsers
}

func browsersIn(base, system string) []Browser {
	var browsers []Browser
	for _, known := range browserFolders {
		dir := filepath.Join(base, known.linux)
		if system == "darwin" {
			dir = filepath.Join(base, known.darwin)
		}
		if !isDir(dir) {
			continue
		}
		browsers = append(browsers, Browser{known.name, dir})
		// On macOS, Brave reads Chrome's manifests.
		chrome := filepath.Join(base, browserFolders[0].darwin)
		listed := slices.ContainsFunc(browsers, func(b Browser) bool { return b.Dir == chrome })
		if system == "darwin" && strings.HasPrefix(known.name, "Brave") && !listed {
			browsers = append(browsers, Browser{known.name, chrome})
		}
	}
	return browsers
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
