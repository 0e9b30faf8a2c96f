package provider

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

// Kind says why a request failed.
type Kind string

// The kinds of failure.
const (
	BadKey    Kind = "bad_key"
	NoCredit  Kind = "no_credit"
	RateLimit Kind = "rate_limit"
	// TooLarge calls for a smaller request.
	TooLarge Kind = "too_large"
	// Blocked is a firewall's refusal of the request's text, which says nothing about the key.
	Blocked Kind = "blocked"
	// BadRequest covers an unknown model, a wrong address and malformed questions.
	BadRequest  Kind = "bad_request"
	Unavailable Kind = "unavailable"
	Timeout     Kind = "timeout"
	BadReply    Kind = "bad_reply"
)

// Error is a failed request. Its message names the cause and the fix, and never holds the key.
type Error struct {
	Kind    Kind
	Message string
	// Status is the HTTP status, or 0 when no reply came.
	Status int
	// RetryAfter is the wait that the provider asked for, or 0.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// KindOf gives the kind of a provider's error, or "" for any other error.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}

// Passing says whether the same request may succeed later.
func (k Kind) Passing() bool {
	return k == RateLimit || k == Unavailable || k == Timeout || k == BadReply
}

func kindOfReply(status int, body []byte) Kind {
	switch {
	// Gateways wrap the upstream error in shapes and statuses of their own.
	case status == http.StatusRequestEntityTooLarge || bytes.Contains(body, []byte("max_tokens_exceeded")):
		return TooLarge
	case status == http.StatusForbidden && !gjson.ValidBytes(body):
		return Blocked
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return BadKey
	case status == http.StatusPaymentRequired:
		return NoCredit
	case status == http.StatusTooManyRequests:
		return RateLimit
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return Unavailable
	}
	return BadRequest
}

// Fail words a failure. The detail comes from outside, so it loses the key, control characters and its excess.
func (e Endpoint) Fail(kind Kind, detail string) *Error {
	if e.Key != "" {
		detail = strings.ReplaceAll(detail, e.Key, "[key]")
	}
	detail = strings.Join(strings.FieldsFunc(detail, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	cause, fix := e.explain(kind)
	return &Error{Kind: kind, Message: fmt.Sprintf("%s %s (%.300s): %s", e.Title, cause, detail, fix)}
}

func (e Endpoint) explain(kind Kind) (cause, fix string) {
	switch kind {
	case BadKey:
		return "refused the key", "check " + e.KeyVariable + " and that its account may use the model"
	case NoCredit:
		return "reports no credit", "add credit to the account of " + e.KeyVariable
	case RateLimit:
		return "is applying its rate limit", "wait a little and try again"
	case TooLarge:
		return "cannot take a request this large", "send less text at once"
	case Blocked:
		return "blocked the request at its firewall", "text that looks like a shell command can cause this; leave it out or use another provider"
	case BadRequest:
		return "rejected the request", "check the address and the model (" + e.ModelVariable + ")"
	case Timeout:
		return "did not answer in time", "try again, or raise JEV_TIMEOUT_MS"
	case BadReply:
		return "sent an unusable reply", "try again, and check the address if this goes on"
	}
	return "is unavailable", "check the network and try again"
}

func (e Endpoint) refusal(reply *http.Response, body []byte) *Error {
	detail := "HTTP " + strconv.Itoa(reply.StatusCode)
	if reply.Header.Get("Location") != "" {
		detail += ", a redirect, which is not followed"
	} else if message := messageIn(body); message != "" {
		detail += ", " + message
	}
	failure := e.Fail(kindOfReply(reply.StatusCode, body), detail)
	failure.Status, failure.RetryAfter = reply.StatusCode, retryAfter(reply.Header)
	return failure
}

// messageIn finds the message in any provider's error body.
func messageIn(body []byte) string {
	paths := []string{"detail.message", "detail.0.msg", "detail.error_type", "detail", "error.message", "error", "errors.0.message", "message"}
	var message string
	for _, found := range gjson.GetManyBytes(body, paths...) {
		message = cmp.Or(message, found.Str)
	}
	return message
}

func retryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(wait, 0)
	}
	if wait, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return max(wait, 0)
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
