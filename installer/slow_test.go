//go:build slow

package installer_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/renameio/v2"
	"github.com/stretchr/testify/require"

	"jevbrowser/extension"
	"jevbrowser/schemas"
)

// shareToolchain gives a home this machine's registries and Go caches.
func (h *home) shareToolchain() {
	ask := func(program string, args ...string) string {
		answer, err := exec.Command(program, args...).Output()
		require.NoError(h, err)
		return strings.TrimSpace(string(answer))
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOFLAGS"} {
		h.env = append(h.env, name+"="+ask("go", "env", name))
	}
	h.env = append(h.env, "npm_config_registry="+ask("npm", "config", "get", "registry"))
}

func TestSlowCommittedSourceInstallsUpdatesAndRollsBack(t *testing.T) {
	h := newHome(t)
	h.shareToolchain()
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	source := repository{h, t.TempDir()}
	h.run("git", "clone", "--quiet", checkout, source.dir)

	h.run("npx", "--yes", "git+file://"+source.dir, "install", "--client", "none")
	require.NoError(t, os.RemoveAll(h.path(".npm")))
	h.startChrome()
	h.runTask("extension")

	file := filepath.Join(source.dir, "schemas/doc.go")
	next := strings.Replace(read(t, file), `"`+schemas.Version+`"`, `"99.0.0"`, 1)
	write(t, file, next+"func broken(")
	source.commit()
	require.Contains(t, h.refused("update"), "schemas/doc.go")

	write(t, file, next)
	source.commit()
	h.jev("update")
	require.Contains(t, h.jev("--version"), "99.0.0")
	h.runTask("extension")

	h.jev("rollback")
	require.Contains(t, h.jev("--version"), schemas.Version)
	h.runTask("extension")
}

func TestSlowServiceGivesWayByItself(t *testing.T) {
	h := newHome(t)
	h.install()
	nextRelease(t, h.path("next"))
	h.run(h.path("next"), "install")
	h.startChrome()
	// This is how a switch leaves things when the service was busy.
	current := h.data.Join("runtime", "current")
	previous := "releases/" + h.status("previous.id")
	require.NoError(t, renameio.Symlink(previous, current))

	h.awaitStatus("[service.program,extension.connected]", `["`+h.data.Join("runtime", previous, "jev")+`",true]`)
	require.Equal(t, extension.Build(), h.extensionBuild())
	h.runTask("extension")
}
