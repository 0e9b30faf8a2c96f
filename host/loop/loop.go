// Package loop carries a task out: observe, decide, pass the gates, journal the intent, act, journal the
// outcome, and at the end verify. It knows neither Chrome nor HTTP.
package loop

import (
	"context"
	"time"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// Surface is where a task acts. Its errors are *schemas.Failure or *Interrupt.
type Surface interface {
	// Confine sets the scope outside which nothing is read or done. With nil, everything is outside.
	Confine(scope *policy.Scope)
	Open(ctx context.Context, open schemas.Open) (*page.Page, error)
	Observe(ctx context.Context, observe schemas.Observe) (*page.Page, error)
	// Act gives no page when it could not read one afterwards.
	Act(ctx context.Context, action schemas.Action) (schemas.Effect, *page.Page)
}

// Lister reads a page as records.
type Lister interface {
	Records(ctx context.Context, read schemas.ReadRecords) (*schemas.PageRecords, error)
}

// Decider picks the next move.
type Decider interface {
	Decide(ctx context.Context, situation *decide.Situation) (decide.Decision, error)
}

// Judge answers a yes/no question about a page.
type Judge interface {
	Holds(ctx context.Context, p *page.Page, question string) (float64, schemas.Usage, error)
}

// Journal keeps what a task has done.
type Journal interface {
	// Save stores the progress, with the latest history entry and evidence if given.
	Save(progress schemas.Progress, entry *schemas.HistoryEntry, evidence *schemas.Evidence) error
	// Flush makes what was saved outlast a loss of power.
	Flush() error
}

// Job is one run of a task: from its start or resumption until it next stops.
type Job struct {
	// Spec holds the real texts. Shown is the same with placeholders, for deciders and records.
	Spec, Shown *schemas.Spec
	Progress    schemas.Progress
	History     []schemas.HistoryEntry
	// Evidence is what earlier runs collected.
	Evidence []schemas.Evidence
	// Allow lists the sites in scope besides the task's own.
	Allow []string
	// Answer is the caller's word on what the task stopped for, or nil.
	Answer *Answer

	MinConfidence float64
	Gates         schemas.Gates
	// GuardFiles makes every upload wait for a confirmation.
	GuardFiles bool

	Surface Surface
	Lister  Lister
	Decider Decider
	// Judge is nil when there is no model.
	Judge    Judge
	Journal  Journal
	Redactor *policy.Redactor
}

// Answer settles a move that the task held back.
type Answer struct {
	Move schemas.HeldMove
	// Confirmed and Declined answer a confirmation. With neither, the caller has chosen the move.
	Confirmed, Declined bool
	PromptText          string
}

// Interrupt stops a run from outside, as the cause of its context or as an error of its surface.
type Interrupt struct {
	Reason  schemas.Reason
	Message string
}

func (i *Interrupt) Error() string { return i.Message }

type run struct {
	Job
	started time.Time
	scope   *policy.Scope
	// page is nil when the last action left none. previous is the page before that action.
	page, previous *page.Page
	patience       patience
	stalls         stalls
	// gathering is the state of the collect step that is under way, or nil.
	gathering *gathering
	// notice goes before the message with which the run ends.
	notice string
}

// Run works on a task until it is complete or must be handed back, and gives its progress then.
func Run(ctx context.Context, job Job) schemas.Progress {
	r := &run{Job: job, started: time.Now()}
	left := time.Duration(job.Spec.MaxSeconds)*time.Second - time.Duration(job.Progress.ElapsedMs)*time.Millisecond
	ctx, cancel := context.WithTimeoutCause(ctx, left, spent("time", "maxSeconds"))
	defer cancel()
	stop := r.arrive(ctx)
	if stop == nil && r.Answer != nil {
		stop = r.takeAnswer(ctx)
	}
	for stop == nil {
		stop = r.turn(ctx)
	}
	r.end(stop)
	return r.current()
}

// turn makes one decision and follows it. It gives nil while the run goes on.
func (r *run) turn(ctx context.Context) *halt {
	if ctx.Err() != nil {
		return haltFor(context.Cause(ctx))
	}
	if r.page == nil {
		return r.observe(ctx, schemas.Observe{})
	}
	if r.page.Dialog != nil {
		return r.meetDialog(ctx)
	}
	if r.Progress.GoTo {
		return r.goTo(ctx)
	}
	if stop := r.barred(); stop != nil {
		return stop
	}
	failed := r.failedChecks()
	if r.followsGoal() && len(failed) == 0 && r.Progress.Unmet == r.aim() {
		return r.verifyMet(ctx)
	}
	if r.followsGoal() && len(failed) > 0 {
		r.Progress.Unmet = r.aim()
	}
	if r.followsGoal() && r.Progress.Usage.Requests >= r.maxRequests() {
		return haltFor(spent("model requests", map[bool]string{false: "maxSteps", true: "--max-decisions"}[r.Gates.MaxRequests > 0]))
	}

	began := time.Now()
	decision, err := r.Decider.Decide(ctx, r.situation(failed))
	r.Progress.Usage.Add(decision.Usage)
	switch {
	case err != nil:
		return providerHalt(ctx, err)
	case decision.Focus != "":
		return r.observe(ctx, schemas.Observe{Focus: decision.Focus})
	case decision.Done:
		return r.conclude(ctx)
	case decision.Stop != nil:
		return r.meetStop(ctx, decision)
	}
	if stop := r.gateConfidence(decision); stop != nil {
		return stop
	}
	return r.perform(ctx, move{Decision: decision, decideTime: time.Since(began)})
}

func (r *run) followsGoal() bool { return len(r.Spec.Steps) == 0 }

func (r *run) situation(failed []schemas.Check) *decide.Situation {
	return &decide.Situation{
		Spec: r.Shown, Page: r.page, Previous: r.previous,
		History: r.History[min(r.Progress.GoalStart, len(r.History)):], Navigations: r.Progress.Navigations,
		StepsDone: r.Progress.StepsDone, Waited: r.patience.spent, Collected: r.Progress.Collected,
		Avoid: r.stalls.avoid, FailedChecks: failed, MinConfidence: r.MinConfidence,
		RequestsLeft: new(r.maxRequests() - r.Progress.Usage.Requests),
	}
}

// current gives the progress with this run's time counted in.
func (r *run) current() schemas.Progress {
	progress := r.Progress
	progress.ElapsedMs += time.Since(r.started).Milliseconds()
	return progress
}
