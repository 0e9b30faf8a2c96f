package steps

import (
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/host/locate"
	"jevbrowser/schemas"
)

// maxSearchScrolls bounds the search for one target, well inside a task's default budget of steps.
const maxSearchScrolls = 40

// search gives the next move in search of a target that is not drawn: a hover over its row, or a scroll of a
// virtual list. Each list is taken to its top and then paged down once. The history says how far that has come.
func search(s *decide.Situation, wanted schemas.Target) (schemas.Step, bool) {
	tried, total := recentSearch(s.History)
	if wanted.Ref != "" || total >= maxSearchScrolls {
		return schemas.Step{}, false
	}
	if words := rowToHover(s, wanted.Within); words != nil && !tried[words.Ref] {
		return schemas.Step{Op: schemas.OpHover, Target: &schemas.Target{Ref: words.Ref}}, true
	}
	if !s.Waited {
		return schemas.Step{}, false
	}
	for _, list := range s.Page.Nodes {
		if !list.Partial || list.Scroll == nil || s.Page.BehindModal(list) {
			continue
		}
		step := schemas.Step{Op: schemas.OpScroll, Target: &schemas.Target{Ref: list.Ref}, Direction: "down"}
		if list.Scroll.Up && !tried[list.Ref] {
			step.Direction = "top"
		} else if !list.Scroll.Down {
			continue
		}
		if !slices.Contains(s.Avoid, decide.Move{Step: step}.Key()) {
			return step, true
		}
	}
	return schemas.Step{}, false
}

// rowToHover gives the words of the one row or card that `within` names, since many show their controls only
// under the pointer. One that gives no sign of that has to be waited for first.
func rowToHover(s *decide.Situation, within string) *schemas.Node {
	// A row that is redrawn under the pointer has new refs, and is still the one that was tried.
	if last := len(s.History) - 1; within == "" || last >= 0 && s.History[last].Op == schemas.OpHover {
		return nil
	}
	found := locate.Find(s.Page, schemas.Target{Name: within}, schemas.OpHover)
	if len(found) != 1 || s.Page.BehindModal(found[0]) {
		return nil
	}
	if row := locate.ItemOf(s.Page, found[0]); row == nil || !s.Waited && !locate.Suits(row, schemas.OpHover) {
		return nil
	}
	return found[0]
}

// recentSearch gives the nodes that were scrolled or hovered over since the last other action, and how often.
func recentSearch(history []schemas.HistoryEntry) (map[string]bool, int) {
	tried, total := map[string]bool{}, 0
	for _, entry := range slices.Backward(history) {
		if entry.Op != schemas.OpScroll && entry.Op != schemas.OpHover {
			break
		}
		tried[entry.Target] = true
		total++
	}
	return tried, total
}
