package loop_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/steps"
	"jevbrowser/host/loop"
	"jevbrowser/host/page"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// world is a surface and a journal. It shows an outline, which onAct may change.
type world struct {
	outline string
	version int
	dialog  *schemas.Dialog
	onAct   func(schemas.Action) schemas.Effect
	// unreadable fails each observation.
	unreadable error
	// onSave may fail a write.
	onSave func() error

	received []schemas.Action
	stored   schemas.Progress
	history  map[int]schemas.HistoryEntry
}

func (w *world) page() *page.Page {
	p := pagetest.Parse(w.outline)
	p.Version, p.Dialog = w.version, w.dialog
	return p
}

func (w *world) show(outline string) { w.outline, w.version = outline, w.version+1 }

func (w *world) Confine(*policy.Scope) {}

func (w *world) Open(ctx context.Context, _ schemas.Open) (*page.Page, error) {
	if ctx.Err() != nil {
		return nil, &schemas.Failure{Code: schemas.FailStopped, Message: "the service halted the action"}
	}
	return w.page(), nil
}

func (w *world) Observe(context.Context, schemas.Observe) (*page.Page, error) {
	return w.page(), w.unreadable
}

func (w *world) Act(_ context.Context, action schemas.Action) (schemas.Effect, *page.Page) {
	if !w.stored.InFlight || w.history[w.stored.Steps].Outcome != schemas.Uncertain {
		panic("input came before its intent was stored")
	}
	effect := schemas.Effect{Outcome: schemas.Executed, Changed: true}
	if w.onAct != nil {
		effect = w.onAct(action)
	}
	if effect.Outcome != schemas.NotExecuted {
		w.received = append(w.received, action)
	}
	return effect, w.page()
}

func (w *world) Save(progress schemas.Progress, entry *schemas.HistoryEntry, _ *schemas.Evidence) error {
	if w.onSave != nil {
		if err := w.onSave(); err != nil {
			return err
		}
	}
	if w.stored = progress; entry != nil {
		w.history[entry.Step] = *entry
	}
	return nil
}

func (w *world) Flush() error { return nil }

func (w *world) job(spec schemas.Spec, decider loop.Decider) loop.Job {
	spec.URL, spec.MaxSteps, spec.MaxSeconds = pagetest.Origin, 60, 60
	w.history = map[int]schemas.HistoryEntry{}
	return loop.Job{Spec: &spec, Shown: &spec, MinConfidence: 0.55, Surface: w, Journal: w, Decider: decider, Redactor: new(policy.Redactor)}
}

// again gives the job as the next run finds it.
func again(job loop.Job, progress schemas.Progress, answer *loop.Answer) loop.Job {
	progress.Pending, progress.Held, progress.Offered, progress.InFlight = nil, nil, nil, false
	job.Progress, job.Answer = progress, answer
	return job
}

type decideFunc func(*decide.Situation) decide.Decision

func (f decideFunc) Decide(_ context.Context, s *decide.Situation) (decide.Decision, error) {
	return f(s), nil
}

func click(ref string) schemas.Step {
	return schemas.Step{Op: schemas.OpClick, Target: &schemas.Target{Ref: ref}}
}

func pick(step schemas.Step, probability, lead float64) decideFunc {
	return func(*decide.Situation) decide.Decision {
		return decide.Decision{Decider: "test", Move: &decide.Move{Step: step, Probability: probability}, Lead: lead}
	}
}

