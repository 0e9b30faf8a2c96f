package task

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"jevbrowser/host/bridge"
	"jevbrowser/host/config"
	chrome "jevbrowser/host/launch"
	"jevbrowser/schemas"
)

const (
	// isolatedIdle leaves a caller the time to ask its user and come back to the same page.
	isolatedIdle  = 15 * time.Minute
	connectWithin = 20 * time.Second
)

// isolated keeps the private browsers: one with windows and one without, each shared by its tasks.
type isolated struct {
	data config.DataDir
	hub  *bridge.Hub

	mu         sync.Mutex
	byHeadless map[bool]*privateBrowser
}

type privateBrowser struct {
	*chrome.Browser
	users int
	idle  *time.Timer
}

func newIsolated(data config.DataDir, hub *bridge.Hub) *isolated {
	// The browsers of an earlier service ended with it, but a crash leaves their profiles.
	left, _ := os.ReadDir(data.Profiles())
	go func() {
		for _, profile := range left {
			chrome.RemoveProfile(filepath.Join(data.Profiles(), profile.Name()))
		}
	}()
	return &isolated{data: data, hub: hub, byHeadless: map[bool]*privateBrowser{}}
}

func (i *isolated) use(ctx context.Context, headless bool, caller schemas.Caller) (id string, release func(), err error) {
	browser, err := i.take(headless, caller)
	if err != nil {
		return "", nil, err
	}
	release = func() { i.release(headless, browser) }
	waiting, cancel := context.WithTimeout(ctx, connectWithin)
	defer cancel()
	go func() {
		select {
		case <-browser.Gone:
			cancel()
		case <-waiting.Done():
		}
	}()
	if i.hub.Await(waiting, browser.Instance) == nil {
		release()
		if ctx.Err() == nil {
			browser.Close()
		}
		return "", nil, errors.New("its extension did not connect; the service's log may say why")
	}
	return browser.Instance, release, nil
}

func (i *isolated) take(headless bool, caller schemas.Caller) (*privateBrowser, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	browser := i.byHeadless[headless]
	if browser == nil || browser.gone() {
		started, err := chrome.Start(chrome.Options{Data: i.data, Executable: caller.BrowserExecutable, Channel: caller.BrowserChannel, Env: caller.BrowserEnv, Headless: headless})
		if err != nil {
			return nil, err
		}
		browser = &privateBrowser{Browser: started}
		i.byHeadless[headless] = browser
	}
	browser.users++
	return browser, nil
}

func (b *privateBrowser) gone() bool {
	select {
	case <-b.Gone:
		return true
	default:
		return false
	}
}

func (i *isolated) release(headless bool, browser *privateBrowser) {
	i.mu.Lock()
	defer i.mu.Unlock()
	browser.users--
	if browser.idle != nil {
		browser.idle.Stop()
	}
	browser.idle = time.AfterFunc(isolatedIdle, func() {
		i.mu.Lock()
		defer i.mu.Unlock()
		if browser.users == 0 && i.byHeadless[headless] == browser {
			delete(i.byHeadless, headless)
			browser.Close()
		}
	})
}

func (i *isolated) instance(headless bool) string {
	i.mu.Lock()
	defer i.mu.Unlock()
	if browser := i.byHeadless[headless]; browser != nil {
		return browser.Instance
	}
	return ""
}

func (i *isolated) close() {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, browser := range i.byHeadless {
		browser.Close()
	}
	clear(i.byHeadless)
}
