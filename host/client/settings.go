package client

import (
	"errors"
	"path/filepath"

	"jevbrowser/host/config"
	"jevbrowser/host/provider"
	"jevbrowser/schemas"
)

// EphemeralVariable is the setting that the command line takes Client.Ephemeral from.
const EphemeralVariable = "JEV_EPHEMERAL"

// browserVariables are what an isolated browser needs of the caller's environment. Keys are not among them.
var browserVariables = []string{
	"PATH", "HOME", "TMPDIR", "LANG", "LC_ALL", "TZ", "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR",
	"http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY",
}

// OwnSettings reads this process's environment and the user's configuration as they are now.
func OwnSettings() (schemas.Caller, error) {
	settings, err := config.Load()
	if err != nil {
		return schemas.Caller{}, err
	}
	return CallerFrom(settings.Get)
}

// CallerFrom makes a caller's settings from the variables that get gives.
func CallerFrom(get func(string) string) (schemas.Caller, error) {
	if get("JEV_CDP_URL") != "" {
		return schemas.Caller{}, errors.New("JEV_CDP_URL is set, but the JEV extension replaces it: " +
			"unset it, run `jev install` and load the extension into that Chrome")
	}
	caller := schemas.Caller{BrowserExecutable: get("JEV_BROWSER_EXECUTABLE"), BrowserChannel: get("JEV_BROWSER_CHANNEL")}
	if path := get("JEV_STOP_FILE"); path != "" {
		caller.StopFile, _ = filepath.Abs(path)
	}
	for _, name := range browserVariables {
		if value := get(name); value != "" {
			caller.BrowserEnv = append(caller.BrowserEnv, name+"="+value)
		}
	}
	if text := get("JEV_MIN_CONFIDENCE"); text != "" {
		threshold, err := config.ParseConfidence("JEV_MIN_CONFIDENCE", text)
		if err != nil {
			return caller, err
		}
		caller.MinConfidence = &threshold
	}
	_, err := config.ParseSwitch(EphemeralVariable, get(EphemeralVariable))
	if err != nil {
		return caller, err
	}
	if caller.Loop, err = loopOptions(get); err != nil {
		return caller, err
	}
	caller.Provider, err = provider.Resolve(get)
	return caller, err
}
