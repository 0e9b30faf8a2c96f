package task

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"jevbrowser/schemas"
)

const (
	briefHistory = 5
	// headCost is the most that a summary may take without its history and evidence.
	headCost = schemas.MaxReplyCost * 2 / 3
)

// fit cuts a summary down to a view that has no pages. The task's latest run began at that time.
func fit(whole *schemas.Summary, view string, began time.Time) *schemas.Summary {
	if view == schemas.ViewWhole {
		return whole
	}
	// The snapshot has a line for each record, and jev_extract gives them whole.
	whole.Evidence = edited(whole.Evidence, func(evidence *schemas.Evidence) { evidence.Records = nil })
	if view == schemas.ViewBrief {
		return brief(whole, began)
	}
	whole.Evidence = edited(whole.Evidence, func(evidence *schemas.Evidence) { evidence.Nodes = evidence.Nodes[:min(1, len(evidence.Nodes))] })
	return whole
}

// head gives the summary without history and evidence, shortened until it leaves room for them.
func head(whole *schemas.Summary) *schemas.Summary {
	s := *whole
	s.History, s.Evidence = []schemas.HistoryEntry{}, []schemas.Evidence{}
	clip(maxGoalBytes, &s.Goal)
	clip(maxLineBytes, &s.ScriptValue)
	for limit := 1600; schemas.ReplyCost(s) > headCost && limit > 10; limit /= 2 {
		shorten(&s, limit)
	}
	return &s
}

// clip cuts texts to so many plain characters, or to fewer of those that JSON must escape.
func clip(limit int, texts ...*string) {
	for _, text := range texts {
		*text = schemas.Fit(*text, 2*limit)
	}
}

func shorten(s *schemas.Summary, limit int) {
	clip(max(limit, 400), &s.Message, &s.ScriptValue)
	s.Downloads = last(s.Downloads, max(3, limit/50))
	if s.Page != nil {
		s.Page = new(*s.Page)
		clip(max(limit, 200), &s.Page.URL, &s.Page.Title)
	}
	if s.BrowserContext != nil {
		s.BrowserContext = new(*s.BrowserContext)
		s.BrowserContext.Current, s.BrowserContext.Navigations = s.Page, last(s.BrowserContext.Navigations, limit/200)
	}
	if s.LastDecision != nil && s.Pending != nil && limit < 800 {
		s.LastDecision = new(*s.LastDecision)
		s.LastDecision.Alternatives = nil
	}
	if s.Pending != nil {
		s.Pending = new(*s.Pending)
		clip(limit, &s.Pending.Context)
		clip(max(limit, 400), &s.Pending.Action, &s.Pending.Label)
		s.Pending.Candidates = edited(s.Pending.Candidates, func(c *schemas.Alternative) { clip(max(limit, 60), &c.Action) })
	}
	if s.Verification != nil {
		s.Verification = &schemas.Verification{Passed: s.Verification.Passed, Checks: edited(s.Verification.Checks, func(c *schemas.CheckResult) {
			clip(max(limit/4, 10), &c.Check.Value, &c.Check.Name, &c.Detail)
		})}
	}
}

// brief spends its room on the findings, as text alone where their nodes do not fit too. Those of runs before
// the one that began at that time do not crowd out what the caller waits for.
func brief(whole *schemas.Summary, began time.Time) *schemas.Summary {
	trimmed := *whole
	trimmed.BrowserContext = nil
	if trimmed.Status == schemas.Completed && trimmed.LastDecision != nil {
		trimmed.LastDecision = new(*trimmed.LastDecision)
		trimmed.LastDecision.Alternatives = nil
	}
	s := head(&trimmed)
	for _, entry := range last(whole.History, briefHistory) {
		clip(120, &entry.Label, &entry.Note)
		s.History = append(s.History, schemas.HistoryEntry{
			Step: entry.Step, Op: entry.Op, Label: entry.Label, Outcome: entry.Outcome, Decider: entry.Decider, NoEffect: entry.NoEffect, Note: entry.Note,
		})
	}
	room := schemas.MaxReplyCost - schemas.ReplyCost(s)
	if fits(whole.Evidence, room) {
		s.Evidence = whole.Evidence
		return s
	}
	s.More = "The evidence is given as text only. jev_task has it with its nodes."
	cutShort := fmt.Sprintf("The evidence (%d fragments) is cut short here. Read all of it with jev_task, index 0 onwards.", len(whole.Evidence))
	texts := edited(whole.Evidence, func(evidence *schemas.Evidence) {
		evidence.Nodes = nil
		clip(maxEvidenceURL, &evidence.URL, &evidence.Title)
	})
	latest := slices.IndexFunc(texts, func(evidence schemas.Evidence) bool { return !evidence.ObservedAt.Before(began) })
	if latest > 0 && !fits(texts, room) {
		s.More = fmt.Sprintf("Only the latest evidence is here, as far as it fits. Read all %d fragments with jev_task, index 0 onwards.", len(texts))
		if cutShort, texts = s.More, texts[latest:]; fits(whole.Evidence[latest:], room) {
			texts = whole.Evidence[latest:]
		}
	}
	for _, evidence := range texts {
		length := len(evidence.Snapshot)
		for evidence.Snapshot != "" && (len(evidence.Snapshot) > room || schemas.ReplyCost(evidence) > room) {
			kept := evidence.Snapshot[:max(0, min(room, len(evidence.Snapshot)*9/10))]
			evidence.Snapshot = kept[:strings.LastIndexByte(kept, '\n')+1]
		}
		if room -= schemas.ReplyCost(evidence); room >= 0 {
			s.Evidence = append(s.Evidence, evidence)
		}
		if room < 0 || len(evidence.Snapshot) < length {
			s.More = cutShort
			break
		}
	}
	return s
}

// fits encodes no fragment that is plainly too large.
func fits(evidence []schemas.Evidence, room int) bool {
	for _, each := range evidence {
		if len(each.Snapshot) > room || len(each.Nodes) > room/minNodeCost {
			return false
		}
		if room -= schemas.ReplyCost(each); room < 0 {
			return false
		}
	}
	return true
}

const (
	minNodeCost    = 80
	maxEvidenceURL = 600
)
