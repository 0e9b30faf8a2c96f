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

// fit cuts a summary down to one page of a view. The task's latest run began at that time.
func fit(whole *schemas.Summary, view string, index int, began time.Time) (*schemas.Summary, error) {
	if view == schemas.ViewWhole {
		return whole, nil
	}
	// The snapshot has a line for each record, and jev_extract gives them whole.
	whole.Evidence = edited(whole.Evidence, func(evidence *schemas.Evidence) { evidence.Records = nil })
	switch view {
	case schemas.ViewShown:
		whole.Evidence = edited(whole.Evidence, func(evidence *schemas.Evidence) { evidence.Nodes = evidence.Nodes[:min(1, len(evidence.Nodes))] })
		return whole, nil
	case schemas.ViewBrief:
		return briefSince(whole, began), nil
	}
	pages := paged(whole)
	if index >= len(pages) {
		return nil, fmt.Errorf("index %d is past the last page, which is %d", index, len(pages)-1)
	}
	if index < len(pages)-1 {
		pages[index].More = fmt.Sprintf("Page %d of 0-%d. For more evidence and earlier history, call jev_task with index %d.", index, len(pages)-1, index+1)
	}
	return pages[index], nil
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

// briefSince keeps the findings of earlier runs from crowding out those that the caller waits for.
func briefSince(whole *schemas.Summary, began time.Time) *schemas.Summary {
	s, all := brief(whole), whole.Evidence
	first := slices.IndexFunc(all, func(evidence schemas.Evidence) bool { return !evidence.ObservedAt.Before(began) })
	if first < 1 || len(s.Evidence) == len(all) && s.Evidence[len(all)-1].Snapshot == all[len(all)-1].Snapshot {
		return s
	}
	latest := *whole
	latest.Evidence = all[first:]
	s = brief(&latest)
	s.More = fmt.Sprintf("Only the latest evidence is here, as far as it fits. Read all %d fragments with jev_task, index 0 onwards.", len(all))
	return s
}

// brief spends its room on the findings, as text alone where their nodes do not fit too.
func brief(whole *schemas.Summary) *schemas.Summary {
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
	if nodes := countNodes(whole.Evidence); nodes < room/minNodeCost && schemas.ReplyCost(whole.Evidence) <= room {
		s.Evidence = whole.Evidence
		return s
	}
	s.More = "The evidence is given as text only. jev_task has it with its nodes."
	for _, evidence := range whole.Evidence {
		evidence.Nodes = nil
		clip(maxEvidenceURL, &evidence.URL, &evidence.Title)
		length := len(evidence.Snapshot)
		for evidence.Snapshot != "" && (len(evidence.Snapshot) > room || schemas.ReplyCost(evidence) > room) {
			kept := evidence.Snapshot[:max(0, min(room, len(evidence.Snapshot)*9/10))]
			evidence.Snapshot = kept[:strings.LastIndexByte(kept, '\n')+1]
		}
		if room -= schemas.ReplyCost(evidence); room >= 0 {
			s.Evidence = append(s.Evidence, evidence)
		}
		if room < 0 || len(evidence.Snapshot) < length {
			s.More = fmt.Sprintf("The evidence (%d fragments) is cut short here. Read all of it with jev_task, index 0 onwards.", len(whole.Evidence))
			break
		}
	}
	return s
}

const (
	minNodeCost    = 80
	maxEvidenceURL = 600
)

func countNodes(evidence []schemas.Evidence) (count int) {
	for _, each := range evidence {
		count += len(each.Nodes)
	}
	return count
}

// pager fills pages in turn. Pages after the first repeat only what names the task.
type pager struct {
	pages []*schemas.Summary
	room  int
}

// reserve gives the page on which something of that cost goes.
func (p *pager) reserve(cost int) *schemas.Summary {
	if cost > p.room {
		next := *p.pages[0]
		next.Pending, next.Verification, next.LastDecision, next.BrowserContext, next.Downloads, next.Page = nil, nil, nil, nil, nil, nil
		next.History, next.Evidence, next.Message = []schemas.HistoryEntry{}, []schemas.Evidence{}, ""
		p.pages, p.room = append(p.pages, &next), schemas.MaxReplyCost-schemas.ReplyCost(next)
	}
	p.room -= cost
	return p.pages[len(p.pages)-1]
}

// paged gives every page: the latest history first, then the evidence, then the earlier history.
func paged(whole *schemas.Summary) []*schemas.Summary {
	first := head(whole)
	p := &pager{pages: []*schemas.Summary{first}, room: schemas.MaxReplyCost - schemas.ReplyCost(first)}
	history := edited(whole.History, func(entry *schemas.HistoryEntry) {
		entry.Replay, entry.Alternatives = nil, nil
		clip(400, &entry.Label, &entry.URL, &entry.Context, &entry.Note, &entry.Stage)
	})
	keepFree := min(p.room/2, minNodeCost*4*countNodes(whole.Evidence))
	for len(history) > 0 && schemas.ReplyCost(history[len(history)-1]) <= p.room-keepFree {
		history = p.addLast(history)
	}
	for _, evidence := range whole.Evidence {
		p.addEvidence(evidence)
	}
	for len(history) > 0 {
		history = p.addLast(history)
	}
	return p.pages
}

func (p *pager) addLast(history []schemas.HistoryEntry) []schemas.HistoryEntry {
	entry := history[len(history)-1]
	s := p.reserve(schemas.ReplyCost(entry))
	s.History = slices.Insert(s.History, 0, entry)
	return history[:len(history)-1]
}

// addEvidence splits a fragment between the lines of its snapshot. Where it has nodes, each has one line.
func (p *pager) addEvidence(evidence schemas.Evidence) {
	lines, nodes := strings.SplitAfter(strings.TrimSuffix(evidence.Snapshot, "\n"), "\n"), evidence.Nodes
	evidence.Snapshot, evidence.Nodes = "", nil
	clip(maxEvidenceURL, &evidence.URL, &evidence.Title)
	frame := schemas.ReplyCost(evidence) + minNodeCost
	count := len(nodes)
	if count == 0 {
		count = len(lines)
	}
	var part *schemas.Evidence
	for i := range count {
		line := schemas.Fit(strings.TrimSuffix(lines[min(i, len(lines)-1)], "\n"), 2*maxLineBytes) + "\n"
		cost := schemas.TextCost(line)
		node := edited(nodes[min(i, len(nodes)):min(i+1, len(nodes))], func(node **schemas.Node) {
			*node = bounded(*node)
			cost += nodeCost(*node)
		})
		if part == nil || cost > p.room {
			s := p.reserve(frame + cost)
			s.Evidence = append(s.Evidence, evidence)
			part = &s.Evidence[len(s.Evidence)-1]
		} else {
			p.room -= cost
		}
		part.Nodes, part.Snapshot = append(part.Nodes, node...), part.Snapshot+line
	}
}
