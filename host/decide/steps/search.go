package steps

import (
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/schemas"
)

// maxSearchScrolls bounds the search for one target, well inside a task's default budget of steps.
const maxSearchScrolls = 40

// search gives the next scroll in search of a target that a virtual list has not drawn. Each list is taken
// to its top and then paged down once. The history says how far that has come.
func search(s *decide.Situation, wanted schemas.Target) (schemas.Step, bool) {
	scrolled, total := recentScrolls(s.History)
	if wanted.Ref != "" || !s.Waited || total >= maxSearchScrolls {
		return schemas.Step{}, false
	}
	for _, list := range s.Page.Nodes {
		if !list.Partial || list.Scroll == nil || s.Page.BehindModal(list) {
			continue
		}
		step := schemas.Step{Op: schemas.OpScroll, Target: &schemas.Target{Ref: list.Ref}, Direction: "down"}
		if list.Scroll.Up && !scrolled[list.Ref] {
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

// recentScrolls gives the nodes that were scrolled since the last other action, and the number of scrolls.
func recentScrolls(history []schemas.HistoryEntry) (map[string]bool, int) {
	scrolled, total := map[string]bool{}, 0
	for _, entry := range slices.Backward(history) {
		if entry.Op != schemas.OpScroll {
			break
		}
		scrolled[entry.Target] = true
		total++
	}
	return scrolled, total
}
