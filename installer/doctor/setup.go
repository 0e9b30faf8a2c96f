package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/host/provider"
	"jevbrowser/installer"
	"jevbrowser/installer/clients"
	"jevbrowser/installer/tool"
)

func (e examination) release() bool {
	const link = "release"
	release, err := e.runtime.Current()
	if err != nil {
		return e.fail(link, "none is installed in "+string(e.runtime.Data), reinstall)
	}
	if _, err := tool.Run(exec.Command(e.runtime.Launcher(), "--version")); err != nil {
		return e.fail(link, "the launcher does not run: "+err.Error(), reinstall)
	}
	return e.pass(link, release.String())
}

func (e examination) command() {
	const link = "command"
	folder := filepath.Dir(installer.Command())
	switch found, err := exec.LookPath("jev"); {
	case !installer.SameFile(installer.Command(), e.runtime.Launcher()):
		e.note(link, installer.Command()+" does not lead to the launcher", reinstall)
	case err != nil:
		e.note(link, "jev is not on PATH", "add "+folder+" to PATH")
	case !installer.SameFile(found, e.runtime.Launcher()):
		e.note(link, "jev on PATH is "+found, "put "+folder+" earlier on PATH")
	default:
		e.pass(link, found)
	}
}

func (e examination) updates() {
	if check := e.runtime.LastCheck(); check.Error != "" {
		e.note("updates", fmt.Sprintf("the check of %s failed: %s", check.At.Format(time.DateOnly), check.Error), "run `jev update`")
	}
}

func (e examination) settings() bool {
	const link = "settings"
	caller, err := client.OwnSettings()
	if err != nil {
		return e.fail(link, err.Error(), "run `jev configure`, or correct "+config.File()+" or this shell's variable")
	}
	if info, err := os.Stat(config.File()); err == nil && info.Mode().Perm()&0o077 != 0 {
		e.note(link, "other users can read the configuration", "run `chmod 600 "+tool.Quote(config.File())+"`")
	}
	for _, path := range slices.Compact([]string{e.runtime.Data.DefaultStopFile(), caller.StopFile}) {
		if _, err := os.Lstat(path); err == nil {
			e.fail(link, "the stop file keeps every task from acting", "delete "+path)
		}
	}
	if !caller.Provider.Configured() {
		e.note(link, "no model key: steps, recipes and plainly worded goals work without one", "run `jev configure`")
		return true
	}
	saved, _ := config.Load() // it has just been read
	if key := provider.KeyVariable(caller.Provider.Name); os.Getenv(key) != "" && saved.Own(key) == "" {
		e.note(link, "the key is set in this shell only, so a coding agent or the side panel may lack it", "run `jev configure`")
	}
	return e.pass(link, fmt.Sprintf("%s with the model %s (no request was sent)", caller.Provider.Name, caller.Provider.Model))
}

func (e examination) clients(ctx context.Context) {
	present := clients.Present()
	if len(present) == 0 {
		e.note("clients", "neither claude nor codex is on PATH", "give your MCP client the command "+e.runtime.Launcher()+" mcp")
	}
	for _, agent := range present {
		e.client(ctx, agent)
	}
}

func (e examination) client(ctx context.Context, agent clients.Client) {
	registration, err := agent.Lookup(ctx)
	switch link := agent.Title(); {
	case err != nil:
		e.fail(link, err.Error(), "see that `"+agent.Program()+" mcp list` works")
	case registration == nil:
		e.note(link, "the server is not registered, unless by a plugin or a project", registerFix(agent))
	case !registration.Starts(e.runtime.Launcher()):
		e.fail(link, fmt.Sprintf("its %s server starts %q, not the launcher", clients.ServerName, registration.Command), registerFix(agent))
	case registration.Disabled:
		e.fail(link, "the server is turned off", "remove `enabled = false` from its entry in config.toml")
	case !installer.SameFile(agent.Skill(), e.runtime.Skill()):
		e.fail(link, "the skill is not at "+agent.Skill(), registerFix(agent))
	default:
		e.pass(link, "server and skill")
	}
}

func registerFix(agent clients.Client) string {
	return "run `jev install --client " + agent.Program() + "`"
}
