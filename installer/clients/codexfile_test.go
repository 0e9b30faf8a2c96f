package clients

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyTheCommandAndArgumentsChange(t *testing.T) {
	const command, args = `command = "/é \"x\"/jev"`, `args = ["mcp"]`
	const other = "[mcp_servers.other]\ncommand = 'node' # kept\nnote = '''\n[mcp_servers.jev-browser]\ncommand = 1'''\n"
	for before, after := range map[string]string{
		"[mcp_servers.jev-browser] # a\r\nargs=[\r\n 'x', # b\r\n] # c\r\n\"command\"='node'\r\ncwd='/'": "[mcp_servers.jev-browser] # a\r\nARGS # c\r\nCOMMAND\r\ncwd='/'",
		"[ mcp_servers . 'jev-browser' ]\ncommand='old'\n[mcp_servers.jev-browser.env]\nargs='1'":        "[ mcp_servers . 'jev-browser' ]\nCOMMAND\nARGS\n[mcp_servers.jev-browser.env]\nargs='1'",
		"[mcp_servers]\njev-browser = { command = 'old', env = { command = 'x' } }":                      "[mcp_servers]\njev-browser = { COMMAND, ARGS, env = { command = 'x' } }",
		"[mcp_servers]\njev-browser.command = 'old'":                                                     "[mcp_servers]\njev-browser.COMMAND\njev-browser.ARGS",
	} {
		edited, ok := withEntry([]byte(other+before), EntryFor(`/é "x"/jev`))
		require.True(t, ok, before)
		require.Equal(t, other+strings.NewReplacer("COMMAND", command, "ARGS", args).Replace(after), string(edited))
	}
	_, ok := withEntry([]byte(other), EntryFor("/jev"))
	require.False(t, ok)
}