func TestNoFaultLeadsToASecondTry(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, spec := &world{}, schemas.Spec{}
		for i := range 5 {
			w.outline += fmt.Sprintf("button \"Tab %d\" #b%[1]d\n", i)
			spec.Steps = append(spec.Steps, click(fmt.Sprint("b", i)))
		}
		faults := 6
		fault := func(name string) bool {
			happens := faults > 0 && rapid.IntRange(0, 3).Draw(t, name) == 0
			if happens {
				faults--
			}
			return happens
		}
		w.onSave = func() error { return map[bool]error{true: errors.New("full")}[fault("full disk")] }
		w.onAct = func(schemas.Action) schemas.Effect {
			switch {
			case fault("stale"):
				return schemas.Effect{Outcome: schemas.NotExecuted, Failure: &schemas.Failure{Code: schemas.FailStale}}
			case fault("broken link"):
				return schemas.Effect{Outcome: schemas.Uncertain, Failure: &schemas.Failure{Code: schemas.FailDisconnected}}
			}
			return schemas.Effect{Outcome: schemas.Executed, Changed: true}
		}
		job := w.job(spec, steps.New(nil))
		for runs := 0; ; runs++ {
			require.Less(t, runs, 10)
			progress := loop.Run(context.Background(), job)
			if progress.Status == schemas.Completed {
				break
			}
			if fault("crash") {
				progress = w.stored
			}
			job = again(job, progress, nil)
		}
		var refs []string
		for _, action := range w.received {
			refs = append(refs, action.Ref)
		}
		assert.Equal(t, slices.Compact(slices.Sorted(slices.Values(refs))), refs, "each step at most once, in order")
	})
}

func TestAGoalThatIsMetEndsThoughItsVerificationWasCutShort(t *testing.T) {
	w := &world{outline: `button "Add" #add`, unreadable: &schemas.Failure{Code: schemas.FailTabGone}}
	w.onAct = func(schemas.Action) schemas.Effect {
		w.show(w.outline + "\n\"Added\"")
		return schemas.Effect{Outcome: schemas.Executed, Changed: true}
	}
	job := w.job(schemas.Spec{Goal: "Add it", Checks: []schemas.Check{{Kind: schemas.CheckTextContains, Value: "Added"}}}, pick(click("add"), 1, 1))
	progress := loop.Run(t.Context(), job)
	require.Equal(t, schemas.TabClosed, progress.Reason)

	w.unreadable = nil
	require.Equal(t, schemas.Completed, loop.Run(t.Context(), again(job, progress, nil)).Status)
	require.Len(t, w.received, 1)
}

func TestTheConfidenceGate(t *testing.T) {
	for _, c := range []struct {
		probability, lead float64
		acts              bool
	}{{0.55, 0.55 - 0.45, true}, {0.54, 0.5, false}, {0.9, 0.09, false}} {
		w := &world{outline: `button "Next" #b`}
		w.onAct = func(schemas.Action) schemas.Effect {
			w.show(`"Arrived"`)
			return schemas.Effect{Outcome: schemas.Executed, Changed: true}
		}
		spec := schemas.Spec{Goal: "go", Checks: []schemas.Check{{Kind: schemas.CheckTextContains, Value: "arrived"}}}
		progress := loop.Run(t.Context(), w.job(spec, pick(click("b"), c.probability, c.lead)))
		assert.Equal(t, c.acts, progress.Status == schemas.Completed, progress.Message)
		assert.Equal(t, c.acts, len(w.received) == 1)
		if !c.acts {
			assert.Equal(t, schemas.LowConfidence, progress.Reason)
			assert.Len(t, progress.Pending.Candidates, 1)
		}
	}
}

func TestStallsTryOtherMovesAndThenEnd(t *testing.T) {
	w := &world{outline: "button \"A\" #b0\nbutton \"B\" #b1\nbutton \"C\" #b2\nbutton \"D\" #b3"}
	w.onAct = func(schemas.Action) schemas.Effect { return schemas.Effect{Outcome: schemas.Executed} }
	progress := loop.Run(t.Context(), w.job(schemas.Spec{Goal: "go"}, decideFunc(func(s *decide.Situation) decide.Decision {
		return pick(click(fmt.Sprint("b", len(s.Avoid))), 1, 1)(s)
	})))
	assert.Equal(t, schemas.NoProgress, progress.Reason)
	assert.Equal(t, "b2", w.received[len(w.received)-1].Ref)
	assert.True(t, w.history[3].NoEffect)
}

func TestACycleEndsButACounterDoesNot(t *testing.T) {
	for period, want := range map[int]schemas.Reason{2: schemas.Looping, 100: ""} {
		w := &world{outline: `button "More" #b` + "\n" + `"at 0"`}
		w.onAct = func(schemas.Action) schemas.Effect {
			w.show(fmt.Sprintf("button \"More\" #b\n\"at %d\"", (len(w.received)+1)%period))
			return schemas.Effect{Outcome: schemas.Executed, Changed: true}
		}
		spec := schemas.Spec{Goal: "go", Checks: []schemas.Check{{Kind: schemas.CheckTextContains, Value: "at 8"}}}
		assert.Equal(t, want, loop.Run(t.Context(), w.job(spec, pick(click("b"), 1, 1))).Reason)
	}
}

