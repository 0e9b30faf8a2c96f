package installer_test

import (
	"database/sql"
	"errors"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite"

	"jevbrowser/e2e/rig"
	"jevbrowser/extension"
	"jevbrowser/installer/tool"
)

// repository is a git source. Its build is a shell command, so that a test need not compile a release.
type repository struct {
	*home
	dir string
}

func (h *home) newRepository() repository {
	r := repository{h, h.TempDir()}
	r.git("init", "--quiet")
	return r
}

func (r repository) git(args ...string) string {
	return strings.TrimSpace(r.run("git", append([]string{"-C", r.dir, "-c", "user.name=t", "-c", "user.email=t@t.invalid"}, args...)...))
}

func (r repository) commit() (revision string) {
	r.git("add", "--all")
	r.git("commit", "--quiet", "--allow-empty", "--message", "Change")
	return r.git("rev-parse", "HEAD")
}

func (r repository) offer(build string) (revision string) {
	write(r.T, filepath.Join(r.dir, "Makefile"), "build:\n\tmkdir bin && "+strings.ReplaceAll(build, "$", "$$")+"\n")
	return r.commit()
}

func copyOf(binary string) (build string) { return "cp " + tool.Quote(binary) + " bin/jev" }

func (r repository) offerNextRelease() (revision string) {
	next := filepath.Join(r.TempDir(), "next")
	nextRelease(r.T, next)
	return r.offer(copyOf(next))
}

func TestUpdateBrokenUpdateAndRollback(t *testing.T) {
	h := newHome(t)
	source := h.newRepository()
	first := source.offer("false")
	h.install()
	require.Contains(t, h.refused("update"), "--source")
	require.Contains(t, h.refused("rollback"), "no earlier release")
	h.install("--source", source.dir, "--revision", first)
	h.startChrome()
	pid, original := h.status("service.pid"), h.status("release.id")
	require.Contains(t, h.jev("update"), "up to date")

	write(t, h.path("no-service"), "#!/bin/sh\nJEV_DATA_DIR=/dev/null/x exec "+tool.Quote(rig.Binary())+" mcp")
	for cause, build := range map[string]string{
		"syntax error in main.go": "echo syntax error in main.go && false",
		"does not work":           `printf '#!/bin/sh\nexit 1' >bin/jev && chmod +x bin/jev`,
		"jev_status failed":       copyOf(h.path("no-service")),
	} {
		source.offer(build)
		require.Contains(t, h.refused("update"), cause)
		require.Contains(t, h.status("update.error"), cause)
		require.Equal(t, `["`+original+`",`+pid+`]`, h.status("[release.id,service.pid]"))
	}

	second := source.offerNextRelease()
	require.Contains(t, h.jev("update"), "Updated from")
	require.Equal(t, `["`+second+`","`+original+`"]`, h.status("[release.revision,previous.id,update.error]"))
	require.Equal(t, nextBuild(), h.extensionBuild())
	h.awaitStatus("extension.connected", "true")
	require.Contains(t, h.status("service.program"), h.status("release.id"))
	require.Empty(t, h.status("extension.profiles.0.outdated"))
	h.runTask("extension")

	h.jev("auto-update", "on")
	h.jev("rollback")
	require.Equal(t, `["`+first+`",false]`, h.status("[release.revision,autoUpdate]"))
	require.Equal(t, extension.Build(), h.extensionBuild())
	h.awaitStatus("extension.connected", "true")
	h.runTask("extension")
}

func TestUpdateKeepsTwoReleasesAndFollowsARef(t *testing.T) {
	h := newHome(t)
	source := h.newRepository()
	h.install()
	source.offerNextRelease()
	h.jev("update", "--source", "git+file://"+source.dir)
	stable := source.offer(copyOf(rig.Binary()) + " && echo >>bin/jev")
	source.git("tag", "stable")
	source.offer("false")
	h.jev("update", "--source", source.dir+"#stable")
	require.Equal(t, stable, h.status("release.revision"))
	require.Contains(t, h.jev("update"), "up to date")
	releases, err := os.ReadDir(h.data.Join("runtime", "releases"))
	require.NoError(t, err)
	require.Len(t, releases, 2)
}

func TestAutomaticUpdateWaitsForATaskAndComesOnceADay(t *testing.T) {
	h := newHome(t)
	source := h.newRepository()
	second := source.offerNextRelease()
	h.install("--source", source.dir)
	require.Contains(t, h.jev("update", "--auto"), "No automatic update", "a local source is not followed unasked")

	// The task runs for as long as its page is held back.
	held, gate := rig.Serve(t, nil), make(chan struct{})
	shop := newShop(t)
	held.Mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-gate:
			httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(shop, "http://")}).ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	task := h.command(h.launcher(), "run", h.taskFile(held.URL, "isolated"))
	var result strings.Builder
	task.Stdout = &result
	require.NoError(t, task.Start())
	h.awaitStatus("service.running", "1")
	pid := h.status("service.pid")
	h.jev("auto-update", "on")
	for _, off := range []string{"0", "false", "never"} {
		require.Contains(t, h.run("JEV_AUTO_UPDATE="+off, h.launcher(), "update", "--auto"), "No automatic update")
	}
	require.Contains(t, h.jev("update", "--auto"), "until it is idle")
	require.Equal(t, `["`+second+`",`+pid+`]`, h.status("[release.revision,service.pid]"))
	require.Equal(t, extension.Build(), h.extensionBuild())
	close(gate)
	require.NoError(t, task.Wait(), result.String())
	require.Equal(t, "completed", gjson.Get(result.String(), "status").String())

	third := source.commit()
	h.jev("service", "restart")
	require.Equal(t, nextBuild(), h.extensionBuild(), "the next service completes the switch")
	require.Contains(t, h.jev("update", "--auto"), "No automatic update")

	write(t, h.data.Join("runtime", "last-check.json"), `{"at":"2020-01-01T00:00:00Z"}`)
	h.jev("service", "restart")
	h.awaitStatus("[release.revision,update.error]", `["`+third+`"]`)
}

func TestRollbackRefusesAReleaseThatCannotOpenTheStore(t *testing.T) {
	h := newHome(t)
	h.install()
	nextRelease(t, h.path("next"))
	h.run(h.path("next"), "install")
	require.NoError(t, os.MkdirAll(filepath.Dir(h.data.Database()), 0o700))
	store, err := sql.Open("sqlite", h.data.Database())
	require.NoError(t, err)
	_, err = store.Exec("PRAGMA user_version = 1000")
	require.NoError(t, errors.Join(err, store.Close()))

	require.Contains(t, h.refused("rollback"), "newer")
	require.Equal(t, nextBuild(), h.extensionBuild())
}
