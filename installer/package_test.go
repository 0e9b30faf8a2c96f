package installer_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
)

// pack makes the npm package in out, with this machine's binary alone.
func pack(t *testing.T, binary, out string) string {
	binaries := t.TempDir()
	platform := filepath.Join(binaries, runtime.GOOS+"-"+runtime.GOARCH)
	require.NoError(t, os.Mkdir(platform, 0o755))
	require.NoError(t, exec.Command("cp", binary, filepath.Join(platform, "jev")).Run())
	command := exec.Command("scripts/package", binaries, out)
	command.Dir = ".."
	archive, err := command.Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(archive))
}

func TestPackageInstallsAndOutlivesTheNpmCache(t *testing.T) {
	h := newHome(t)
	archive := pack(t, rig.Binary(), h.dir)
	write(t, h.path("tools/go"), "#!/bin/sh\nexit 1")
	h.prependPath(h.path("tools"))
	h.env = append(h.env, "npm_config_offline=true")
	h.run("npx", "--yes", "./"+filepath.Base(archive), "install")
	require.NoError(t, os.RemoveAll(h.path(".npm")))
	h.runTask("isolated")

	require.Equal(t, "npm:"+archive, h.status("release.source"))
	nextRelease(t, h.path("next"))
	pack(t, h.path("next"), h.dir)
	require.Contains(t, h.jev("update"), "Updated from")
	require.Equal(t, nextBuild(), h.extensionBuild())
}

func TestGitAddressInstallsAndOutlivesTheNpmCache(t *testing.T) {
	h := newHome(t)
	source := h.newRepository()
	for _, name := range []string{"package.json", "install.sh", "installer/npm/jev.mjs", "host/cmd/jev/main.go"} {
		write(t, filepath.Join(source.dir, name), read(t, filepath.Join("..", name)))
	}
	write(t, filepath.Join(source.dir, ".gitignore"), "/bin")
	revision := source.offer(copyOf(rig.Binary()))
	h.env = append(h.env, "npm_config_offline=true")
	h.run("npx", "--yes", "git+file://"+source.dir, "install", "--client", "none")
	require.NoError(t, os.RemoveAll(h.path(".npm")))
	h.runTask("isolated")
	require.Equal(t, `["file://`+source.dir+`","`+revision+`"]`, h.status("[release.source,release.revision]"))

	clone := repository{h, h.path("clone")}
	h.run("git", "clone", "--quiet", source.dir, clone.dir)
	h.run("clone/install.sh")
	require.Equal(t, source.dir+"#"+source.git("symbolic-ref", "HEAD"), h.status("release.source"))
	require.Contains(t, h.jev("update"), "up to date")

	clone.commit()
	require.NoError(t, os.RemoveAll(h.path("clone/bin")))
	h.run("clone/install.sh")
	require.Equal(t, clone.dir, h.status("release.source"), "an update from the upstream would drop the commit")
}
