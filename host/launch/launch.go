// Package launch starts a private Chrome with the JEV extension in it.
package launch

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/adrg/xdg"
	"github.com/tidwall/gjson"

	"jevbrowser/extension"
	"jevbrowser/host/config"
	"jevbrowser/host/nativemsg"
)

const (
	loadTimeout  = 30 * time.Second
	closeTimeout = 3 * time.Second
)

// UnusedFeatures are parts of Chrome's own interface that cost processes and time, and that no page can tell from.
const UnusedFeatures = "InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI," +
	"Translate,OptimizationHints,MediaRouter,LensOverlay"

// Options say which browser to start, and how.
type Options struct {
	Data       config.DataDir
	Executable string
	Channel    string
	Env        []string
	Headless   bool
}

// Browser is a running private Chrome. It ends with this process, because its debugging pipe closes.
type Browser struct {
	// Instance is what its extension names itself by.
	Instance string
	// Gone is closed once the browser has ended and its profile is removed.
	Gone chan struct{}

	process  *os.Process
	commands *os.File
}

// Start launches a browser with a new profile, and loads the extension.
func Start(options Options) (*Browser, error) {
	program, err := Find(cmp.Or(options.Executable, installed(options.Channel)))
	if err != nil {
		return nil, err
	}
	profile, err := newProfile(options.Data)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot make a browser profile: %w", err), os.RemoveAll(profile))
	}
	browser, replies, err := run(program, profile, options)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", program, err), os.RemoveAll(profile))
	}
	if err := browser.loadExtension(filepath.Join(profile, "jev-extension"), replies); err != nil {
		browser.Close()
		hint := "check that it is a recent Chrome"
		if !options.Headless {
			hint += " and that there is a display, or set headless"
		}
		return nil, fmt.Errorf("%s did not start: %s (%w)", program, hint, err)
	}
	return browser, nil
}

func newProfile(data config.DataDir) (string, error) {
	if err := os.MkdirAll(data.Profiles(), 0o700); err != nil {
		return "", err
	}
	profile, err := os.MkdirTemp(data.Profiles(), "isolated-")
	if err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return profile, err
	}
	preferences, _ := json.Marshal(map[string]any{
		"download":                   map[string]any{"default_directory": xdg.UserDirs.Download, "prompt_for_download": false},
		"credentials_enable_service": false,
		"autofill":                   map[string]any{"profile_enabled": false, "credit_card_enabled": false},
		"translate":                  map[string]any{"enabled": false},
	})
	return profile, errors.Join(
		extension.Unpack(filepath.Join(profile, "jev-extension")),
		nativemsg.WriteManifest(profile, self),
		os.Mkdir(filepath.Join(profile, "Default"), 0o700),
		os.WriteFile(filepath.Join(profile, "Default", "Preferences"), preferences, 0o600),
	)
}

func arguments(profile string, headless bool) []string {
	args := []string{
		"--user-data-dir=" + profile,
		// Branded Chrome ignores --load-extension, so the extension is loaded through the pipe.
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging", "--silent-debugger-extension-api",
		"--no-first-run", "--no-default-browser-check", "--password-store=basic", "--use-mock-keychain",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-default-apps", "--disable-component-extensions-with-background-pages",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
		"--window-size=1280,900", "--disable-field-trial-config", "--disable-back-forward-cache",
		// With RenderDocument, each navigation builds a new frame host.
		"--disable-features=RenderDocument,PaintHolding," + UnusedFeatures,
	}
	if headless {
		// Even a headless window paints its toolbar, unless it is a kiosk.
		args = append(args, "--headless", "--kiosk", "--disable-gpu", "--mute-audio")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chrome refuses to run as root with it
	}
	return append(args, "about:blank")
}

func run(program, profile string, options Options) (*Browser, *os.File, error) {
	chromeIn, commands, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer chromeIn.Close()
	replies, chromeOut, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, commands.Close())
	}
	defer chromeOut.Close()
	browser := &Browser{Instance: filepath.Base(profile), Gone: make(chan struct{}), commands: commands}
	chrome := exec.Command(program, arguments(profile, options.Headless)...)
	// With no locale at all, Chrome cannot load an extension from a path that is not ASCII.
	chrome.Env = slices.Concat([]string{"LANG=C.UTF-8"}, options.Env, []string{
		"JEV_DATA_DIR=" + string(options.Data), nativemsg.InstanceVariable + "=" + browser.Instance,
	})
	chrome.ExtraFiles = []*os.File{chromeIn, chromeOut}
	chrome.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := chrome.Start(); err != nil {
		return nil, nil, errors.Join(err, commands.Close(), replies.Close())
	}
	browser.process = chrome.Process
	go func() {
		_ = chrome.Wait()
		browser.kill()
		_, _ = commands.Close(), replies.Close()
		RemoveProfile(profile)
		close(browser.Gone)
	}()
	return browser, replies, nil
}

func (b *Browser) send(method string, params any) error {
	command, _ := json.Marshal(map[string]any{"id": 1, "method": method, "params": params})
	_, err := b.commands.Write(append(command, 0))
	return err
}

func (b *Browser) loadExtension(dir string, replies *os.File) error {
	if err := b.send("Extensions.loadUnpacked", map[string]string{"path": dir}); err != nil {
		return err
	}
	_ = replies.SetReadDeadline(time.Now().Add(loadTimeout))
	reply, err := bufio.NewReader(replies).ReadBytes(0)
	if err != nil {
		return errors.New("it ended or did not answer")
	}
	if refusal := gjson.GetBytes(reply, "error.message"); refusal.Exists() {
		return errors.New(refusal.String())
	}
	return nil
}

// Close ends the browser, and returns once it is gone.
func (b *Browser) Close() {
	_ = b.send("Browser.close", struct{}{})
	select {
	case <-b.Gone:
	case <-time.After(closeTimeout):
		b.kill()
		<-b.Gone
	}
}

// kill ends the browser's process group, which holds its helpers too.
func (b *Browser) kill() { _ = syscall.Kill(-b.process.Pid, syscall.SIGKILL) }

// RemoveProfile deletes a profile, with the folder that Chrome made for its socket elsewhere.
func RemoveProfile(profile string) {
	if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil {
		_, _ = os.Remove(socket), os.Remove(filepath.Join(filepath.Dir(socket), "SingletonCookie"))
		_ = os.Remove(filepath.Dir(socket))
	}
	// Processes that are just ending may still write there.
	for attempt := 0; os.RemoveAll(profile) != nil && attempt < 20; attempt++ {
		time.Sleep(50 * time.Millisecond)
	}
}
