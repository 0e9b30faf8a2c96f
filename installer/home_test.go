package installer_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/extension"
	"jevbrowser/host/config"
)

// home is a user's home folder outside the checkout. Its name has what a careless shell script would trip over.
type home struct {
	*testing.T
	dir  string
	data config.DataDir
	env  []string
}

func newHome(t *testing.T) *home {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "o'brien $HOME é")
	h := &home{T: t, dir: dir, data: config.DataDir(filepath.Join(dir, ".local/share/jev-browser"))}
	h.env = []string{"HOME=" + dir, "PATH=" + systemPath, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	if browser := os.Getenv("JEV_BROWSER_EXECUTABLE"); browser != "" {
		h.env = append(h.env, "JEV_BROWSER_EXECUTABLE="+browser)
	}
	require.NoError(t, os.MkdirAll(h.browserDir(), 0o700))
	t.Cleanup(func() { h.try(rig.Binary(), "service", "stop") })
	return h
}

// systemPath is a folder of every program on PATH, but for the developer's own jev and coding agents.
var systemPath string

func TestMain(m *testing.M) {
	var err error
	if systemPath, err = os.MkdirTemp("", "jev-path-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(systemPath)
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := os.ReadDir(dir)
		for _, program := range programs {
			if name := program.Name(); name != "jev" && name != "claude" && name != "codex" {
				_ = os.Symlink(filepath.Join(dir, name), filepath.Join(systemPath, name)) // the first of a name wins
			}
		}
	}
	m.Run()
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }
func (h *home) launcher() string        { return h.data.Join("runtime", "jev") }
func (h *home) browserDir() string      { return h.path(".config/chromium") }
func (h *home) manifest() string {
	return filepath.Join(h.browserDir(), "NativeMessagingHosts", "jev_browser.host.json")
}

func (h *home) getenv(name string) (value string) {
	for _, variable := range h.env {
		if rest, ok := strings.CutPrefix(variable, name+"="); ok {
			value = rest
		}
	}
	return value
}

func (h *home) prependPath(dir string) { h.env = append(h.env, "PATH="+dir+":"+h.getenv("PATH")) }

func (h *home) command(program string, args ...string) *exec.Cmd {
	command := exec.Command("env", append([]string{program}, args...)...) // env looks on the home's PATH
	command.Dir, command.Env = h.dir, h.env
	return command
}

// try gives all that a program printed, and its exit code.
func (h *home) try(program string, args ...string) (string, int) {
	command := h.command(program, args...)
	output, _ := command.CombinedOutput()
	return string(output), command.ProcessState.ExitCode()
}

// run gives the standard output of a program that must succeed.
func (h *home) run(program string, args ...string) string {
	h.Helper()
	command := h.command(program, args...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	require.NoError(h, err, "%s %v\n%s%s", program, args, output, &stderr)
	return string(output)
}

func (h *home) jev(args ...string) string {
	h.Helper()
	return h.run(h.path(".local/bin/jev"), args...)
}

// refused gives the output of an installed jev that must end with an error.
func (h *home) refused(args ...string) string {
	h.Helper()
	output, code := h.try(h.path(".local/bin/jev"), args...)
	require.Equal(h, 1, code, output)
	return output
}

func (h *home) install(args ...string) string {
	h.Helper()
	return h.run(rig.Binary(), append([]string{"install"}, args...)...)
}

func (h *home) status(field string) string {
	h.Helper()
	return gjson.Get(h.jev("status"), field).String()
}

func (h *home) extensionBuild() string {
	return read(h.T, filepath.Join(h.data.Extension(), "build-id"))
}

// tree maps each file and link below a folder of the home to its content.
func (h *home) tree(folder string) map[string]string {
	files := map[string]string{}
	require.NoError(h, filepath.WalkDir(h.path(folder), func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(h.dir, path)
		if target, linkErr := os.Readlink(path); linkErr == nil {
			files[name] = "-> " + target
		} else if err == nil && !entry.IsDir() {
			text := read(h.T, path)
			files[name] = text[:min(len(text), 2000)]
		}
		return err
	}))
	return files
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o700))
}

func link(t *testing.T, path, target string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.Symlink(target, path))
}

// nextBuild is the build id of the extension in nextRelease.
func nextBuild() string { return strings.Repeat("n", len(extension.Build())) }

// nextRelease writes a jev that differs from the built one as a later release would: in its binary and its extension.
func nextRelease(t *testing.T, path string) {
	write(t, path+".content", strings.ReplaceAll(read(t, rig.Binary()), extension.Build(), nextBuild()))
	// A file that this process has just written may still be open in a child, and then cannot be run.
	require.NoError(t, exec.Command("cp", path+".content", path).Run())
	require.NoError(t, os.Remove(path+".content"))
}

var makeClients = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("make", "-C", "..", "installer/testdata/clients/node_modules/.package-lock.json").CombinedOutput()
})

// addClients puts the real claude and codex on PATH.
func (h *home) addClients() {
	output, err := makeClients()
	require.NoError(h, err, string(output))
	dir, err := filepath.Abs("testdata/clients/node_modules/.bin")
	require.NoError(h, err)
	h.prependPath(dir)
}