func TestAConfirmationHoldsOnlyForThePageThatWasShown(t *testing.T) {
	order := func(total string) string { return `"Total: ` + total + `"` + "\n" + `button "Place order" #b` }
	w := &world{outline: order("$59.00")}
	job := w.job(schemas.Spec{Steps: []schemas.Step{click("b")}}, steps.New(nil))
	asked := loop.Run(t.Context(), job)
	require.Equal(t, schemas.NeedsConfirmation, asked.Reason)

	w.show(order("$590.00"))
	askedAgain := loop.Run(t.Context(), again(job, asked, &loop.Answer{Move: *asked.Held, Confirmed: true}))
	require.Equal(t, schemas.NeedsConfirmation, askedAgain.Reason)
	assert.Contains(t, askedAgain.Pending.Action, "590.00")
	assert.NotEqual(t, asked.Pending.Token, askedAgain.Pending.Token)

	chosen := loop.Run(t.Context(), again(job, askedAgain, &loop.Answer{Move: *askedAgain.Held}))
	assert.Equal(t, schemas.NeedsConfirmation, chosen.Reason, "choosing a move does not confirm it")
	assert.Equal(t, schemas.Declined, loop.Run(t.Context(), again(job, askedAgain, &loop.Answer{Move: *askedAgain.Held, Declined: true})).Reason)
	assert.Empty(t, w.received)

	done := loop.Run(t.Context(), again(job, askedAgain, &loop.Answer{Move: *askedAgain.Held, Confirmed: true}))
	assert.Equal(t, schemas.Completed, done.Status)
	assert.Len(t, w.received, 1)
}

func TestAPlaceholderFromADeciderNeverBecomesItsText(t *testing.T) {
	w := &world{outline: `textbox "Comment" #f`}
	fill := schemas.Step{Op: schemas.OpFill, Target: &schemas.Target{Ref: "f"}, Text: new(policy.Placeholder("Login"))}
	spec := schemas.Spec{Goal: "go", Secrets: []schemas.Secret{{Label: "Login", Text: "hunter2-x", Origin: pagetest.Origin}}}
	assert.Equal(t, schemas.NeedsValue, loop.Run(t.Context(), w.job(spec, pick(fill, 1, 1))).Reason)
	assert.Empty(t, w.received)
}

func TestTheSameFragmentCountsOnce(t *testing.T) {
	w := &world{outline: `"A finding"`}
	progress := loop.Run(t.Context(), w.job(schemas.Spec{Steps: []schemas.Step{{Op: schemas.OpCollect}, {Op: schemas.OpCollect}}}, steps.New(nil)))
	assert.Equal(t, 1, progress.Collected)
	assert.Contains(t, progress.Message, "Step 2 had no effect")
}

func TestNoStepRunsBeforeTheTabIsAtItsNewAddress(t *testing.T) {
	w := &world{outline: `button "Next" #b`, dialog: &schemas.Dialog{ID: "d", Type: "confirm"}}
	refusals := 1
	w.onAct = func(action schemas.Action) schemas.Effect {
		switch {
		case action.Op == schemas.OpAnswerDialog:
			w.dialog = nil
		case w.dialog != nil:
			return schemas.Effect{Outcome: schemas.NotExecuted, Failure: &schemas.Failure{Code: schemas.FailCovered}}
		case refusals > 0:
			refusals--
			return schemas.Effect{Outcome: schemas.NotExecuted, Failure: &schemas.Failure{Code: schemas.FailDisconnected}}
		}
		return schemas.Effect{Outcome: schemas.Executed, Changed: true}
	}
	job := w.job(schemas.Spec{Steps: []schemas.Step{click("b")}}, steps.New(nil))
	job.Spec.URL, job.Progress = pagetest.Origin+"/other", schemas.Progress{Start: pagetest.Origin, GoTo: true}
	asked := loop.Run(t.Context(), job)
	require.Equal(t, schemas.NeedsConfirmation, asked.Reason)
	refused := loop.Run(t.Context(), again(job, asked, &loop.Answer{Move: *asked.Held, Confirmed: true}))
	require.Equal(t, schemas.BrowserDisconnected, refused.Reason)
	require.Equal(t, schemas.Completed, loop.Run(t.Context(), again(job, refused, nil)).Status)
	require.Len(t, w.received, 3)
	assert.Equal(t, schemas.OpNavigate, w.received[1].Op)
}

