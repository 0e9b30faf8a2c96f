package clients

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"jevbrowser/host/config"
)

// repointCodex edits an entry in Codex's file. `codex mcp add` would drop the rest of the entry, such as the
// variables that it passes on and the tools that need approval.
func repointCodex(entry Entry) (undo func() error, err error) {
	path, err := filepath.EvalSymlinks(filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), config.InHome(".codex")), "config.toml"))
	if err != nil {
		return nothingToUndo, err
	}
	earlier, err := os.ReadFile(path)
	if err != nil {
		return nothingToUndo, err
	}
	edited, ok := withEntry(withoutBOM(earlier), entry)
	if !ok {
		return nothingToUndo, fmt.Errorf("the command of its %s server is not in %s: remove that server where it is set", ServerName, path)
	}
	if err := renameio.WriteFile(path, edited, 0o600); err != nil {
		return nothingToUndo, err
	}
	return func() error { return renameio.WriteFile(path, earlier, 0o600) }, nil
}

// withEntry sets the server's command and arguments in a TOML text, and keeps every other byte.
func withEntry(text []byte, entry Entry) ([]byte, bool) {
	command, found := findField(text, "command")
	if !found {
		return nil, false
	}
	text = slices.Concat(text[:command.name], assign("command", entry.Command), text[command.end:])
	if args, found := findField(text, "args"); found {
		return slices.Concat(text[:args.name], assign("args", entry.Args), text[args.end:]), true
	}
	command, _ = findField(text, "command")
	return slices.Concat(text[:command.end], []byte(command.separator), text[command.start:command.name], assign("args", entry.Args), text[command.end:]), true
}

// assign writes a string or a list of strings, which TOML spells as JSON does.
func assign(name string, value any) []byte {
	encoded, _ := json.Marshal(value)
	return fmt.Appendf(nil, "%s = %s", name, encoded)
}

// field is where an assignment stands: its start, the last part of its dotted key, and its end.
type field struct {
	start, name, end uint32
	// separator would set a further assignment off from it.
	separator string
}

func findField(text []byte, name string) (place field, found bool) {
	var visit func(node *unstable.Node, path []string, separator string) []string
	visit = func(node *unstable.Node, path []string, separator string) []string {
		var last uint32
		for key := node.Key(); key.Next(); {
			path, last = append(slices.Clip(path), string(key.Node().Data)), key.Node().Raw.Offset
		}
		switch {
		case node.Kind != unstable.KeyValue:
		case slices.Equal(path, []string{"mcp_servers", ServerName, name}):
			place, found = field{node.Raw.Offset, last, node.Raw.Offset + node.Raw.Length, separator}, true
		case node.Value().Kind == unstable.InlineTable:
			for member := node.Value().Children(); member.Next(); {
				visit(member.Node(), path, ", ")
			}
		}
		return path
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(node, table, "\n")
		} else {
			table = visit(node, nil, "")
		}
	}
	return place, found
}
