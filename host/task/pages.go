package task

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"jevbrowser/schemas"
)

// book is a task's pages. They hold as long as the rest of its summary and its count of findings do, since
// evidence is only ever added to.
type book struct {
	summary   *schemas.Summary
	collected int
	pages     []*schemas.Summary
}

// pageOf gives one page of a summary that lacks its evidence. That is read and laid out once for all pages.
func (m *Manager) pageOf(t *task, summary *schemas.Summary, collected, index int) (*schemas.Summary, error) {
	t.mu.Lock()
	held := t.book
	t.mu.Unlock()
	if held == nil || held.collected != collected || !reflect.DeepEqual(held.summary, summary) {
		whole := *summary
		if err := m.addEvidence(&whole, collected); err != nil {
			return nil, err
		}
		held = &book{summary, collected, paged(&whole)}
	}
	t.mu.Lock()
	t.book = held
	t.mu.Unlock()
	t.forgetPageLater()

	final := len(held.pages) - 1
	if index > final {
		return nil, fmt.Errorf("index %d is past the last page, which is %d", index, final)
	}
	shown := *held.pages[index]
	if index < final {
		shown.More = fmt.Sprintf("Page %d of 0-%d. For more evidence and earlier history, call jev_task with index %d.", index, final, index+1)
	}
	return &shown, nil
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
		entry.Replay, entry.Namesakes, entry.Alternatives = nil, nil, nil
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
	evidence.Snapshot, evidence.Nodes, evidence.Records = "", nil, nil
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

func countNodes(evidence []schemas.Evidence) (count int) {
	for _, each := range evidence {
		count += len(each.Nodes)
	}
	return count
}
