package double

import (
	"io"
	"net/http"
	"time"
)

// Fault is a way for a call to go wrong. A wrong pick or a false "done" is an AnswerFunc's job.
type Fault string

// The faults. The passing ones ask for a wait of a few milliseconds, so that tests of retries are quick.
const (
	None      Fault = ""
	BadKey    Fault = "bad key"
	NoCredit  Fault = "no credit"
	RateLimit Fault = "rate limit"
	// LongRateLimit asks for a wait of a minute.
	LongRateLimit Fault = "long rate limit"
	Overloaded    Fault = "overloaded"
	TooManyTokens Fault = "too many tokens"
	BodyTooLarge  Fault = "body too large"
	// Firewall is a 403 in HTML.
	Firewall Fault = "firewall"
	// Redirect points to another path of the double.
	Redirect Fault = "redirect"
	// Hang never answers.
	Hang Fault = "hang"
	// CutBody drops the connection in the middle of the reply.
	CutBody Fault = "cut body"
	NotJSON Fault = "not JSON"
	// MissingAnswer leaves the last question out.
	MissingAnswer   Fault = "missing answer"
	UnofferedChoice Fault = "unoffered choice"
	// NoProbabilities leaves out what OpenRouter's schema makes optional.
	NoProbabilities Fault = "no probabilities"
	// Unfinished is a Cloudflare run that has not completed.
	Unfinished Fault = "unfinished"
)

// refusal is an error reply, before a provider gives it its shape.
type refusal struct {
	status             int
	errorType, message string
	// waitHeader and wait ask the client to come back later.
	waitHeader, wait string
}

var refusals = map[Fault]*refusal{
	BadKey:        {status: 401, errorType: "authentication_error", message: "Invalid API key " + Key},
	NoCredit:      {status: 402, errorType: "billing_error", message: "Insufficient credits"},
	RateLimit:     {status: 429, errorType: "rate_limit_exceeded", message: "Too many requests", waitHeader: "Retry-After-Ms", wait: "5"},
	LongRateLimit: {status: 429, errorType: "rate_limit_exceeded", message: "Too many requests", waitHeader: "Retry-After", wait: "60"},
	Overloaded:    {status: 529, errorType: "overloaded_error", message: "Overloaded", waitHeader: "Retry-After-Ms", wait: "5"},
	TooManyTokens: {status: 400, errorType: "max_tokens_exceeded"},
	BodyTooLarge:  {status: 413, message: "Request body too large"},
}

// disrupt plays the faults that are no provider's own reply, and says whether this was one.
func (s *Server) disrupt(w http.ResponseWriter, r *http.Request, fault Fault) bool {
	switch fault {
	case Firewall:
		w.WriteHeader(http.StatusForbidden)
		_, _ = io.WriteString(w, "<html><body>Sorry, you have been blocked</body></html>")
	case Redirect:
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	case Hang:
		s.wait(r, time.Hour)
	case CutBody:
		w.Header().Set("Content-Length", "1000")
		_, _ = io.WriteString(w, `{"model":"jev-1.14.0","answers":{`)
	case NotJSON:
		_, _ = io.WriteString(w, "<html><body>Welcome</body></html>")
	default:
		return false
	}
	return true
}
