package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/launch"
	"jevbrowser/schemas"
)

var peerPackages = []string{"agent-browser@0.41.2", "@playwright/mcp@0.0.88"}

// peers are the other tools, installed outside the repository. All drive the same browser program.
type peers struct{ modules, browser, home string }

func installPeers() (peers, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return peers{}, err
	}
	folder := filepath.Join(cache, "jev-bench")
	npm := exec.Command("npm", append([]string{"install", "--prefix", folder, "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"}, peerPackages...)...)
	if out, err := npm.CombinedOutput(); err != nil {
		return peers{}, fmt.Errorf("cannot install the peers: %w\n%s", err, out)
	}
	p := peers{modules: filepath.Join(folder, "node_modules")}
	if p.browser, err = launch.Find(os.Getenv("JEV_BROWSER_EXECUTABLE")); err != nil {
		return p, err
	}
	return p, os.Chmod(p.agentBrowserProgram(), 0o700)
}

func (p peers) agentBrowserProgram() string {
	return filepath.Join(p.modules, "agent-browser/bin", "agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
}

func (p peers) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = p.home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "AGENT_BROWSER_EXECUTABLE_PATH=" + p.browser}
	return command
}

// agentBrowser runs its native program, with a whole flow in one batch.
type agentBrowser struct{ peers }

func (a agentBrowser) batch(commands ...[]string) (string, error) {
	input, _ := json.Marshal(commands)
	command := a.command(a.agentBrowserProgram(), "batch", "--bail")
	command.Stdin = bytes.NewReader(input)
	return output(command)
}

func output(command *exec.Cmd) (string, error) {
	out, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %.600s", err, out)
	}
	return string(out), err
}

var interactiveSnapshot = []string{"snapshot", "-i"}

func (a agentBrowser) open(_ context.Context, address string) error {
	_, err := a.batch([]string{"open", address}, interactiveSnapshot)
	return err
}

func (a agentBrowser) do(_ context.Context, steps []step, shows string) error {
	var commands [][]string
	for i, s := range steps {
		command := []string{strings.Replace(string(s.op), "set_checked", "check", 1), s.selector}
		if s.text != "" {
			command = append(command, s.text)
		}
		commands = append(commands, command)
		// It does not wait by itself, and an observation of the page that is leaving would be stale.
		if i+1 < len(steps) && steps[i+1].late {
			commands = append(commands, []string{"wait", steps[i+1].selector})
		}
		if i+1 == len(steps) && shows != "" {
			commands = append(commands, []string{"wait", "#done"}, []string{"snapshot"})
		} else {
			commands = append(commands, interactiveSnapshot)
		}
	}
	return holding(shows)(a.batch(commands...))
}

func (a agentBrowser) observe(context.Context) (string, error) { return a.batch([]string{"snapshot"}) }

func (a agentBrowser) extract(ctx context.Context) (string, error) { return a.observe(ctx) }

func (a agentBrowser) close() { _ = a.command(a.agentBrowserProgram(), "close").Run() }

// playwright takes a call for each action, and observes after each by itself.
type playwright struct{ *rig.MCP }

func (p peers) playwright(options ...string) (playwright, error) {
	args := append([]string{filepath.Join(p.modules, "@playwright/mcp/cli.js"), "--headless", "--isolated", "--no-sandbox", "--executable-path", p.browser}, options...)
	connection, err := rig.Connect(p.command("node", args...))
	return playwright{connection}, err
}

func (p playwright) call(tool string, arguments map[string]any) (string, error) {
	defer forget(p.MCP)
	result, err := p.Call(tool, arguments)
	return result.Raw, err
}

// forget drops the text of a connection's replies, of which a benchmark has too many to keep.
func forget(connection *rig.MCP) { clear(connection.Transcript) }

func (p playwright) open(_ context.Context, address string) error {
	_, err := p.call("browser_navigate", map[string]any{"url": address})
	return err
}

func (p playwright) do(ctx context.Context, steps []step, shows string) (err error) {
	for _, s := range steps {
		tool, arguments := "browser_click", map[string]any{"target": s.selector}
		switch s.op {
		case schemas.OpFill:
			tool, arguments["text"] = "browser_type", s.text
		case schemas.OpSelect:
			tool, arguments["values"] = "browser_select_option", []string{s.text}
		}
		reply, err := p.call(tool, arguments)
		if err == nil && !strings.Contains(reply, "Snapshot") {
			_, err = p.observe(ctx)
		}
		if err != nil {
			return err
		}
	}
	if shows != "" {
		_, err = p.call("browser_wait_for", map[string]any{"text": shows})
	}
	return err
}

func (p playwright) observe(context.Context) (string, error) {
	return p.call("browser_snapshot", map[string]any{})
}

func (p playwright) extract(ctx context.Context) (string, error) { return p.observe(ctx) }

func (p playwright) close() { _ = p.Close() }
