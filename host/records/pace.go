package records

import (
	"context"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"jevbrowser/host/notify"
	"jevbrowser/host/provider"
)

// A rate limit that lets nothing through for so many slowdowns in a row, or for so long, ends the run.
const (
	maxSlowdowns = 16
	maxStandby   = 3 * time.Minute
)

// pace bounds the requests in flight. A rate limit halves the bound and pauses everyone; each full round of
// successes raises it by one.
type pace struct {
	changed notify.Signal

	mu          sync.Mutex
	most, bound float64
	busy        int
	paused      bool
	// round counts slowdowns, so that the refusals of requests sent together count once.
	round     int
	slowdowns int
	standby   time.Duration
	waits     backoff.BackOff
}

func newPace(most int) *pace {
	return &pace{most: float64(most), bound: float64(most), waits: provider.NewBackOff()}
}

// enter waits for a free place, and gives the round in which it was taken.
func (p *pace) enter(ctx context.Context) (round int, ok bool) {
	ok = p.changed.Until(ctx, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		if ctx.Err() != nil || p.paused || p.busy >= int(p.bound) {
			return false
		}
		p.busy, round = p.busy+1, p.round
		return true
	})
	return round, ok
}

// leave frees a place, and says whether it is worth going on after the request's error, if any.
func (p *pace) leave(round int, err *provider.Error) bool {
	defer p.changed.Raise()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.busy--
	switch {
	case err == nil:
		p.bound = min(p.most, p.bound+1/p.bound)
		p.slowdowns, p.standby = 0, 0
		p.waits.Reset()
	case err.Kind == provider.RateLimit && round == p.round:
		wait := err.RetryAfter
		if wait == 0 {
			wait = p.waits.NextBackOff()
		}
		p.round, p.slowdowns, p.standby = p.round+1, p.slowdowns+1, p.standby+wait
		p.bound, p.paused = max(1, p.bound/2), true
		time.AfterFunc(wait, p.resume)
	}
	return p.slowdowns <= maxSlowdowns && p.standby <= maxStandby
}

func (p *pace) resume() {
	defer p.changed.Raise()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.paused = false
}
