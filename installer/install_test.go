package installer_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/extension"
)

const configFile = ".config/jev-browser/.env"

func TestInstallReachesTheBrowsersThatArePresent(t *testing.T) {
	h := newHome(t)
	for _, dir := range []string{".config/microsoft-edge", ".config/BraveSoftware/Brave-Browser", "work-browser"} {
		require.NoError(t, os.MkdirAll(h.path(dir), 0o700))
	}
	output := h.install("--client", "none", "--browser-dir", "work-browser")

	for _, dir := range []string{".config/chromium", ".config/microsoft-edge", ".config/BraveSoftware/Brave-Browser", "work-browser"} {
		manifest := read(t, h.path(dir+"/NativeMessagingHosts/jev_browser.host.json"))
		require.Equal(t, h.launcher(), gjson.Get(manifest, "path").String())
		require.Equal(t, extension.Origin+"/", gjson.Get(manifest, "allowed_origins.0").String())
	}
	require.NoDirExists(t, h.path(".config/google-chrome"))
	require.Equal(t, extension.Build(), h.extensionBuild())
	require.Contains(t, output, h.data.Extension())
	entry := gjson.Get(regexp.MustCompile(`\{.*`).FindString(output), "mcpServers.jev-browser.command")
	require.Equal(t, h.launcher(), entry.String())
	require.NotContains(t, read(t, h.launcher()), "releases")
	require.Equal(t, "true", h.status("installed"))
	require.NoFileExists(t, h.data.Endpoint(), "neither install nor status starts a service")

	before := h.tree("")
	h.jev("install", "--client", "none")
	require.Equal(t, before, h.tree(""))

	h.jev("uninstall")
	require.Empty(t, h.tree(""))
}

func TestLauncherRemembersTheFolders(t *testing.T) {
	h := newHome(t)
	bare := h.env
	h.env = append(slices.Clone(bare), "JEV_DATA_DIR=elsewhere", "JEV_CONFIG_FILE=my.env")
	h.install()
	h.env = bare
	require.Equal(t, h.path("elsewhere"), h.status("data"))
	require.Equal(t, h.path("my.env"), h.status("config"))

	h.jev("confidence", "0.7")
	h.jev("service", "start")
	write(t, h.path("elsewhere/thesis.txt"), "not JEV's")
	h.jev("uninstall", "--purge")
	require.Equal(t, map[string]string{"elsewhere/thesis.txt": "not JEV's", "my.env": "JEV_MIN_CONFIDENCE=0.7\n"}, h.tree(""))
}

func TestInstallNamesEveryObstacleAndChangesNothing(t *testing.T) {
	h := newHome(t)
	write(t, h.path(".local/bin/jev"), "another program")
	before := h.tree("")
	output, code := h.try(rig.Binary(), "install", "--client", "both", "--browser-dir", "nowhere")
	require.Equal(t, 1, code)
	for _, cause := range []string{".local/bin/jev exists", "needs claude on PATH", "needs codex on PATH", "nowhere is not a folder"} {
		require.Contains(t, output, cause)
	}
	require.Equal(t, before, h.tree(""))
	require.NoDirExists(t, string(h.data))

	output, _ = h.try(rig.Binary(), "install", "--client", "cursor")
	require.Contains(t, output, "use claude, codex, both or none")
}

func TestFailureHalfwayLeavesTheEarlierInstall(t *testing.T) {
	h := newHome(t)
	h.install()
	write(t, h.path("tools/codex"), "#!/bin/sh\n[ \"$2\" = list ] && echo '[]' && exit\necho 'config.toml is read-only' >&2; exit 1")
	h.prependPath(h.path("tools"))
	nextRelease(t, h.path("next"))
	require.NoError(t, os.MkdirAll(h.path(".config/vivaldi"), 0o700))
	before := h.tree("")

	output, code := h.try(h.path("next"), "install", "--client", "codex")
	require.Equal(t, 1, code)
	require.Contains(t, output, "config.toml is read-only")
	require.Equal(t, before, h.tree(""))
	require.Equal(t, "true", h.status("installed"))
}

