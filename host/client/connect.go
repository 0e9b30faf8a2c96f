package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"jevbrowser/schemas"
)

const (
	startTimeout = 15 * time.Second
	startPoll    = 3 * time.Millisecond
	idlePoll     = 100 * time.Millisecond
)

// ErrNotRunning says that no service owns the data folder.
var ErrNotRunning = errors.New("the service is not running: start it with `jev service start`")

// Running says whether a service owns the data folder. The lock tells, since an endpoint file outlasts a crash.
func (c *Client) Running() bool {
	lock := flock.New(c.Data.Lock())
	free, err := lock.TryRLock()
	_ = lock.Close()
	return err == nil && !free
}

// endpoint reads an endpoint file, if the service that wrote it still runs.
func (c *Client) endpoint(path string) (schemas.Endpoint, error) {
	var endpoint schemas.Endpoint
	if !c.Running() {
		return endpoint, ErrNotRunning
	}
	content, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(content, &endpoint) != nil {
		return endpoint, ErrNotRunning
	}
	// The lock's holder writes its id into it, which tells its endpoint from a dead predecessor's.
	var owner schemas.Owner
	if content, _ = os.ReadFile(c.Data.Lock()); json.Unmarshal(content, &owner) != nil || owner.PID != endpoint.PID {
		return schemas.Endpoint{}, ErrNotRunning
	}
	return endpoint, nil
}

// Start gives the service's endpoint, and first starts the service if none runs.
func (c *Client) Start(ctx context.Context) (schemas.Endpoint, error) {
	return c.start(ctx, c.Data.Endpoint())
}

func (c *Client) start(ctx context.Context, path string) (schemas.Endpoint, error) {
	var exited <-chan error
	timeout := time.After(startTimeout)
	for {
		endpoint, err := c.endpoint(path)
		if err == nil {
			return endpoint, nil
		}
		if exited == nil && !c.Running() {
			if exited, err = c.spawn(); err != nil {
				return endpoint, err
			}
		}
		select {
		case err := <-exited:
			// A clean exit means that another service won the lock, and a signal that this one was killed.
			var exit *exec.ExitError
			if errors.As(err, &exit) && exit.Exited() {
				return endpoint, fmt.Errorf("the service could not start: `jev service run` shows why, as does %s", c.Data.Log())
			}
			exited = nil
		case <-timeout:
			return endpoint, fmt.Errorf("the service did not start within %s: see %s", startTimeout, c.Data.Log())
		case <-ctx.Done():
			return endpoint, ctx.Err()
		case <-time.After(startPoll):
		}
	}
}

// spawn starts a service in a session of its own, so that it outlives this process and its terminal.
func (c *Client) spawn() (<-chan error, error) {
	if err := os.MkdirAll(filepath.Dir(c.Data.Log()), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder (JEV_DATA_DIR names another): %w", err)
	}
	log, err := os.OpenFile(c.Data.Log(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	service := exec.Command(c.Program, "service", "run")
	service.Env = slices.Concat(c.Env, []string{"JEV_DATA_DIR=" + string(c.Data)})
	service.Stderr = log
	service.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if c.Ephemeral {
		service.Args = append(service.Args, "--until-input-ends")
		// The pipe closes however this process ends.
		if _, err := service.StdinPipe(); err != nil {
			return nil, err
		}
	}
	if err := service.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the service (is jev installed and on PATH?): %w", err)
	}
	exited := make(chan error, 1)
	go func() { exited <- service.Wait() }()
	return exited, nil
}

// ExtensionEndpoint waits for a service and gives the extension's way in. It starts one only if it may,
// and the user has not stopped the last one.
func (c *Client) ExtensionEndpoint(ctx context.Context, mayStart bool) (schemas.Endpoint, error) {
	for {
		if _, err := os.Stat(c.Data.Stopped()); err != nil && mayStart && !c.Ephemeral {
			return c.start(context.WithoutCancel(ctx), c.Data.ExtensionEndpoint())
		}
		if endpoint, err := c.endpoint(c.Data.ExtensionEndpoint()); err == nil {
			return endpoint, nil
		}
		select {
		case <-ctx.Done():
			return schemas.Endpoint{}, ctx.Err()
		case <-time.After(idlePoll):
		}
	}
}

// Stop ends the service and the browsers that it launched, and waits until they are gone. No service is no error.
func (c *Client) Stop(ctx context.Context) error {
	if _, err := os.Stat(filepath.Dir(c.Data.Stopped())); err == nil {
		// Without the mark, which a full disk may refuse, the extension starts a new service.
		_ = os.WriteFile(c.Data.Stopped(), nil, 0o600)
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	told := 0
	for c.Running() {
		if endpoint, err := c.endpoint(c.Data.Endpoint()); err == nil && endpoint.PID != told {
			told = endpoint.PID
			_ = syscall.Kill(told, syscall.SIGTERM) // it may have just ended by itself
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("the service (process %d) did not stop: %w", told, ctx.Err())
		case <-time.After(startPoll):
		}
	}
	return nil
}