func TestARunThatIsHaltedAsItsPageLoadsNamesTheCause(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	stop(&loop.Interrupt{Reason: schemas.ServiceRestarted})
	assert.Equal(t, schemas.ServiceRestarted, loop.Run(ctx, new(world).job(schemas.Spec{Goal: "go"}, nil)).Reason)
}

func TestDecliningADialogThatHasClosedStillStopsTheTask(t *testing.T) {
	w := &world{outline: `button "Next" #b`, dialog: &schemas.Dialog{ID: "d", Type: "confirm"}}
	job := w.job(schemas.Spec{Steps: []schemas.Step{click("b")}}, steps.New(nil))
	asked := loop.Run(t.Context(), job)
	w.dialog = nil
	assert.Equal(t, schemas.Declined, loop.Run(t.Context(), again(job, asked, &loop.Answer{Move: *asked.Held, Declined: true})).Reason)
	assert.Empty(t, w.received)
}

func TestChoosingAMoveKeepsTheModelsJudgementOfIt(t *testing.T) {
	w := &world{outline: `button "Next" #b`}
	job := w.job(schemas.Spec{Goal: "go"}, decideFunc(func(s *decide.Situation) decide.Decision {
		decision := pick(click("b"), 0.4, 0)(s)
		decision.Irreversible = 0.9
		return decision
	}))
	unsure := loop.Run(t.Context(), job)
	assert.Equal(t, schemas.NeedsConfirmation, loop.Run(t.Context(), again(job, unsure, &loop.Answer{Move: unsure.Offered[0]})).Reason)
	assert.Empty(t, w.received)
}

func TestAnIrreversibleChoiceFromAListIsNotMadeTwice(t *testing.T) {
	w := &world{outline: `combobox "Actions" #s`}
	w.onAct = func(schemas.Action) schemas.Effect {
		return schemas.Effect{Outcome: schemas.Uncertain, Failure: &schemas.Failure{Code: schemas.FailUnresponsive}}
	}
	job := w.job(schemas.Spec{Steps: []schemas.Step{{Op: schemas.OpSelect, Target: &schemas.Target{Ref: "s"}, Option: "Delete"}}}, steps.New(nil))
	job.Gates.AllowIrreversible = true
	cut := loop.Run(t.Context(), job)
	assert.Equal(t, schemas.UncertainAction, cut.Reason)
	loop.Run(t.Context(), again(job, cut, nil))
	assert.Len(t, w.received, 1)
}

func TestASpentBudgetNamesTheLimitThatHolds(t *testing.T) {
	job := new(world).job(schemas.Spec{Goal: "go"}, nil)
	job.Progress.Usage.Requests = 180
	assert.Contains(t, loop.Run(t.Context(), job).Message, "maxSteps")
	job.Gates.MaxRequests = 5
	assert.Contains(t, loop.Run(t.Context(), job).Message, "--max-decisions")
}

func TestAChoiceHoldsOnlyWhileItsTargetMeansTheSame(t *testing.T) {
	for name, acts := range map[string]bool{"Open Ada, 6 min ago": true, "Open Grace, 5 min ago": false} {
		w := &world{outline: `button "Open Ada, 5 min ago" #b`}
		job := w.job(schemas.Spec{Goal: "go"}, pick(click("b"), 0.4, 0))
		unsure := loop.Run(t.Context(), job)
		w.show(`button "` + name + `" #b`)
		loop.Run(t.Context(), again(job, unsure, &loop.Answer{Move: unsure.Offered[0]}))
		assert.Equal(t, acts, len(w.received) == 1, name)
	}
}
