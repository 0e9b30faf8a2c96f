package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/host/records/record"
	"jevbrowser/schemas"
)

const (
	// endPatience is how long a list that seems to have ended may take to show more.
	endPatience = 1500 * time.Millisecond
	// maxIdleScrolls ends a page that scrolls on for ever with nothing new.
	maxIdleScrolls = 400
)

// gathering is a collect step with a limit, which takes many turns: read, save, move on.
type gathering struct {
	*record.Gatherer
	// version is that of the page when it was last read.
	version int
	started bool
	// turned says that next was clicked, and that nothing new has come of it yet.
	turned bool
	// nextName is the wording of the control that was clicked for more.
	nextName    string
	idleScrolls int
	wait        patience
}

func (r *run) gathers() bool {
	return r.Progress.StepsDone < len(r.Spec.Steps) && r.Spec.Steps[r.Progress.StepsDone].Limit > 0
}

// gather takes one turn of a collect step with a limit.
func (r *run) gather(ctx context.Context, m move) *halt {
	if r.gathering == nil {
		r.gathering = &gathering{Gatherer: record.NewGatherer(r.Evidence), version: -1}
	}
	g, step := r.gathering, m.Move.Step
	if g.version != r.page.Version {
		reading, err := r.readList(ctx, r.node(step.Target))
		if err != nil {
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			return haltFor(err)
		}
		if !g.started && !record.HasList(reading) && g.wait.left(endPatience) > 0 {
			return r.awaitChange(ctx, endPatience)
		}
		if stop := r.unlessSignedOut(&halt{reason: schemas.TargetNotFound}); stop.reason == schemas.LoginRequired && !record.HasList(reading) {
			return stop
		}
		fresh, moved := g.Take(reading, g.turned)
		if g.version, g.started = r.page.Version, true; moved {
			g.turned, g.idleScrolls, g.wait = false, 0, patience{}
		}
		if r.Progress.Gathered+len(fresh) >= step.Limit {
			return r.endGathering(m, fresh, "which is the limit")
		}
		if len(fresh) > 0 {
			m.Aside = true
			return r.keep(m, fresh, "")
		}
	}
	return r.moveOn(ctx, m)
}

// readList reads the page's records, or those of one part: a group, or what stands under a heading.
func (r *run) readList(ctx context.Context, part *schemas.Node) ([]schemas.Record, error) {
	var wanted schemas.ReadRecords
	if part != nil && part.Level == 0 {
		wanted.Ref = part.Ref
	}
	read, err := r.Lister.Records(ctx, wanted)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(record.Of(read), func(found schemas.Record) bool {
		return part != nil && part.Level > 0 && !strings.Contains(" > "+found.Section+" > ", " > "+part.Name+" > ")
	}), nil
}

// moveOn brings more of the list into the page, or ends the step when no more comes.
func (r *run) moveOn(ctx context.Context, m move) *halt {
	g, step := r.gathering, m.Move.Step
	aside := func(step schemas.Step) *halt {
		next := certain(m.Decider, step)
		next.Aside = true
		return r.perform(ctx, next)
	}
	next, stop := r.findNext(step.Next)
	if stop != nil {
		return stop
	}
	scroll, scrolls := r.scrollOn(step, next != nil)
	why, patience := "since the list ends there", endPatience
	switch {
	case g.turned:
		why, patience = "since next then brought nothing new", targetPatience
	case scrolls && g.idleScrolls < maxIdleScrolls:
		g.idleScrolls++
		return aside(scroll)
	case next != nil && !next.Disabled:
		before := r.Progress.Steps
		stop := aside(schemas.Step{Op: schemas.OpClick, Target: &schemas.Target{Ref: next.Ref}})
		g.turned, g.nextName = r.Progress.Steps > before, wording(next.Name)
		return stop
	case step.Next != nil && next == nil:
		why = "since the page then had no " + locate.Phrase(*step.Next)
	}
	if left := g.wait.left(patience); left > 0 {
		return r.awaitChange(ctx, left)
	}
	return r.endGathering(m, g.Strays(), why)
}

// findNext gives the control that leads on, or nil. The last page has none, so there the best match for its name
// may be something else, such as an entry called "Next day delivery".
func (r *run) findNext(wanted *schemas.Target) (*schemas.Node, *halt) {
	if wanted == nil {
		return nil, nil
	}
	clicked := r.gathering.nextName
	found := slices.DeleteFunc(locate.Find(r.page, *wanted, schemas.OpClick), func(node *schemas.Node) bool {
		if clicked != "" {
			return wording(node.Name) != clicked
		}
		return wanted.Name != "" && wording(node.Name) != wording(wanted.Name) && r.page.Closest(node, "article", "card", "row") != nil
	})
	// A list often has its pager twice, above and below.
	if slices.ContainsFunc(found, func(node *schemas.Node) bool { return node.Name != found[0].Name || node.Href != found[0].Href }) {
		message := fmt.Sprintf("%d different nodes match next, %s. Add `within` or `role` to it.", len(found), locate.Phrase(*wanted))
		return nil, &halt{reason: schemas.TargetAmbiguous, message: message}
	}
	if len(found) == 0 {
		return nil, nil
	}
	return found[len(found)-1], nil
}

// wording leaves the numbers out of a name, as in "Show 20 more".
func wording(name string) string {
	return strings.Join(slices.DeleteFunc(page.Words(name), func(word string) bool { return strings.ContainsAny(word, "0123456789") }), " ")
}

// scrollOn gives the scroll that shows more of the list: in the largest area that holds it, else of the page. Where a
// pager leads on, only a list that draws just its visible part is worth scrolling.
func (r *run) scrollOn(step schemas.Step, paged bool) (schemas.Step, bool) {
	scroll := schemas.Step{Op: schemas.OpScroll, Direction: "down"}
	content, largest := r.page.Content(), 0
	if target := r.node(step.Target); target != nil {
		content = r.page.Section(target)
	}
	if len(content) > 0 {
		for _, area := range slices.Concat(r.page.Ancestors(content[0]), content) {
			if area.Scroll == nil || !area.Scroll.Down || paged && !area.Partial {
				continue
			}
			if size := len(r.page.Subtree(area)); size > largest && size*4 > len(content) {
				scroll.Target, largest = &schemas.Target{Ref: area.Ref}, size
			}
		}
	}
	return scroll, scroll.Target != nil || !paged && r.page.Scroll.Down
}

func (r *run) endGathering(m move, last []schemas.Record, why string) *halt {
	last = last[:min(len(last), max(0, m.Move.Step.Limit-r.Progress.Gathered))]
	note := fmt.Sprintf("gathered %d records, %s", r.Progress.Gathered+len(last), why)
	r.gathering = nil
	r.notice += page.Clip(sentence(note), maxNoteBytes) + " "
	return r.keep(m, last, note)
}

// keep saves records with their address and time, numbered on from the task's earlier ones.
func (r *run) keep(m move, records []schemas.Record, note string) *halt {
	entry := r.entryFor(m)
	entry.Note, entry.Context = note, fmt.Sprintf("saved %d records", len(records))
	if len(records) == 0 {
		return r.record(m, entry, nil)
	}
	for i := range records {
		records[i].ID = fmt.Sprint("r", r.Progress.Collected+1+i)
	}
	evidence := r.evidenceFor(entry)
	evidence.Records, evidence.Snapshot = records, record.Lines(records)
	r.Evidence = append(r.Evidence, *evidence)
	r.Progress.Gathered += len(records)
	stop := r.record(m, entry, evidence)
	if stop != nil {
		r.Progress.Gathered -= len(records)
	}
	return stop
}
