package task

import (
	"context"
	"fmt"
	"strings"
	"time"

	"jevbrowser/host/bridge"
	"jevbrowser/host/loop"
	"jevbrowser/schemas"
)

// reconnectTime is how long an extension may take to find a new service, or to restart its worker.
const reconnectTime = 2500 * time.Millisecond

// browsers finds the browser that a task runs in.
type browsers struct {
	Options
	*isolated
	started time.Time
}

func newBrowsers(options Options) *browsers {
	return &browsers{Options: options, isolated: newIsolated(options.Data, options.Hub), started: time.Now()}
}

// acquire gives the id of the task's browser, which stays open until release. Its error is a *loop.Interrupt.
func (b *browsers) acquire(ctx context.Context, spec schemas.Spec, profileID string, caller schemas.Caller) (id string, release func(), err error) {
	if spec.Browser == schemas.BrowserIsolated {
		if id, release, err = b.use(ctx, spec.Headless, caller); err != nil {
			err = &loop.Interrupt{Reason: schemas.BrowserNotConnected, Message: fmt.Sprintf("The isolated browser is not running: %v. Then resume.", err)}
		}
		return id, release, err
	}
	if profileID == "" {
		profileID, err = b.pickProfile(ctx, spec.Profile)
	}
	return profileID, func() {}, err
}

// holder gives the id of the browser that has the task's tab, and starts none.
func (b *browsers) holder(spec schemas.Spec, progress schemas.Progress) string {
	if spec.Browser == schemas.BrowserIsolated {
		return b.instance(spec.Headless)
	}
	return progress.ProfileID
}

// pickProfile never guesses between accounts.
func (b *browsers) pickProfile(ctx context.Context, name string) (string, error) {
	// A service that has just started gives the profiles that it knows the time to come back.
	known, _ := b.Store.Profiles()
	waiting, cancel := context.WithDeadline(ctx, b.started.Add(reconnectTime))
	defer cancel()
	b.Changed.Until(waiting, func() bool { return len(b.Hub.Own()) >= max(1, len(known)) })

	links := b.Hub.Own()
	var names []string
	for _, link := range links {
		if strings.EqualFold(link.Profile.Name, name) || name == "" && len(links) == 1 {
			return link.Profile.ID, nil
		}
		names = append(names, link.Profile.Name)
	}
	switch {
	case len(links) == 0:
		return "", &loop.Interrupt{Reason: schemas.BrowserNotConnected, Message: fmt.Sprintf(
			"No Chrome is connected. Have the user run `jev install`, open chrome://extensions, turn on Developer mode, "+
				"choose Load unpacked and pick %s. If that is done, Chrome must be open, and `jev doctor` names what is wrong. "+
				`Then resume. A task with browser "isolated" needs none of this, and is not signed in.`, b.Data.Extension())}
	case name == "":
		return "", &loop.Interrupt{Reason: schemas.NeedsProfile, Message: fmt.Sprintf(
			"Several browser profiles are connected: %q. Ask the user which to use, and resume with it as profile.", names)}
	}
	return "", &loop.Interrupt{Reason: schemas.NeedsProfile, Message: fmt.Sprintf(
		"No profile named %q is connected; these are: %q. Resume with one as profile, or once it is open.", name, names)}
}

// connector reaches one browser, whichever connection it has at the time.
func (b *browsers) connector(id string) bridge.Connect {
	return func(ctx context.Context) (*bridge.Link, error) {
		link := b.Hub.Link(id)
		if link == nil {
			waiting, cancel := context.WithTimeout(ctx, reconnectTime)
			defer cancel()
			link = b.Hub.Await(waiting, id)
		}
		switch {
		case link == nil && ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case link == nil:
			return nil, &schemas.Failure{Code: schemas.FailDisconnected, Message: "the task's browser is not connected"}
		case link.Profile.Outdated:
			return nil, &schemas.Failure{Code: schemas.FailNoBrowser, Message: fmt.Sprintf(
				"the extension in %s is of another version than the service: run `jev install`, and reload it at chrome://extensions", link.Profile.Name)}
		}
		return link, nil
	}
}
