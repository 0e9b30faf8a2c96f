package clients

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"jevbrowser/host/config"
)

type claude struct{}

func (claude) Program() string { return "claude" }
func (claude) Title() string   { return "Claude Code" }

func (claude) Skill() string {
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), config.InHome(".claude")), "skills", ServerName)
}

// stored reads the user's entry from the file, since `claude mcp get` starts the server and prints only prose.
func (claude) stored() (json.RawMessage, error) {
	path := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), config.InHome("")), ".claude.json")
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var file struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	if err == nil {
		err = json.Unmarshal(withoutBOM(content), &file)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s, so start `claude` once to repair it: %w", path, err)
	}
	return file.Servers[ServerName], nil
}

func (c claude) Lookup(context.Context) (*Registration, error) {
	stored, err := c.stored()
	if stored == nil {
		return nil, err
	}
	found := new(Registration)
	return found, json.Unmarshal(stored, found)
}

func (c claude) Register(ctx context.Context, launcher string) (func() error, error) {
	earlier, err := c.stored()
	if err != nil {
		return nothingToUndo, err
	}
	fields := map[string]any{}
	if earlier != nil {
		if err := json.Unmarshal(earlier, &fields); err != nil {
			return nothingToUndo, err
		}
	}
	entry := EntryFor(launcher)
	fields["type"], fields["command"], fields["args"] = "stdio", entry.Command, entry.Args
	wanted, _ := json.Marshal(fields) // it holds only what came from JSON
	return func() error { return c.set(context.WithoutCancel(ctx), earlier) }, c.set(ctx, wanted)
}

// set replaces the entry, or removes it for nil. Adding fails while the name exists.
func (c claude) set(ctx context.Context, entry json.RawMessage) error {
	stored, err := c.stored()
	if stored != nil {
		_, err = run(ctx, "claude", "mcp", "remove", "--scope", "user", ServerName)
	}
	if err == nil && entry != nil {
		_, err = run(ctx, "claude", "mcp", "add-json", "--scope", "user", ServerName, string(entry))
	}
	return err
}

func (c claude) Unregister(ctx context.Context) error { return c.set(ctx, nil) }
