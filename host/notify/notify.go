// Package notify lets goroutines wait for a condition, with a context.
package notify

import (
	"context"
	"sync"
)

// Signal wakes its waiters each time that something has changed. The zero value is ready.
type Signal struct {
	mu      sync.Mutex
	count   int
	changed chan struct{}
}

// Raise wakes all who wait.
func (s *Signal) Raise() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count++
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// Count says how often the signal was raised.
func (s *Signal) Count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.count
}

// Until waits until the condition holds, and says whether it did before ctx ended.
func (s *Signal) Until(ctx context.Context, holds func() bool) bool {
	for {
		s.mu.Lock()
		if s.changed == nil {
			s.changed = make(chan struct{})
		}
		changed := s.changed
		s.mu.Unlock()
		if holds() {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}
