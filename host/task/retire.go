package task

import (
	"errors"
	"slices"
	"time"

	"jevbrowser/schemas"
)

// Retire lets no further task start, unless a restart of the service would disturb one now.
func (m *Manager) Retire(request schemas.RetireRequest) error {
	m.control.Lock()
	defer m.control.Unlock()
	if slices.ContainsFunc(m.inMemory(), func(t *task) bool { return t.inHand(request.Unasked) }) {
		return errors.New("the service has work in hand")
	}
	m.closed = true
	return nil
}

// inHand counts a stopped task for as long as its caller may come back to its page and its secrets.
func (t *task) inHand(evenEnded bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	status := t.progress.Status
	return status == schemas.Running || time.Since(t.used) < isolatedIdle && (evenEnded || !status.Ended())
}
