package clients

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"jevbrowser/host/config"
)

// pluginScript marks the plugin's server, which Codex lists among the user's own.
const pluginScript = "exec ~/.local/bin/jev mcp"

type codex struct{}

func (codex) Program() string { return "codex" }
func (codex) Title() string   { return "Codex" }
func (codex) Skill() string   { return config.InHome(".agents/skills/" + ServerName) }

func (codex) Lookup(ctx context.Context) (*Registration, error) {
	listing, err := run(ctx, "codex", "mcp", "list", "--json")
	if err != nil {
		return nil, err
	}
	var servers []struct {
		Name      string
		Enabled   bool
		Transport Entry
	}
	if err := json.Unmarshal([]byte(listing), &servers); err != nil {
		return nil, fmt.Errorf("cannot read the output of `codex mcp list --json`, so update Codex: %w", err)
	}
	for _, server := range servers {
		if server.Name == ServerName && !slices.Contains(server.Transport.Args, pluginScript) {
			return &Registration{Entry: server.Transport, Disabled: !server.Enabled}, nil
		}
	}
	return nil, nil
}

func (c codex) Register(ctx context.Context, launcher string) (func() error, error) {
	earlier, err := c.Lookup(ctx)
	if err != nil {
		return nothingToUndo, err
	}
	entry := EntryFor(launcher)
	switch {
	case earlier == nil:
		_, err = run(ctx, "codex", slices.Concat([]string{"mcp", "add", ServerName, "--", entry.Command}, entry.Args)...)
		return func() error { return c.removeIfAdded(context.WithoutCancel(ctx)) }, err
	case earlier.Command == "":
		return nothingToUndo, fmt.Errorf("a remote server has the name %[1]s: free it with `codex mcp remove %[1]s`", ServerName)
	}
	return repointCodex(entry)
}

func (c codex) removeIfAdded(ctx context.Context) error {
	if now, err := c.Lookup(ctx); now == nil {
		return err
	}
	return c.Unregister(ctx)
}

func (codex) Unregister(ctx context.Context) error {
	_, err := run(ctx, "codex", "mcp", "remove", ServerName)
	return err
}