func TestInstallsAtOnceLeaveOneThatWorks(t *testing.T) {
	h := newHome(t)
	nextRelease(t, h.path("next"))
	first, second := h.command(rig.Binary(), "install"), h.command(h.path("next"), "install")
	require.NoError(t, first.Start())
	require.NoError(t, second.Run())
	require.NoError(t, first.Wait())
	require.Equal(t, read(t, h.data.Join("runtime/current/chrome-extension/build-id")), h.extensionBuild())
	require.NotEmpty(t, h.status("previous.id"))
}

// layOutPredecessor makes the files that the Node.js JEV Browser leaves.
func (h *home) layOutPredecessor() (kept map[string]string) {
	runtime := h.data.Join("runtime")
	release := filepath.Join(runtime, "releases", strings.Repeat("a", 40))
	for name, content := range map[string]string{
		"jev": "#!/bin/sh\nexec node launcher.mjs", "launcher.mjs": "", "state.json": `{"revision":"aaaa"}`,
		"settings.json": `{"autoUpdate":false}`, "update-status.json": `{"checkedAt":1}`, "chrome-extension/old.js": "",
	} {
		write(h.T, filepath.Join(runtime, name), content)
	}
	write(h.T, filepath.Join(release, "skills/jev-browser/SKILL.md"), "old")
	link(h.T, filepath.Join(runtime, "current"), release)
	link(h.T, h.path(".local/bin/jev"), h.launcher())
	for _, skill := range []string{".claude/skills/jev-browser", ".agents/skills/jev-browser"} {
		link(h.T, h.path(skill), filepath.Join(runtime, "current/skills/jev-browser"))
	}
	kept = map[string]string{
		configFile: "\nOPENROUTER_API_KEY=sk-or-kept\nJEV_MIN_CONFIDENCE=0.7\n",
		".local/share/jev-browser/0b9f3c1e-5a55-4a8e-9d53-0c1f4b6f7a10.json": `{"goal":"old"}`,
	}
	for name, content := range kept {
		write(h.T, h.path(name), content)
	}
	return kept
}

func TestInstallOverThePredecessorKeepsKeySettingsAndTasks(t *testing.T) {
	h := newHome(t)
	kept := h.layOutPredecessor()
	require.Contains(t, h.install("--source", "https://git.invalid/jev.git"), "Load unpacked")

	require.Equal(t, `["openrouter",0.7,false]`, h.status("[provider,minConfidence,autoUpdate]"))
	require.NoFileExists(t, filepath.Join(h.data.Extension(), "old.js"))
	require.Equal(t, read(t, skillFile), read(t, h.path(".claude/skills/jev-browser/SKILL.md")))
	require.Contains(t, h.refused("rollback"), "no earlier release")

	h.jev("uninstall")
	require.Equal(t, kept, h.tree(""))
	h.run(rig.Binary(), "uninstall", "--purge")
	require.Empty(t, slices.Collect(maps.Keys(h.tree(""))))
}

func TestUninstallLeavesAFolderThatJEVNeverUsed(t *testing.T) {
	h := newHome(t)
	for _, name := range []string{"service/main.go", "runtime/main.go", "recipes/soup.txt", ".env"} {
		write(t, h.path("project/"+name), "mine")
	}
	before := h.tree("")
	h.run("JEV_DATA_DIR=project", "JEV_CONFIG_FILE=project/.env", rig.Binary(), "uninstall", "--purge")
	require.Equal(t, before, h.tree(""))
}

func TestUninstallKeepsFoldersThatAreLinksAndPurgesThroughThem(t *testing.T) {
	h := newHome(t)
	write(t, h.path("dotfiles/.env"), "JEV_MIN_CONFIDENCE=0.7\n")
	write(t, h.path("disk/recipes/mine.json"), "{}")
	write(t, h.path("disk/surveys/mine.answers"), "")
	link(t, h.path(".config/jev-browser"), h.path("dotfiles"))
	link(t, string(h.data), h.path("disk"))
	before := h.tree("")
	h.install()
	h.jev("uninstall")
	require.Equal(t, before, h.tree(""))

	h.install()
	h.jev("service", "start")
	h.jev("uninstall")
	h.run(rig.Binary(), "uninstall", "--purge")
	require.Empty(t, h.tree("disk"))
}
