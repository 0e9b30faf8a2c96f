// Package clients registers the MCP server with coding agents, through their own commands where those lose nothing.
package clients

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"jevbrowser/installer/tool"
)

// ServerName is the name of the MCP server in every client.
const ServerName = "jev-browser"

const commandTimeout = time.Minute

// Entry is how a client starts the server.
type Entry struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// EntryFor gives the entry that starts a launcher.
func EntryFor(launcher string) Entry { return Entry{Command: launcher, Args: []string{"mcp"}} }

// Registration is what a client has under ServerName.
type Registration struct {
	Entry
	Disabled bool `json:"-"`
}

// Starts says whether there is a registration, and it is for that launcher.
func (r *Registration) Starts(launcher string) bool {
	return r != nil && r.Command == launcher && slices.Equal(r.Args, EntryFor(launcher).Args)
}

// Client is a coding agent.
type Client interface {
	// Program is its command, and its name for --client.
	Program() string
	Title() string
	// Skill is where it looks for JEV Browser's skill.
	Skill() string
	// Lookup gives nil when the server is not registered.
	Lookup(ctx context.Context) (*Registration, error)
	// Register points the server at a launcher and keeps the rest of its entry, which may hold a key.
	// Its undo is valid even when it fails.
	Register(ctx context.Context, launcher string) (undo func() error, err error)
	Unregister(ctx context.Context) error
}

// All lists the clients that can be registered with.
var All = []Client{claude{}, codex{}}

// Present lists those whose program is on PATH.
func Present() []Client {
	return slices.DeleteFunc(slices.Clone(All), func(c Client) bool { return tool.Need("", c.Program()) != nil })
}

// Choose gives the clients that a --client value stands for. Without one, it takes those that are present.
func Choose(name string) ([]Client, error) {
	switch name {
	case "":
		return Present(), nil
	case "none":
		return nil, nil
	case "both":
		return All, nil
	}
	for _, client := range All {
		if client.Program() == name {
			return []Client{client}, nil
		}
	}
	return nil, fmt.Errorf("--client is %q: use claude, codex, both or none", name)
}

func run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = "/"                                                                     // in a project's folder, a client would mix in that project's servers
	command.Env = append(command.Environ(), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1") // an install stays offline
	return tool.Run(command)
}

func withoutBOM(content []byte) []byte { return bytes.TrimPrefix(content, []byte("\uFEFF")) }

func nothingToUndo() error { return nil }
