package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"jevbrowser/schemas"
)

// A killed service loses its connections just before its lock, and its successor needs a moment to be found.
const (
	findAgainEvery  = 10 * time.Millisecond
	findAgainWithin = 5 * time.Second
)

// Call sends one request to a method of the service. Each method with a function of its own is called so.
func Call[Reply any](ctx context.Context, c *Client, method string, request any) (*Reply, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	answer, err := backoff.Retry(ctx, func() ([]byte, error) {
		answer, again, err := c.post(ctx, method, body)
		if err != nil && !again {
			err = backoff.Permanent(err)
		}
		return answer, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(findAgainEvery)), backoff.WithMaxElapsedTime(findAgainWithin))
	if err != nil {
		return nil, err
	}
	reply := new(Reply)
	return reply, json.Unmarshal(answer, reply)
}

// post makes one try. The body goes out only once a living service asks for it, so a try that fails before
// that has done nothing, and may be made again.
func (c *Client) post(ctx context.Context, method string, body []byte) (answer []byte, again bool, err error) {
	endpoint, err := c.Start(ctx)
	if err != nil {
		return nil, false, err
	}
	var asked atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{Got100Continue: func() { asked.Store(true) }})
	post, err := http.NewRequestWithContext(traced, http.MethodPost, endpoint.URL+"/api/"+method, bytes.NewReader(body))
	if err != nil {
		return nil, false, err
	}
	post.Header.Set("Authorization", "Bearer "+endpoint.Token)
	post.Header.Set("Expect", "100-continue")
	response, err := c.http.Do(post)
	if err == nil {
		defer response.Body.Close()
		answer, err = io.ReadAll(response.Body)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, false, ctx.Err()
	case err != nil && !asked.Load():
		return nil, true, errors.New("the service does not answer: run `jev service restart`")
	case err != nil:
		return nil, false, ErrInterrupted
	case response.StatusCode != http.StatusOK:
		refusal := &schemas.APIError{Message: fmt.Sprintf("the service answered %s", response.Status)}
		_ = json.Unmarshal(answer, refusal)
		return nil, response.StatusCode == http.StatusUnauthorized, refusal
	}
	return answer, false, nil
}
