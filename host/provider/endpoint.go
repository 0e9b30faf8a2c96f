package provider

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	defaultTimeout = 15 * time.Second
	tries          = 3
	maxReplyBytes  = 8 << 20
)

// web is shared, so that a connection outlives the client that opened it: a new one costs more than a request.
var web = &http.Client{
	Transport: newTransport(),
	// A redirect would carry the key and the page's text to an address that the user did not set.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func newTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	transport.IdleConnTimeout = 5 * time.Minute
	// Pings find a connection that died during sleep or a change of network before a step waits on it.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 30 * time.Second, PingTimeout: 5 * time.Second}
	return transport
}

// Endpoint is an address that takes JSON.
type Endpoint struct {
	URL, Key string
	// Title, KeyVariable and ModelVariable are the names that its errors mention.
	Title, KeyVariable, ModelVariable string
	// Timeout bounds a call with all its tries.
	Timeout time.Duration
	once    bool
}

// NewBackOff gives the waits between tries that TypeSafe's own clients use.
func NewBackOff() backoff.BackOff {
	return &backoff.ExponentialBackOff{
		InitialInterval: 500 * time.Millisecond, Multiplier: 2, MaxInterval: 5 * time.Second, RandomizationFactor: 0.25,
	}
}

// Post sends the body until read accepts a reply, the tries are used up or the deadline passes.
func (e Endpoint) Post(parent context.Context, body []byte, read func(reply []byte) *Error) error {
	ctx, cancel := context.WithTimeout(parent, e.Timeout)
	defer cancel()
	deadline, _ := ctx.Deadline()
	var last *Error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		switch last = e.try(ctx, body, read); {
		case last == nil:
			return struct{}{}, nil
		case e.once || !last.Kind.Passing() || last.RetryAfter > time.Until(deadline):
			return struct{}{}, backoff.Permanent(last)
		case last.RetryAfter > 0:
			return struct{}{}, &backoff.RetryAfterError{Duration: last.RetryAfter}
		}
		return struct{}{}, last
	}, backoff.WithBackOff(NewBackOff()), backoff.WithMaxTries(tries))
	if err == nil {
		return nil
	}
	if parent.Err() != nil {
		return parent.Err()
	}
	return last
}

func (e Endpoint) try(ctx context.Context, body []byte, read func(reply []byte) *Error) *Error {
	if !e.once {
		// One hung connection must leave time for another try.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, e.Timeout*2/3)
		defer cancel()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return e.Fail(BadRequest, "the address is malformed")
	}
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	reply, err := web.Do(request)
	if err != nil {
		return e.lost(err)
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes))
	if err != nil {
		return e.lost(err)
	}
	if reply.StatusCode != http.StatusOK {
		return e.refusal(reply, content)
	}
	return read(content)
}

// lost words a failure of the connection, without the address: its query may hold a credential.
func (e Endpoint) lost(err error) *Error {
	if errors.Is(err, context.DeadlineExceeded) {
		return e.Fail(Timeout, "the limit is "+e.Timeout.String())
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return e.Fail(Unavailable, err.Error())
}
