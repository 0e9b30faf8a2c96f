package rig

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"jevbrowser/extension"
	"jevbrowser/host/launch"
	"jevbrowser/host/nativemsg"
	"jevbrowser/schemas"
)

// Chrome stands in for a person's everyday browser: JEV did not launch it, and reaches it through the native host alone.
type Chrome struct {
	// Profile is its user data folder.
	Profile string
	// DevTools is the HTTP address of its debugging port, by which a test plays the user.
	DevTools string

	processes []*exec.Cmd
}

// ChromeOptions say how to start one.
type ChromeOptions struct {
	// Profile names its folder. Starting with the same name again is a restart.
	Profile string
	// Windowed runs it on a display of its own, where background tabs are throttled as on a desktop.
	Windowed bool
	// Extensions are the folders of further extensions.
	Extensions []string
	// AsShipped leaves on the parts of Chrome's own interface that tests are quicker without.
	AsShipped bool
	// Installed is a user data folder that `jev install` has set up. The rig then writes no extension or manifest.
	Installed string
}

// StartChrome starts a user's browser, and waits until its extension is connected.
func (r *Rig) StartChrome(ctx context.Context, options ChromeOptions) (*Chrome, error) {
	c := &Chrome{Profile: cmp.Or(options.Installed, filepath.Join(r.Home, "chrome-"+options.Profile))}
	portFile := filepath.Join(c.Profile, "DevToolsActivePort")
	program, err := launch.Find(r.get("JEV_BROWSER_EXECUTABLE"))
	before, statusErr := r.Status(ctx, schemas.StatusRequest{})
	if options.Installed == "" {
		err = errors.Join(err, extension.Unpack(r.Data.Extension()), nativemsg.WriteManifest(c.Profile, r.Program))
	}
	if err := errors.Join(err, statusErr, os.RemoveAll(portFile)); err != nil {
		return nil, err
	}
	// A user turns this on to load the extension, and without it Chrome disables one that reloads itself.
	if preferences := filepath.Join(c.Profile, "Default", "Preferences"); os.Mkdir(filepath.Dir(preferences), 0o700) == nil {
		if err := os.WriteFile(preferences, []byte(`{"extensions":{"ui":{"developer_mode":true}}}`), 0o600); err != nil {
			return nil, err
		}
	}
	browser := exec.Command(program, "--user-data-dir="+c.Profile, "--remote-debugging-port=0", "--no-first-run", "--no-sandbox",
		"--load-extension="+strings.Join(append([]string{r.Data.Extension()}, options.Extensions...), ","), "--password-store=basic", "--disable-gpu",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--window-size=1280,900", "about:blank")
	browser.Env = slices.Clone(r.Env)
	if !options.AsShipped {
		browser.Args = append(browser.Args, "--disable-features="+launch.UnusedFeatures)
	}
	if !options.Windowed {
		browser.Args = append(browser.Args, "--headless")
	} else if display, err := c.startDisplay(); err != nil {
		return nil, err
	} else {
		browser.Env = append(browser.Env, "DISPLAY="+display)
	}
	if err := c.start(browser); err != nil {
		c.Close()
		return nil, err
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		status, err := r.Status(ctx, schemas.StatusRequest{})
		port, _ := os.ReadFile(portFile)
		if err == nil && len(status.Extension.Profiles) > len(before.Extension.Profiles) && len(port) > 0 {
			c.DevTools = "http://127.0.0.1:" + strings.Fields(string(port))[0]
			return c, nil
		}
	}
	c.Close()
	return nil, errors.New("the extension did not connect")
}

// Chrome is StartChrome until the test ends.
func (r *Rig) Chrome(t testing.TB, options ChromeOptions) *Chrome {
	t.Helper()
	c, err := r.StartChrome(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

func (c *Chrome) start(process *exec.Cmd) error {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := process.Start(); err != nil {
		return err
	}
	c.processes = append(c.processes, process)
	return nil
}

func (c *Chrome) startDisplay() (string, error) {
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp")
	out, err := server.StdoutPipe()
	if err := errors.Join(err, c.start(server)); err != nil {
		return "", fmt.Errorf("cannot start a display: %w", err)
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	return ":" + strings.TrimSpace(number), err
}

// Close ends the browser as a user would, and then whatever it left.
func (c *Chrome) Close() {
	for _, process := range slices.Backward(c.processes) {
		kill := func() { _ = syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
		_ = process.Process.Signal(syscall.SIGTERM)
		overdue := time.AfterFunc(5*time.Second, kill)
		_ = process.Wait()
		overdue.Stop()
		kill()
	}
	c.processes = nil
}
