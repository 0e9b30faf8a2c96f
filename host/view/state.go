package view

import (
	"fmt"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxValueBytes   = 160
	maxAddressBytes = 240
	recentSteps     = 12
	recentPlaces    = 6
)

// State is what a model is told. Questions name its fields.
type State struct {
	Goal string   `json:"goal,omitempty"`
	Plan []string `json:"plan,omitempty"`
	// Given lists the values, secrets and files that the caller supplied.
	Given []string `json:"given,omitempty"`
	// Unmet lists the checks that do not hold yet.
	Unmet []string `json:"not_yet_true,omitempty"`
	// Wanted lists the checks that only a model can judge.
	Wanted    []string `json:"true_when_done,omitempty"`
	History   []string `json:"steps_taken,omitempty"`
	Collected int      `json:"fragments_collected,omitempty"`
	Changes   string   `json:"last_change,omitempty"`
	Visited   []string `json:"visited,omitempty"`
	Tabs      []string `json:"tabs,omitempty"`
	Page      Page     `json:"page,omitzero"`
}

// Page is the page's part of a state.
type Page struct {
	URL     string   `json:"url"`
	Title   string   `json:"title,omitempty"`
	Content string   `json:"content,omitempty"`
	Limits  []string `json:"unreadable,omitempty"`
}

// Brief gives the state without the page's content, for questions whose options carry it.
func (s State) Brief() State {
	s.Page.Content = ""
	return s
}

func stateOf(s *decide.Situation) State {
	state := State{
		Goal: s.Spec.Goal, Plan: s.Spec.Plan, Given: given(s.Spec), History: memory(s.History), Collected: s.Collected,
		Page: Page{URL: page.Clip(s.Page.URL, maxAddressBytes), Title: page.Clip(s.Page.Title, maxValueBytes), Limits: last(s.Page.Limitations, recentPlaces)},
	}
	if len(s.History) > 0 {
		state.Changes = s.History[len(s.History)-1].Context
	}
	for _, check := range s.FailedChecks {
		state.Unmet = append(state.Unmet, expectation(check))
	}
	for _, check := range s.Spec.Checks {
		if check.Kind == schemas.CheckQuestion {
			state.Wanted = append(state.Wanted, expectation(check))
		}
	}
	if len(s.Navigations) > 1 {
		state.Visited = last(s.Navigations, recentPlaces)
	}
	if len(s.Page.Tabs) > 1 {
		var tabs []string
		for _, tab := range s.Page.Tabs {
			tabs = append(tabs, tab.Title+" "+tab.URL)
		}
		state.Tabs = last(tabs, recentPlaces)
	}
	return state
}

func last(texts []string, count int) []string {
	var kept []string
	for _, text := range texts[max(0, len(texts)-count):] {
		kept = append(kept, page.Clip(text, maxAddressBytes))
	}
	return kept
}

// Value words a caller's value. A sensitive one goes by its label alone.
func Value(value schemas.Value) string {
	if value.Sensitive {
		return fmt.Sprintf("the private value %q", value.Label)
	}
	return fmt.Sprintf("the value %q: %q", value.Label, page.Clip(value.Text, maxValueBytes))
}

func given(spec *schemas.Spec) []string {
	var all []string
	for _, value := range spec.Values {
		all = append(all, Value(value))
	}
	for _, secret := range spec.Secrets {
		all = append(all, fmt.Sprintf("the secret %q", secret.Label))
	}
	for _, file := range spec.Files {
		all = append(all, fmt.Sprintf("the file %q", file.Label))
	}
	return all
}

func expectation(check schemas.Check) string {
	value := page.Clip(check.Value, maxValueBytes)
	switch check.Kind {
	case schemas.CheckURLContains:
		return fmt.Sprintf("the address contains %q", value)
	case schemas.CheckURLMatches:
		return fmt.Sprintf("the address matches %q", value)
	case schemas.CheckTextContains:
		return fmt.Sprintf("the page shows %q", value)
	case schemas.CheckFieldEquals, schemas.CheckControlState:
		return fmt.Sprintf("%q is %q", page.Clip(check.Name, maxValueBytes), value)
	case schemas.CheckCollectedCount:
		return value + " fragments are collected"
	}
	return fmt.Sprintf("the answer to %q is yes", value)
}

// memory tells the latest steps. Of the earlier ones it keeps the clicks and the like, which mark how far a
// plan has come, so that a long form does not push them out.
func memory(history []schemas.HistoryEntry) []string {
	var earlier, recent []string
	for i, entry := range history {
		if i >= len(history)-recentSteps {
			recent = append(recent, Step(entry))
		} else if !decide.Edits(entry.Op) && entry.Op != schemas.OpScroll && entry.Outcome == schemas.Executed {
			earlier = append(earlier, Step(entry))
		}
	}
	return append(last(earlier, recentSteps), recent...)
}

// Step words one action of the history, with what went wrong.
func Step(entry schemas.HistoryEntry) string {
	line := entry.Label
	if !strings.HasPrefix(page.Fold(line), string(entry.Op)) {
		line = string(entry.Op) + " " + line
	}
	line = fmt.Sprintf("%d. %s", entry.Step, page.Clip(line, maxValueBytes))
	switch {
	case entry.Outcome == schemas.NotExecuted:
		line += " (failed)"
	case entry.Outcome == schemas.Uncertain:
		line += " (may or may not have happened)"
	case entry.NoEffect:
		line += " (changed nothing)"
	}
	if entry.Note != "" {
		line += ": " + page.Clip(entry.Note, maxValueBytes)
	}
	return line
}
