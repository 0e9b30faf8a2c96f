package provider

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"jevbrowser/schemas"
)

// Client asks one provider. It is safe for concurrent use.
type Client struct {
	endpoint Endpoint
	model    string
	// wrapped says that the state and questions go inside "input", as Cloudflare wants.
	wrapped bool
}

// New makes a client. That is cheap, since all clients share their connections.
func New(settings schemas.ProviderSettings) *Client {
	r, _ := routeNamed(settings.Name)
	return &Client{
		endpoint: Endpoint{
			URL: settings.URL, Key: settings.Key,
			Title: r.title, KeyVariable: r.keyVariable, ModelVariable: "JEV_MODEL",
			Timeout: cmp.Or(time.Duration(settings.TimeoutMs)*time.Millisecond, defaultTimeout),
		},
		model:   settings.Model,
		wrapped: settings.Name == Cloudflare,
	}
}

// Once gives a client that never retries, for a caller that paces many requests itself.
func (c *Client) Once() *Client {
	once := *c
	once.endpoint.once = true
	return &once
}

// Warm opens the connection, so that the first question does not wait for it. It sends no key and costs
// nothing. It blocks until the provider answers; a failure is left for Ask to report.
func (c *Client) Warm(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, c.endpoint.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, c.endpoint.URL, nil)
	if err != nil {
		return
	}
	if reply, err := web.Do(request); err == nil {
		reply.Body.Close()
	}
}

// Ask sends the request, with retries, within the settings' timeout. An error is an *Error, the context's, or
// ErrNotConfigured.
func (c *Client) Ask(ctx context.Context, request Request) (Response, error) {
	if c.endpoint.URL == "" {
		return Response{}, ErrNotConfigured
	}
	body, err := request.encode(c.model, c.wrapped)
	if err != nil {
		return Response{}, &Error{Kind: BadRequest, Message: fmt.Sprintf("cannot ask Jev: %v", err)}
	}
	var response Response
	err = c.endpoint.Post(ctx, body, func(reply []byte) *Error {
		result, err := unwrap(reply)
		if err != nil {
			return c.endpoint.Fail(kindOfUnwrapped(reply), err.Error())
		}
		// A reply is paid for even if its answers are of no use.
		response.Usage.Add(usageOf(result, len(body)))
		response.Model = result.model
		if response.Answers, err = readAnswers(result.answers, request.Questions); err != nil {
			return c.endpoint.Fail(BadReply, err.Error())
		}
		return nil
	})
	return response, err
}
