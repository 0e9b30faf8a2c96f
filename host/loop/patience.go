package loop

import (
	"context"
	"time"

	"jevbrowser/host/decide"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

const (
	targetPatience = 4 * time.Second
	checkPatience  = 3 * time.Second
	// tickerPatience is how long a number that has changed since a confirmation has to show that it never rests.
	tickerPatience = 3 * time.Second
	// recheckEvery bounds one wait, since a cover can leave with no change to what is observed.
	recheckEvery = 250 * time.Millisecond
	// askAgainAfter keeps a page that changes all the time from costing a model request each time.
	askAgainAfter = time.Second
)

// patience is the time that one step may wait for its page.
type patience struct {
	until time.Time
	spent bool
}

// left starts the wait if need be, and gives what remains of it.
func (p *patience) left(total time.Duration) time.Duration {
	if p.until.IsZero() {
		p.until = time.Now().Add(total)
	}
	return time.Until(p.until)
}

// awaitChange observes once the page has changed, or after a short while.
func (r *run) awaitChange(ctx context.Context, atMost time.Duration) *halt {
	return r.observe(ctx, schemas.Observe{WaitMs: int(max(1, min(atMost, recheckEvery).Milliseconds()))})
}

// waitOr waits for the page while the step has patience left, and then gives the halt.
func (r *run) waitOr(ctx context.Context, stop *halt) *halt {
	if r.patience.spent {
		return stop
	}
	left := r.patience.left(targetPatience)
	if left <= 0 {
		r.patience.spent = true
		return nil
	}
	return r.awaitChange(ctx, left)
}

// meetStop hands the task back for a decider, unless the page may still be getting there.
func (r *run) meetStop(ctx context.Context, decision decide.Decision) *halt {
	stop := &halt{
		reason: decision.Stop.Reason, message: decision.Stop.Message, offered: decision.Alternatives, decider: decision.Decider,
		pending: schemas.Pending{Target: decision.Stop.Ref, Label: decision.Stop.Label},
	}
	if !decision.Stop.Patient {
		return r.unlessSignedOut(stop)
	}
	asked, version := time.Now(), r.page.Version
	for {
		if r.patience.spent {
			return r.unlessSignedOut(stop)
		}
		if failed := r.waitOr(ctx, stop); failed != nil {
			return failed
		}
		changed := r.page.Version != version || r.page.Dialog != nil
		if r.patience.spent || changed && (decision.Usage.Requests == 0 || time.Since(asked) > askAgainAfter) {
			return nil
		}
	}
}

// unlessSignedOut names the true cause when a task is lost on a sign-in page that it has no secret for.
func (r *run) unlessSignedOut(stop *halt) *halt {
	switch stop.reason {
	case schemas.TargetNotFound, schemas.LowConfidence, schemas.ChecksFailed, schemas.NoProgress, schemas.Blocked:
		if len(r.Spec.Secrets) == 0 && r.page != nil && policy.SignInWall(r.page) {
			stop.reason = schemas.LoginRequired
			stop.message = "The page asks to sign in. Have the user sign in in this tab, or resume with secrets. " + stop.message
		}
	}
	return stop
}
