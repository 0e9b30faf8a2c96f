package client

import (
	"context"
	"errors"
	"time"

	"jevbrowser/schemas"
)

// Retire ends the service unless it has work in hand, and waits until it is gone. Unlike Stop, it leaves the
// extension free to start the next one.
func (c *Client) Retire(ctx context.Context, request schemas.RetireRequest) error {
	retired, _ := c.endpoint(c.Data.Endpoint())
	if _, err := Call[schemas.Empty](ctx, c, "retire", request); err != nil && !errors.Is(err, ErrInterrupted) {
		return err
	}
	for {
		if endpoint, err := c.endpoint(c.Data.Endpoint()); errors.Is(err, ErrNotRunning) || endpoint != retired {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(startPoll):
		}
	}
}
