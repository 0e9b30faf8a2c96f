package client

import (
	"context"
	"time"

	"jevbrowser/schemas"
)

// Retire ends the service unless it has work in hand, and waits until it is gone. Unlike Stop, it leaves the
// extension free to start the next one.
func (c *Client) Retire(ctx context.Context, request schemas.RetireRequest) error {
	retired, err := Call[int](ctx, c, "retire", request)
	if err != nil {
		return err
	}
	for {
		if endpoint, _ := c.endpoint(c.Data.Endpoint()); endpoint.PID != *retired {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(startPoll):
		}
	}
}
