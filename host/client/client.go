// Package client is the Go library for JEV Browser. The command line and the MCP server are built on it.
package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	"jevbrowser/host/config"
	"jevbrowser/schemas"
)

// ErrInterrupted says that the service ended during a call. The call may have had its effect, so it is
// not sent again.
var ErrInterrupted = errors.New("the service ended during the call; its tasks are kept, so read the status before trying again")

// Client talks to the service of one data folder, and starts it when none runs.
type Client struct {
	Data config.DataDir
	// Program is the jev binary that a service is started from, and Env its environment.
	Program string
	Env     []string
	// Ephemeral makes a service that this client starts end with this process.
	Ephemeral bool
	// Caller gives the settings that go with each task.
	Caller func() (schemas.Caller, error)
	// Gates are added to them.
	Gates schemas.Gates

	http http.Client
}

// New gives a client for the user's data folder and settings, which finds jev on PATH.
func New() *Client {
	return &Client{
		Data: config.Data(), Program: "jev", Env: os.Environ(), Caller: OwnSettings,
		// A transport of its own has no proxy, which would see the token.
		http: http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16, ExpectContinueTimeout: time.Hour}},
	}
}

// callAs is Call for a request that carries the client's settings.
func callAs[Reply any](ctx context.Context, c *Client, method string, request any, caller *schemas.Caller) (*Reply, error) {
	var err error
	if *caller, err = c.Caller(); err != nil {
		return nil, err
	}
	caller.Gates, caller.StopFile = c.Gates, cmp.Or(caller.StopFile, c.Data.DefaultStopFile())
	return Call[Reply](ctx, c, method, request)
}

// Do carries out a new task, and returns when it has stopped.
func (c *Client) Do(ctx context.Context, spec schemas.Spec) (*schemas.Summary, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Follow can pause only a task whose id is known.
	summary, err := c.Run(context.WithoutCancel(ctx), schemas.RunRequest{Spec: spec, NewTask: true})
	if err != nil {
		return nil, err
	}
	return c.Follow(ctx, summary, nil)
}

// Follow waits until a task has stopped, and shows each step to onStep, if given. When ctx ends first, it
// pauses the task, so that nothing goes on that nobody is watching.
func (c *Client) Follow(ctx context.Context, summary *schemas.Summary, onStep func(schemas.HistoryEntry)) (*schemas.Summary, error) {
	request := schemas.TaskRequest{ID: summary.ID, WaitMs: int(schemas.MaxWait.Milliseconds())}
	for shown := 0; ; {
		if onStep != nil {
			for ; shown < len(summary.History); shown++ {
				onStep(summary.History[shown])
			}
			request.AfterSteps = &shown
		}
		if summary.Status != schemas.Running {
			return summary, nil
		}
		var err error
		if summary, err = c.Task(ctx, request); err != nil {
			if ctx.Err() != nil {
				pausing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
				defer cancel()
				_, _ = c.Pause(pausing, schemas.TaskRequest{ID: request.ID})
			}
			return nil, err
		}
	}
}

// Run starts a task, or continues one.
func (c *Client) Run(ctx context.Context, request schemas.RunRequest) (*schemas.Summary, error) {
	return callAs[schemas.Summary](ctx, c, "run", &request, &request.Caller)
}

// Resume continues a stopped task.
func (c *Client) Resume(ctx context.Context, request schemas.ResumeRequest) (*schemas.Summary, error) {
	return callAs[schemas.Summary](ctx, c, "resume", &request, &request.Caller)
}

// Confirm gives or declines a confirmation.
func (c *Client) Confirm(ctx context.Context, request schemas.ConfirmRequest) (*schemas.Summary, error) {
	return callAs[schemas.Summary](ctx, c, "confirm", &request, &request.Caller)
}

// Task returns a task, after waiting for it if the request says so. It outlasts a restart of the service.
func (c *Client) Task(ctx context.Context, request schemas.TaskRequest) (*schemas.Summary, error) {
	return callAgain(func() (*schemas.Summary, error) { return Call[schemas.Summary](ctx, c, "task", request) })
}

// callAgain repeats a call that changes nothing, when the service ended under it.
func callAgain[Reply any](call func() (*Reply, error)) (*Reply, error) {
	reply, err := call()
	if errors.Is(err, ErrInterrupted) {
		return call()
	}
	return reply, err
}

// Pause stops a task so that it can be resumed.
func (c *Client) Pause(ctx context.Context, request schemas.TaskRequest) (*schemas.Summary, error) {
	return Call[schemas.Summary](ctx, c, "pause", request)
}

// Cancel ends a task for good.
func (c *Client) Cancel(ctx context.Context, request schemas.TaskRequest) (*schemas.Summary, error) {
	return Call[schemas.Summary](ctx, c, "cancel", request)
}

// Inspect reads a slice of a task's page.
func (c *Client) Inspect(ctx context.Context, request schemas.InspectRequest) (*schemas.Slice, error) {
	return Call[schemas.Slice](ctx, c, "inspect", request)
}

// Status gives the service's state and the session's tasks.
func (c *Client) Status(ctx context.Context, request schemas.StatusRequest) (*schemas.ServiceStatus, error) {
	return callAgain(func() (*schemas.ServiceStatus, error) {
		return callAs[schemas.ServiceStatus](ctx, c, "status", &request, &request.Caller)
	})
}

// Ping makes a round trip to the extension of each connected profile.
func (c *Client) Ping(ctx context.Context) ([]schemas.Pong, error) {
	pongs, err := Call[[]schemas.Pong](ctx, c, "ping", schemas.Empty{})
	if err != nil {
		return nil, err
	}
	return *pongs, nil
}

// Delete removes a task that is not running, with its history and evidence.
func (c *Client) Delete(ctx context.Context, request schemas.TaskRequest) (*schemas.Empty, error) {
	return Call[schemas.Empty](ctx, c, "delete", request)
}

// Devtools shows a task's console, requests or pixels, or runs a script in its tab.
func (c *Client) Devtools(ctx context.Context, request schemas.DevtoolsRequest) (*schemas.DevtoolsResult, error) {
	return Call[schemas.DevtoolsResult](ctx, c, "devtools", request)
}
