// Package lab gives a measuring program a service and a headless browser of its own.
package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

// With runs work against a service in a scratch home, and removes both afterwards, also on an interrupt.
func With(work func(context.Context, *client.Client) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	r, err := rig.Start()
	if err != nil {
		return err
	}
	err = work(ctx, r.Client)
	return errors.Join(err, r.Close())
}

// Open starts a task that loads an address and does nothing more.
func Open(ctx context.Context, c *client.Client, address string) (*schemas.Summary, error) {
	summary, err := c.Do(ctx, schemas.Spec{
		URL: address, Browser: schemas.BrowserIsolated, Headless: true, MaxSteps: 300,
		Steps: []schemas.Step{{Op: schemas.OpWaitFor, Check: &schemas.Check{Kind: schemas.CheckURLContains, Value: "/"}}},
	})
	if err == nil && summary.Status != schemas.Completed {
		err = fmt.Errorf("%s did not open: %s", address, summary.Message)
	}
	return summary, err
}

// Inspect reads all of a task's page as one slice.
func Inspect(ctx context.Context, c *client.Client, id string) (*schemas.Slice, error) {
	return c.Inspect(ctx, schemas.InspectRequest{TaskRequest: schemas.TaskRequest{ID: id, View: schemas.ViewWhole}})
}
