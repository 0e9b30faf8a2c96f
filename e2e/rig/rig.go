// Package rig runs the real program in a scratch home, with real Chromium, for tests and benchmarks.
package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/schemas"
)

// Root gives the checkout's folder, looking upwards from the working one.
func Root() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Binary gives the program under test: JEV_TEST_BINARY, else what `make build` left.
func Binary() string {
	if named := os.Getenv("JEV_TEST_BINARY"); named != "" {
		return named
	}
	return filepath.Join(Root(), "bin", "jev")
}

// UnderRaceDetector has a package's tests run the build with the race detector, if `make test` has named one. It is
// several times as slow, so it is for the packages that use the service from many sides at once.
func UnderRaceDetector() {
	if named := os.Getenv("JEV_RACE_BINARY"); named != "" {
		_ = os.Setenv("JEV_TEST_BINARY", named)
	}
}

// Rig is one user's JEV: a home, a data folder and a service that starts on first use.
type Rig struct {
	*client.Client
	Home string
}

// Start makes a rig whose settings are NAME=value pairs. Close ends it.
func Start(settings ...string) (*Rig, error) {
	if _, err := os.Stat(Binary()); err != nil {
		return nil, fmt.Errorf("run `make build` first: %w", err)
	}
	// Not a test's own folder, whose long name would be over the limit for Chrome's socket.
	home, err := os.MkdirTemp("", "jev-")
	if err != nil {
		return nil, err
	}
	r := &Rig{Client: client.New(), Home: home}
	r.Data, r.Program = config.DataDir(filepath.Join(home, ".local/share/jev-browser")), Binary()
	r.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "JEV_AUTO_UPDATE=0", "GORACE=halt_on_error=1 atexit_sleep_ms=0"}
	if browser := os.Getenv("JEV_BROWSER_EXECUTABLE"); browser != "" {
		r.Env = append(r.Env, "JEV_BROWSER_EXECUTABLE="+browser)
	}
	return r.With(settings...), nil
}

// With gives a second client of the same service, with further settings, such as a provider double's.
func (r *Rig) With(settings ...string) *Rig {
	other := &Rig{Client: client.New(), Home: r.Home}
	other.Data, other.Program, other.Env = r.Data, r.Program, slices.Concat(r.Env, settings)
	other.Caller = func() (schemas.Caller, error) { return client.CallerFrom(other.get) }
	return other
}

func (r *Rig) get(name string) string {
	for _, pair := range slices.Backward(r.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// Close stops the service and removes the home. It reports a data race or a panic in the service's log.
func (r *Rig) Close() error {
	err := r.Stop(context.Background())
	if log, _ := os.ReadFile(r.Data.Log()); bytes.Contains(log, []byte("DATA RACE")) || bytes.Contains(log, []byte("goroutine ")) {
		err = errors.Join(err, fmt.Errorf("the service failed:\n%s", log))
	}
	return errors.Join(err, os.RemoveAll(r.Home))
}

// New makes a rig for one test alone. It costs a browser's start, so take Shared unless the test harms it.
func New(t testing.TB, settings ...string) *Rig {
	t.Helper()
	r, err := Start(settings...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.Close()) })
	return r
}

var shared struct {
	sync.Once
	rig *Rig
	err error
}

// Shared gives the rig that a package's tests share. The package's TestMain must call Main.
func Shared(t testing.TB) *Rig {
	t.Helper()
	shared.Do(func() { shared.rig, shared.err = Start() })
	require.NoError(t, shared.err)
	return shared.rig
}

// Main runs a package's tests, and closes the shared rig after them.
func Main(m *testing.M) {
	code := m.Run()
	if shared.rig != nil {
		if err := shared.rig.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// Command prepares a jev command in the rig's home.
func (r *Rig) Command(args ...string) *exec.Cmd {
	command := exec.Command(r.Program, args...)
	command.Env, command.Dir = r.Env, r.Home
	return command
}

// CLI runs a jev command to its end.
func (r *Rig) CLI(t testing.TB, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, problems bytes.Buffer
	command := r.Command(args...)
	command.Stdout, command.Stderr = &out, &problems
	if err := command.Run(); command.ProcessState == nil {
		require.NoError(t, err)
	}
	return out.String(), problems.String(), command.ProcessState.ExitCode()
}
