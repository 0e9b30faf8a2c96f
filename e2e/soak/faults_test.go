package soak

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

// lasting is how long a full disk, a stop file and the like stay.
const lasting = 400 * time.Millisecond

type fault struct {
	name string
	// strike is given the address of the task that it is aimed at. An error means that it missed.
	strike func(s *soak, address string) error
	// whole strikes every task, and restarts ends a process whose memory is measured.
	whole, restarts bool
	// managed runs the task where a password manager puts its frame into the page.
	managed bool
}

var faults = []fault{
	{name: "service killed", strike: killService, whole: true, restarts: true},
	{name: "Chrome restarted", strike: restartChrome, whole: true, restarts: true},
	{name: "worker stopped", strike: stopWorker, whole: true, restarts: true},
	{name: "second service", strike: startSecondService, whole: true},
	{name: "stop file", strike: createStopFile, whole: true},
	{name: "Disconnect", strike: disconnect, whole: true},
	{name: "provider hangs", strike: breakProvider(double.Hang)},
	{name: "provider talks nonsense", strike: breakProvider(double.NotJSON, double.UnofferedChoice)},
	{name: "password manager's frame", managed: true},
	{name: "tab closed", strike: onTab(`chrome.tabs.remove(id)`)},
	{name: "tab discarded", strike: onTab(`chrome.tabs.discard(id)`)},
	{name: "user navigates", strike: onTab(`chrome.tabs.update(id, { url: url.split('?')[0] + '?user' })`)},
	{name: "tab crashed", strike: crashTab},
	{name: "tab frozen", strike: inPage("Page.setWebLifecycleState", map[string]any{"state": "frozen"})},
	{name: "user types", strike: inPage("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": "x", "text": "x"})},
	{name: "page stuck", strike: inPage("Runtime.evaluate", map[string]any{
		"expression": `setTimeout(() => { const r = new XMLHttpRequest(); r.open('GET', '/delay?ms=14000', false); r.send() })`,
	})},
}

func killService(s *soak, _ string) error {
	service, err := s.jev.Start(s.t.Context())
	if err != nil {
		return err
	}
	defer s.awaitExtension()
	return syscall.Kill(service.PID, syscall.SIGKILL)
}

func restartChrome(s *soak, _ string) error {
	s.chrome.Load().Close()
	s.awaitProfiles(0)
	err := s.startChrome()
	assert.NoError(s.t, err)
	return err
}

func stopWorker(s *soak, _ string) error {
	blank, err := s.chrome.Load().Target("about:blank")
	if err != nil {
		return err
	}
	defer s.awaitExtension()
	// Any navigation wakes the worker. With none it sleeps until its alarm, half a minute later.
	_, err = blank.Send(rig.Call{Method: "ServiceWorker.enable"}, rig.Call{Method: "ServiceWorker.stopAllWorkers"}, rig.Call{Method: "Page.reload"})
	return err
}

func startSecondService(s *soak, _ string) error {
	if _, err := s.jev.Start(s.t.Context()); err != nil {
		return err
	}
	return s.jev.Command("service", "run").Run()
}

func createStopFile(s *soak, _ string) error {
	path := s.jev.Data.Join("STOP")
	err := os.WriteFile(path, nil, 0o600)
	time.Sleep(lasting)
	return errors.Join(err, os.Remove(path))
}

func disconnect(s *soak, _ string) error {
	defer s.awaitExtension()
	_, err := s.chrome.Load().Eval(rig.Worker, fmt.Sprintf(`chrome.storage.local.set({ disconnected: true })
		.then(() => new Promise((go) => setTimeout(go, %d))).then(() => chrome.storage.local.set({ disconnected: false }))`, lasting.Milliseconds()))
	return err
}

// breakProvider fails the next requests, whichever task makes them.
func breakProvider(ways ...double.Fault) func(*soak, string) error {
	return func(s *soak, _ string) error {
		s.model.Inject(ways...)
		return nil
	}
}

func onTab(script string) func(*soak, string) error {
	return func(s *soak, address string) error {
		_, err := s.chrome.Load().Eval(rig.Worker, fmt.Sprintf(
			`chrome.tabs.query({}).then((tabs) => tabs.find((tab) => tab.url.startsWith(%q))).then(({ id, url }) => %s)`, address, script))
		return err
	}
}

func inPage(method string, params map[string]any) func(*soak, string) error {
	return func(s *soak, address string) error {
		tab, err := s.chrome.Load().Target(address)
		if err == nil {
			_, err = tab.Send(rig.Call{Method: method, Params: params})
		}
		return err
	}
}

func crashTab(s *soak, address string) error {
	tab, err := s.chrome.Load().Target(address)
	if err == nil {
		_, err = tab.Send(rig.Call{Method: "Inspector.enable"}, rig.Call{Method: "Page.crash"})
	}
	if errors.Is(err, rig.ErrCrashed) {
		return nil
	}
	return errors.Join(err, errors.New("the tab lives"))
}

// awaitExtension keeps the next fault on the whole from striking what is already down.
func (s *soak) awaitExtension() {
	time.Sleep(lasting)
	s.awaitProfiles(1)
}

func (s *soak) awaitProfiles(count int) {
	assert.Eventually(s.t, func() bool {
		status, err := s.jev.Status(s.t.Context(), schemas.StatusRequest{Limit: 1})
		return err == nil && len(status.Extension.Profiles) == count
	}, time.Minute, 50*time.Millisecond, "want %d connected profiles", count)
}
