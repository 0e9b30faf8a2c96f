package task

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"jevbrowser/host/config"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

type panelKey struct{}

// FromPanel marks a request as the side panel's, and so as the user's own word.
func FromPanel(ctx context.Context) context.Context { return context.WithValue(ctx, panelKey{}, true) }

func fromPanel(ctx context.Context) bool { return ctx.Value(panelKey{}) != nil }

// PanelOnly says that only the side panel may confirm, widen a scope or release a file. A configuration
// that cannot be read might say so.
func (m *Manager) PanelOnly() bool {
	settings, err := config.Load()
	const name = "JEV_PANEL_ONLY"
	on, unclear := config.ParseSwitch(name, settings.Own(name))
	return on || err != nil || unclear != nil
}

func errPanelOnly(what string) error {
	return fmt.Errorf("the user's settings let only the side panel %s: ask the user to answer there, then wait for the task", what)
}

// Grant lets a task go on to the site that it was stopped at.
func (m *Manager) Grant(ctx context.Context, request schemas.GrantRequest) (*schemas.Summary, error) {
	if m.PanelOnly() && !fromPanel(ctx) {
		return nil, errPanelOnly("widen a task's scope")
	}
	return m.restart(ctx, request.TaskRequest, func(_ *task, next *launch) error {
		progress := &next.progress
		asks := progress.Reason == schemas.OriginBlocked || progress.Reason == schemas.LoginRequired
		if !asks || request.Origin == "" || progress.Pending.Origin != request.Origin {
			return errors.New("the task is not waiting for that site")
		}
		progress.Granted = append(slices.Clip(progress.Granted), request.Origin)
		if request.Forever {
			return m.Store.AddSite(request.Origin)
		}
		return nil
	})
}

// Sites changes the sites that are granted for good, and lists them.
func (m *Manager) Sites(ctx context.Context, request schemas.SitesRequest) ([]string, error) {
	if request.Add != "" {
		if m.PanelOnly() && !fromPanel(ctx) {
			return nil, errPanelOnly("grant a site")
		}
		if _, err := policy.NewScope("", []string{request.Add}); err != nil {
			return nil, err
		}
		if err := m.Store.AddSite(request.Add); err != nil {
			return nil, err
		}
	}
	sites, err := m.Store.Sites()
	if err != nil || request.Remove == "" {
		return sites, err
	}
	if !slices.Contains(sites, request.Remove) {
		return nil, fmt.Errorf("%q is not among the granted sites %q", request.Remove, sites)
	}
	return slices.DeleteFunc(sites, func(site string) bool { return site == request.Remove }), m.Store.RemoveSite(request.Remove)
}

// allowed lists the sites that a task may use besides those in its progress.
func (m *Manager) allowed(spec schemas.Spec, panelOnly bool) ([]string, error) {
	sites, err := m.Store.Sites()
	if panelOnly {
		return sites, err
	}
	return append(sites, spec.AllowOrigins...), err
}

// scopeOf gives the scope of a task that has had a tab.
func (m *Manager) scopeOf(spec schemas.Spec, progress schemas.Progress) (policy.Scope, error) {
	allowed, err := m.allowed(spec, m.PanelOnly())
	if err != nil {
		return policy.Scope{}, err
	}
	return policy.NewScope(progress.Start, append(allowed, progress.Granted...))
}
