package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/host/recipe"
	"jevbrowser/schemas"
)

const maxNoteBytes = 200

// move is a decision on its way through the gates.
type move struct {
	decide.Decision
	decideTime time.Duration
	// given marks a move that the caller chose or confirmed.
	given, confirmed bool
	irreversible     bool
}

func certain(decider string, step schemas.Step) move {
	return move{Decision: decide.Decision{Decider: decider, Move: &decide.Move{Step: step, Probability: 1}, Lead: 1}}
}

// repeatable says that doing an operation twice leaves the page as doing it once does.
func repeatable(op schemas.Op) bool {
	return slices.Contains([]schemas.Op{schemas.OpFill, schemas.OpFillSecret, schemas.OpSelect, schemas.OpSetChecked, schemas.OpViewport}, op)
}

func (r *run) perform(ctx context.Context, m move) *halt {
	action, stop := r.bind(m.Move.Step)
	if stop == nil {
		stop = r.gate(&m, action)
	}
	switch {
	case stop != nil:
		return stop
	case m.Move.Step.Limit > 0:
		return r.gather(ctx, m)
	case action.Op == schemas.OpCollect:
		return r.collect(m)
	case action.Op == schemas.OpWaitFor && r.followsGoal():
		return r.waitForPage(ctx, m)
	case action.Op == schemas.OpWaitFor:
		return r.record(m, r.entryFor(m), nil)
	}
	return r.act(ctx, m, action)
}

func (r *run) entryFor(m move) schemas.HistoryEntry {
	step := m.Move.Step
	entry := schemas.HistoryEntry{
		Step: r.Progress.Steps + 1, Op: step.Op, Label: r.Redactor.Text(r.label(step)), URL: page.Clip(r.page.URL, maxNoteBytes), Version: r.page.Version,
		Outcome: schemas.Executed, Decider: m.Decider, Confidence: m.Move.Probability, At: time.Now().UTC().Truncate(time.Millisecond),
		Tool: step.Tool, Stage: m.Move.Stage, Alternatives: r.alternatives(m.Alternatives), DecideMs: milliseconds(m.decideTime),
	}
	if step.Target != nil {
		entry.Target = step.Target.Ref
	}
	if step.Text != nil {
		step.Text = new(r.Redactor.Text(*step.Text))
	}
	if !m.Aside || step.Op == schemas.OpNavigate {
		entry.Replay, entry.Namesakes = recipe.Record(r.page, step), recipe.Namesakes(r.page, step, r.Shown)
	}
	if next := r.Progress.StepsDone; entry.Replay != nil && !m.Aside && next < len(r.Shown.Steps) && (m.Decider == "steps" || m.Decider == "recipe") {
		recipe.KeepRows(r.page, entry.Replay, step, r.Shown.Steps[next], r.Shown)
	}
	return entry
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()/100) / 10 }

// count puts a move into the progress. Unless it is done, the caller's step is still to do.
func (r *run) count(m move, done bool) {
	r.Progress.Steps++
	if m.Aside {
		r.Progress.Asides++
	} else if done && r.Progress.StepsDone < len(r.Spec.Steps) {
		r.Progress.StepsDone++
		r.Progress.Gathered = 0
	}
}

func (r *run) save(entry schemas.HistoryEntry, evidence *schemas.Evidence) *halt {
	r.History = append(r.History, entry)
	if err := r.Journal.Save(r.current(), &entry, evidence); err != nil {
		return storeHalt(err)
	}
	return nil
}

// record journals a move that sends no input.
func (r *run) record(m move, entry schemas.HistoryEntry, evidence *schemas.Evidence) *halt {
	before := r.Progress
	r.count(m, true)
	if evidence != nil {
		r.Progress.Collected += max(1, len(evidence.Records))
	}
	r.patience = patience{}
	stop := r.save(entry, evidence)
	if stop != nil {
		r.Progress = before
	}
	return stop
}

// intend stores the action as done with an unknown outcome, so that no crash can lead to a second try.
func (r *run) intend(m move, entry schemas.HistoryEntry) error {
	before := r.Progress
	defer func() { r.Progress = before }()
	r.count(m, true)
	r.Progress.InFlight, entry.Outcome = true, schemas.Uncertain
	err := r.Journal.Save(r.current(), &entry, nil)
	if err == nil && m.irreversible {
		err = r.Journal.Flush()
	}
	return err
}

func (r *run) act(ctx context.Context, m move, action schemas.Action) *halt {
	entry, before := r.entryFor(m), r.page
	if err := r.intend(m, entry); err != nil {
		return storeHalt(err)
	}
	began := time.Now()
	action.Step = entry.Step
	effect, after := r.Surface.Act(ctx, action)
	entry.ActMs = milliseconds(time.Since(began))
	r.see(after, nil)
	describeEffect(&entry, effect, before, after)
	if effect.Outcome == schemas.NotExecuted {
		return r.meetRefusal(ctx, m, entry, effect.Failure)
	}

	failure := effect.Failure
	// A repeatable action that failed or was cut short is still to do. Any other is never tried again.
	redo := repeatable(action.Op) && failure != nil && failure.Code != schemas.FailDisconnected || failure != nil && failure.Code == schemas.FailUnreachable && action.Op == schemas.OpNavigate
	redo = redo && (!m.irreversible || effect.Outcome != schemas.Uncertain)
	r.count(m, !redo)
	if redo {
		entry.Replay = nil
	}
	r.previous = before
	r.Progress.Downloads = slices.Concat(r.Progress.Downloads, effect.Downloads)
	r.stalls.count(before, entry.Label, action)
	if !m.Aside {
		r.patience = patience{}
	}
	evidence := r.keepResult(&entry, &effect, before)
	if stop := r.save(entry, evidence); stop != nil {
		return stop
	}
	switch {
	case effect.Outcome == schemas.Uncertain && !redo:
		return &halt{reason: schemas.UncertainAction, message: UncertainMessage(entry), pending: schemas.Pending{Target: entry.Target}}
	case ctx.Err() != nil:
		return haltFor(context.Cause(ctx))
	case failure != nil && failure.Code != schemas.FailOutOfScope:
		return failedAt(entry, failure)
	}
	return r.noteProgress(m, entry.NoEffect || r.followsGoal() && !effect.Changed && after != nil && after.Version == before.Version)
}

