package loop

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"jevbrowser/host/page"
	"jevbrowser/host/verify"
	"jevbrowser/schemas"
)

// minYes is the belief in yes at which a question's check passes.
const minYes = 0.7

// failedChecks gives the checks that code can test and that do not hold on the present page.
func (r *run) failedChecks() []schemas.Check {
	if !r.followsGoal() && r.Progress.StepsDone < len(r.Spec.Steps) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Shown.Checks), func(check schemas.Check) bool {
		return check.Kind == schemas.CheckQuestion || verify.Check(r.page, check, r.Progress.Collected).Passed
	})
}

// aim tells the present goal with its checks from any other.
func (r *run) aim() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, r.Progress.GoalStart, r.Shown.Goal, r.Shown.Checks)))
}

// conclude tests a decider's claim to be done.
func (r *run) conclude(ctx context.Context) *halt {
	if len(r.Shown.Checks) == 0 {
		if r.followsGoal() {
			return &halt{reason: schemas.Unverified, message: "The goal seems met, but there are no checks to prove it. Judge by the page, or resume with checks."}
		}
		return &halt{message: "All steps are done." + r.idleSteps()}
	}
	if len(r.failedChecks()) > 0 {
		for until := time.Now().Add(checkPatience); len(r.failedChecks()) > 0 && time.Now().Before(until); {
			if stop := r.awaitChange(ctx, time.Until(until)); stop != nil {
				return stop
			}
			if r.page.Dialog != nil || r.barred() != nil {
				return nil
			}
		}
	}
	return r.unlessSignedOut(r.verify(ctx))
}

// verifyMet ends a goal whose checks have come to hold. If that is cut short it is still due, or the decider would
// go on working at a goal that is met.
func (r *run) verifyMet(ctx context.Context) *halt {
	stop := r.verify(ctx)
	switch stop.reason {
	case schemas.ChecksFailed:
		r.Progress.Unmet = ""
		return nil
	case "":
		r.Progress.Unmet = ""
	default:
	}
	return stop
}

// verify runs every check on a fresh observation.
func (r *run) verify(ctx context.Context) *halt {
	if stop := r.observe(ctx, schemas.Observe{Fresh: true}); stop != nil {
		return stop
	}
	if stop := r.barred(); stop != nil {
		return stop
	}
	canAsk := r.Judge != nil && len(r.failedChecks()) == 0
	verification := &schemas.Verification{Passed: true}
	var failed *schemas.CheckResult
	for _, check := range r.Shown.Checks {
		result := verify.Check(r.page, check, r.Progress.Collected)
		if check.Kind == schemas.CheckQuestion && r.Judge != nil {
			result.Detail = "not asked, since another check failed"
		}
		if check.Kind == schemas.CheckQuestion && canAsk {
			yes, usage, err := r.Judge.Holds(ctx, r.page, check.Value)
			r.Progress.Usage.Add(usage)
			if err != nil {
				return providerHalt(ctx, err)
			}
			result.Passed, result.Detail = yes >= minYes, fmt.Sprintf("Jev gives yes a probability of %.2f", yes)
		}
		if !result.Passed && (failed == nil || failed.Check.Kind == schemas.CheckQuestion) {
			verification.Passed, failed = false, &result
		}
		verification.Checks = append(verification.Checks, result)
	}
	r.Progress.Verification = verification
	if failed == nil {
		return &halt{message: "All checks hold." + r.idleSteps()}
	}
	return &halt{
		reason: schemas.ChecksFailed,
		message: fmt.Sprintf("The check %s %q does not hold: %s.%s Resume with more steps, a clearer goal or other checks.",
			failed.Check.Kind, page.Clip(failed.Check.Value, maxNoteBytes), failed.Detail, r.idleSteps()),
	}
}

// idleSteps names the steps that had no effect, so that none passes for a plain success.
func (r *run) idleSteps() string {
	const maxNamed = 10
	var idle []string
	for _, entry := range r.History[min(r.Progress.GoalStart, len(r.History)):] {
		if entry.NoEffect && len(idle) < maxNamed {
			idle = append(idle, strconv.Itoa(entry.Step))
		}
	}
	if len(idle) == 0 {
		return ""
	}
	return fmt.Sprintf(" Step %s had no effect on the page.", strings.Join(idle, ", "))
}
