// Package lab gives a measuring program a service and a headless browser of its own.
package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/schemas"
)

// With runs work against a service of the given jev binary in a new data folder, and then removes both.
func With(ctx context.Context, program string, work func(*client.Client) error) error {
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "jev-bench-")
	if err != nil {
		return err
	}
	c := client.New()
	c.Data, c.Program = config.DataDir(dir), program
	err = work(c)
	return errors.Join(err, c.Stop(context.WithoutCancel(ctx)), os.RemoveAll(dir))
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