// UncertainMessage tells the caller of an action that may or may not have happened.
func UncertainMessage(entry schemas.HistoryEntry) string {
	message := fmt.Sprintf("It is not known whether step %d (%s) reached the page.", entry.Step, entry.Label)
	if entry.Note != "" {
		message += " " + sentence(entry.Note)
	}
	return message + " It is never repeated: inspect the page, then resume to go on with the next step."
}

func describeEffect(entry *schemas.HistoryEntry, effect schemas.Effect, before, after *page.Page) {
	entry.Outcome, entry.Context = effect.Outcome, page.Changes(before, after, maxNoteBytes)
	entry.Rebound, entry.ExecutionTarget = effect.Rebound != "", effect.Rebound
	var notes []string
	if effect.Failure != nil {
		notes = append(notes, effect.Failure.Message)
	}
	for _, alert := range effect.Alerts {
		notes = append(notes, fmt.Sprintf("alert: %q", alert))
	}
	entry.Note = page.Clip(strings.Join(notes, "; "), 2*maxNoteBytes)
	// A repeatable action is read back, so one that changed nothing found the page as it should be.
	entry.NoEffect = effect.Outcome == schemas.Executed && effect.Failure == nil && !effect.Changed && !repeatable(entry.Op) &&
		after != nil && after.Version == before.Version
}

func failedAt(entry schemas.HistoryEntry, failure *schemas.Failure) *halt {
	stop := haltFor(failure)
	stop.message = fmt.Sprintf("At %s: %s", entry.Label, stop.message)
	if stop.pending.Target == "" {
		stop.pending.Target = entry.Target
	}
	return stop
}

// noteProgress has the decider try something else after a move that came to nothing.
func (r *run) noteProgress(m move, stalled bool) *halt {
	if !stalled {
		r.stalls.avoid = nil
	} else if more := r.stalls.stalled(m.Move.Key()); !more && r.followsGoal() {
		return r.unlessSignedOut(&halt{
			reason: schemas.NoProgress, offered: m.Alternatives, decider: m.Decider,
			message: fmt.Sprintf("%d moves in a row changed nothing. Choose a candidate, or resume with a plan or steps.", maxStalls),
		})
	}
	return nil
}

// meetRefusal handles an action of which no input was sent, the only kind that may be tried again.
func (r *run) meetRefusal(ctx context.Context, m move, entry schemas.HistoryEntry, failure *schemas.Failure) *halt {
	if failure == nil {
		failure = &schemas.Failure{Code: schemas.FailInternal, Message: "the browser did not carry it out"}
	}
	if err := r.Journal.Save(r.current(), nil, nil); err != nil { // withdraws the intent
		return storeHalt(err)
	}
	if ctx.Err() != nil {
		return haltFor(context.Cause(ctx))
	}
	if r.page != nil && (r.page.Outside || r.page.Dialog != nil) && entry.Op != schemas.OpNavigate && entry.Op != schemas.OpBack && entry.Op != schemas.OpAnswerDialog {
		return nil
	}
	entry.Replay = nil
	stop := failedAt(entry, failure)
	passing := slices.Contains([]schemas.FailureCode{schemas.FailStale, schemas.FailCovered, schemas.FailDisabled}, failure.Code)
	if passing && !r.followsGoal() && !r.patience.spent {
		return r.waitOr(ctx, stop)
	}
	m.Aside = true
	r.count(m, false)
	if failed := r.save(entry, nil); failed != nil {
		return failed
	}
	if passing && r.followsGoal() && r.stalls.stalled(avoidKey(m, failure)) {
		return r.awaitChange(ctx, recheckEvery)
	}
	return stop
}

// avoidKey leaves a move whose target was only replaced open to the decider.
func avoidKey(m move, failure *schemas.Failure) string {
	if failure.Code == schemas.FailStale {
		return ""
	}
	return m.Move.Key()
}

// waitForPage carries out a decider's wish to wait, which names nothing to wait for.
func (r *run) waitForPage(ctx context.Context, m move) *halt {
	entry, before := r.entryFor(m), r.page
	entry.Replay = nil
	for until := time.Now().Add(checkPatience); r.page.Version == before.Version && time.Now().Before(until); {
		if stop := r.awaitChange(ctx, time.Until(until)); stop != nil {
			return stop
		}
	}
	r.previous, entry.Context, entry.NoEffect = before, page.Changes(before, r.page, maxNoteBytes), r.page.Version == before.Version
	if stop := r.record(m, entry, nil); stop != nil {
		return stop
	}
	return r.noteProgress(m, entry.NoEffect)
}
