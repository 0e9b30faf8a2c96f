package soak

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

// blow is a fault with its moment: so long after the task's page has made so many requests.
type blow struct {
	fault
	requests int
	delay    time.Duration
}

func (b *blow) String() string {
	if b == nil {
		return "no fault"
	}
	return b.name
}

// plan deals the faults out evenly over the tasks. One that comes too late for its task is made up for.
type plan struct {
	mu          sync.Mutex
	random      *rand.Rand
	kinds, deck []fault
	aimed, hit  int
}

func newPlan(seed uint64, only string) *plan {
	kinds := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return !strings.Contains(f.name, only) })
	return &plan{random: rand.New(rand.NewPCG(seed, 0)), kinds: kinds}
}

// next gives the fault for a task that is about to start, or nil.
func (p *plan) next(task int) *blow {
	p.mu.Lock()
	defer p.mu.Unlock()
	share := float64(task+1) / float64(*taskCount)
	if due := min(1, share/faultShare) * float64(*faultCount); float64(p.aimed+p.hit) >= due {
		return nil
	}
	if len(p.deck) == 0 {
		p.deck = slices.Clone(p.kinds)
		// Restarts have only the first tasks to strike, so they come twice as often there.
		p.deck = append(p.deck, slices.DeleteFunc(slices.Clone(p.kinds), func(f fault) bool { return !f.restarts })...)
		p.random.Shuffle(len(p.deck), func(i, j int) { p.deck[i], p.deck[j] = p.deck[j], p.deck[i] })
	}
	drawn := p.deck[0]
	p.deck = p.deck[1:]
	if drawn.restarts && share > restartShare && *taskCount >= measuredFrom {
		return nil
	}
	p.aimed++
	return &blow{drawn, 1 + p.random.IntN(4), time.Duration(p.random.IntN(60)) * time.Millisecond}
}

func (p *plan) settle(struck bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.aimed--
	if struck {
		p.hit++
	}
}

func (p *plan) struck() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hit
}

// aim has the blow strike at its moment, unless the task ends first. It gives a wait for that.
func (s *soak) aim(b *blow, address string, requests, ended <-chan struct{}) (wait func()) {
	var striking sync.WaitGroup
	if b != nil {
		striking.Go(func() {
			struck := s.strike(b, address, requests, ended)
			if s.plan.settle(struck); struck {
				s.count("fault: " + b.name)
			}
		})
	}
	return striking.Wait
}

func (s *soak) strike(b *blow, address string, requests, ended <-chan struct{}) bool {
	for range b.requests {
		select {
		case <-requests:
		case <-ended:
			return b.managed
		}
	}
	time.Sleep(b.delay)
	if b.whole {
		s.whole.Lock()
		defer s.whole.Unlock()
	}
	select {
	case <-ended:
		return b.managed
	default:
		return b.managed || b.strike(s, address) == nil
	}
}
