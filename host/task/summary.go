package task

import (
	"context"
	"slices"
	"time"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const recentSteps = 6

// Task returns a task, after waiting for it if the request says so.
func (m *Manager) Task(ctx context.Context, request schemas.TaskRequest) (*schemas.Summary, error) {
	t, err := m.find(request)
	if err != nil {
		return nil, err
	}
	return m.await(ctx, t, request)
}

func (m *Manager) await(ctx context.Context, t *task, request schemas.TaskRequest) (*schemas.Summary, error) {
	waiting, cancel := context.WithTimeout(ctx, time.Duration(request.WaitMs)*time.Millisecond)
	defer cancel()
	m.Changed.Until(waiting, func() bool {
		progress := t.state()
		return progress.Status != schemas.Running || request.AfterSteps != nil && finishedSteps(progress) > *request.AfterSteps
	})
	spec, progress := t.snapshot()
	summary, err := m.summarize(t, spec, progress)
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{schemas.ViewWhole, schemas.ViewShown, schemas.ViewBrief}, request.View) {
		return m.pageOf(t, summary, progress.Collected, request.Index)
	}
	if err := m.addEvidence(summary, progress.Collected); err != nil {
		return nil, err
	}
	t.mu.Lock()
	began := t.began
	t.mu.Unlock()
	return fit(summary, request.View, began), nil
}

func (m *Manager) addEvidence(summary *schemas.Summary, collected int) (err error) {
	if collected > 0 {
		summary.Evidence, err = m.Store.Evidence(summary.ID)
	}
	return err
}

// finishedSteps leaves out an action that is under way.
func finishedSteps(progress schemas.Progress) int {
	if progress.InFlight {
		return progress.Steps - 1
	}
	return progress.Steps
}

// summarize gives all of a task but its evidence.
func (m *Manager) summarize(t *task, spec schemas.Spec, progress schemas.Progress) (*schemas.Summary, error) {
	summary := &schemas.Summary{
		ID: t.id, SessionID: t.session, Goal: t.redactor.Text(spec.Goal), Browser: spec.Browser, MinConfidence: *spec.MinConfidence,
		Status: progress.Status, Reason: progress.Reason, Message: progress.Message, NextTool: nextTool(progress),
		AttentionRequired: progress.Status == schemas.NeedsInput || progress.Status == schemas.NeedsReview,
		Steps:             finishedSteps(progress), ElapsedMs: progress.ElapsedMs, Usage: progress.Usage, Troubles: t.tab.Troubles(),
		Pending: progress.Pending, Verification: progress.Verification, LastDecision: progress.LastDecision,
		Evidence: []schemas.Evidence{}, Downloads: progress.Downloads, Page: progress.Page,
		Untrusted: schemas.UntrustedNote, Dashboard: m.Dashboard,
	}
	t.mu.Lock()
	summary.ScriptValue = t.scriptValue
	t.mu.Unlock()
	var err error
	if summary.History, err = m.Store.History(t.id, summary.Steps); err != nil {
		return nil, err
	}
	summary.BrowserContext = &schemas.BrowserContext{
		Current: progress.Page, RecentSteps: []string{}, Tabs: shortTabs(progress.Tabs), Navigations: orEmpty(progress.Navigations),
		Coverage: schemas.Coverage{Total: progress.Nodes, Included: progress.Nodes, Pages: 1, Limitations: shortLimitations(progress.Limitations)},
	}
	for _, entry := range last(summary.History, recentSteps) {
		summary.BrowserContext.RecentSteps = append(summary.BrowserContext.RecentSteps, page.Clip(entry.Label, 60))
	}
	return summary, nil
}

func nextTool(progress schemas.Progress) string {
	switch {
	case progress.Status.Ended():
		return ""
	case progress.Status == schemas.Running:
		return "jev_wait"
	case progress.Reason == schemas.NeedsConfirmation:
		return "jev_confirm"
	}
	return "jev_resume"
}

func last[Item any](items []Item, count int) []Item { return items[max(0, len(items)-count):] }

func orEmpty[Item any](items []Item) []Item { return append([]Item{}, items...) }

func shortTabs(tabs []schemas.Tab) []schemas.Tab {
	return edited(orEmpty(last(tabs, 4)), func(tab *schemas.Tab) { tab.URL, tab.Title = page.Clip(tab.URL, 120), page.Clip(tab.Title, 60) })
}

func shortLimitations(limitations []string) []string {
	return edited(orEmpty(last(limitations, 4)), func(text *string) { *text = page.Clip(*text, 160) })
}
