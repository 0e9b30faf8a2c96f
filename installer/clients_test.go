package installer_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
)

func (h *home) claudeEntry() gjson.Result {
	return gjson.Get(read(h.T, h.path(".claude.json")), "mcpServers.jev-browser")
}

func (h *home) codexEntries() gjson.Result {
	return gjson.Parse(h.run("codex", "mcp", "list", "--json"))
}

func TestRealClientsListTheServerAfterEachInstall(t *testing.T) {
	h := newHome(t)
	h.addClients()
	for _, install := range [][]string{{"--client", "both"}, {}} {
		output := h.install(install...)
		require.Contains(t, output, "Claude Code: MCP server and skill\n  Codex: MCP server and skill")
		require.Regexp(t, `jev-browser: .*/runtime/jev mcp - . Connected`, h.run("claude", "mcp", "list"))
		require.Equal(t, h.launcher(), h.codexEntries().Get("0.transport.command").String())
		for _, skills := range []string{".claude/skills", ".agents/skills"} {
			require.Equal(t, read(t, skillFile), read(t, h.path(skills+"/jev-browser/SKILL.md")))
		}
	}
	require.NoError(t, os.Remove(h.path(".agents/skills/jev-browser")))
	findings := h.doctor()
	require.Equal(t, "ok", findings["Claude Code"].Get("level").String())
	require.Contains(t, findings["Codex"].Get("fix").String(), "jev install --client codex")

	h.jev("uninstall")
	require.False(t, h.claudeEntry().Exists())
	require.Empty(t, h.codexEntries().Array())
	require.Empty(t, h.tree(".claude/skills"))
}

func TestEarlierEntriesKeepTheirSettingsAndSurviveAFailure(t *testing.T) {
	h := newHome(t)
	h.addClients()
	h.run("claude", "mcp", "add", "--scope", "user", "jev-browser", "--env", "OPENROUTER_API_KEY=sk-or-1", "--", "node", "launcher.mjs")
	earlier, working := h.claudeEntry().Raw, h.env

	write(t, h.path("tools/codex"), "#!/bin/sh\n[ \"$2\" = add ] && exit 1\nPATH=${PATH#*:} exec codex \"$@\"")
	h.prependPath(h.path("tools"))
	output, code := h.try(rig.Binary(), "install", "--client", "both")
	require.Equal(t, 1, code)
	require.Contains(t, output, "cannot register with Codex")
	require.NotContains(t, output, "sk-or")
	require.JSONEq(t, earlier, h.claudeEntry().Raw)

	h.env = working
	write(t, h.path(".claude.json"), "\uFEFF"+read(t, h.path(".claude.json")))
	const rest = "env = { OPENROUTER_API_KEY = 'sk-or-2' } # mine\nenv_vars = ['JEV_MODEL']\ndisabled_tools = ['jev_devtools']\n"
	write(t, h.path("dotfiles/codex.toml"), "[mcp_servers.jev-browser]\ncommand = 'node'\nargs = ['launcher.mjs']\n"+rest)
	link(t, h.path(".codex/config.toml"), h.path("dotfiles/codex.toml"))
	h.install("--client", "both")
	const fields = "[command,env.OPENROUTER_API_KEY]"
	require.Equal(t, []any{h.launcher(), "sk-or-1"}, h.claudeEntry().Get(fields).Value())
	require.Equal(t, []any{h.launcher(), "sk-or-2"}, h.codexEntries().Get("0.transport").Get(fields).Value())
	require.Contains(t, read(t, h.path("dotfiles/codex.toml")), "args = [\"mcp\"]\n"+rest)
}

func TestRealClientsTakeThePlugin(t *testing.T) {
	h := newHome(t)
	h.addClients()
	h.install("--client", "none")
	marketplace := h.path("marketplace")
	for _, folder := range []string{".claude-plugin", "installer/plugin"} {
		require.NoError(t, os.CopyFS(filepath.Join(marketplace, folder), os.DirFS(filepath.Join("..", folder))))
	}
	h.run("claude", "plugin", "marketplace", "add", marketplace)
	h.run("claude", "plugin", "install", "jev-browser@jev-browser")
	require.Regexp(t, `plugin:jev-browser:jev-browser: .* Connected`, h.run("claude", "mcp", "list"))

	h.run("codex", "plugin", "marketplace", "add", marketplace)
	h.run("codex", "plugin", "add", "jev-browser@jev-browser")
	require.Equal(t, "jev-browser", h.codexEntries().Get("0.name").String())
	require.Equal(t, "note", h.doctor()["Codex"].Get("level").String(), "the plugin's entry is no fault")
}
