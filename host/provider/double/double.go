// Package double is a strict stand-in for Jev's providers, for tests and benchmarks. It enforces each
// provider's protocol and limits and answers by a function that the test supplies. It says nothing of the real
// model's accuracy.
package double

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"jevbrowser/host/provider"
	"jevbrowser/schemas"
)

// Key is the only key that a double accepts.
const Key = "double-key-0123456789"

// Config sets a double up. The zero value plays TypeSafe, without delay or noise.
type Config struct {
	// Provider is whose protocol is played.
	Provider string
	// Answer is called for each question, concurrently across requests. It defaults to Overlap.
	Answer  AnswerFunc
	Latency Latency
	// Noise is the most by which a probability strays from the belief. The real model's is about 0.04.
	Noise float64
	// Seed fixes the noise and the order of keys in replies.
	Seed uint64
	// MaxInFlight, if set, answers 429 to requests beyond so many at once.
	MaxInFlight int
	// Forget keeps no request bodies, for long runs.
	Forget bool
}

// Latency is how long a reply takes, the double's own work included.
type Latency struct {
	Call              time.Duration
	PerThousandTokens time.Duration
	NewConnection     time.Duration
}

// Realistic follows published measurements of the real service.
var Realistic = Latency{Call: 150 * time.Millisecond, PerThousandTokens: 10 * time.Millisecond, NewConnection: 450 * time.Millisecond}

// Counts is what a double has seen.
type Counts struct {
	// Calls counts every POST, and Answered those that got answers.
	Calls, Answered int
	Questions       int
	Tokens          int
	Connections     int
	PeakInFlight    int
	// Delay is the sum of the answered calls' latencies.
	Delay time.Duration
}

// Server is a running double.
type Server struct {
	config  Config
	dialect dialect
	http    *httptest.Server
	closed  chan struct{}
	close   sync.Once

	mu       sync.Mutex
	counts   Counts
	inFlight int
	faults   []Fault
	standing Fault
	bodies   []string
}

// connection lets the first request on a connection pay for opening it.
type connection struct{}

// New starts a double on a loopback port. Close it when done.
func New(config Config) *Server {
	config.Provider = cmp.Or(config.Provider, provider.TypeSafe)
	if config.Answer == nil {
		config.Answer = Overlap
	}
	spoken, known := dialects[config.Provider]
	if !known {
		panic("double: unknown provider " + config.Provider)
	}
	s := &Server{config: config, dialect: spoken, closed: make(chan struct{})}
	s.http = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	s.http.Config.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		s.count(func(c *Counts) { c.Connections++ })
		return context.WithValue(ctx, connection{}, new(sync.Once))
	}
	s.http.Start()
	return s
}

// Close stops the double and ends the calls that hang.
func (s *Server) Close() {
	s.close.Do(func() { close(s.closed) })
	s.http.Close()
}

// Settings point a client at the double.
func (s *Server) Settings() schemas.ProviderSettings {
	return schemas.ProviderSettings{Name: s.config.Provider, URL: s.http.URL + s.dialect.path, Key: Key, Model: s.dialect.models[0]}
}

// Client is a provider client that asks the double.
func (s *Server) Client() *provider.Client { return provider.New(s.Settings()) }

// Env points a jev process at the double, as NAME=value entries.
func (s *Server) Env() []string {
	settings := s.Settings()
	return []string{"JEV_PROVIDER=" + settings.Name, "JEV_ENDPOINT=" + settings.URL, provider.KeyVariable(settings.Name) + "=" + Key}
}

// Inject makes the next calls fail, one for each fault. None lets a call pass.
func (s *Server) Inject(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, faults...)
}

// Always makes every call fail once the injected faults are used up. None ends that.
func (s *Server) Always(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.standing = fault
}

// Counts gives the counts so far.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// Bodies gives the body of every call so far, in order of arrival.
func (s *Server) Bodies() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies)
}

func (s *Server) count(change func(*Counts)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.counts)
}

// admit counts a call in and gives its number and the fault that it is to meet.
func (s *Server) admit(body string) (int, Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Calls++
	s.inFlight++
	s.counts.PeakInFlight = max(s.counts.PeakInFlight, s.inFlight)
	if !s.config.Forget {
		s.bodies = append(s.bodies, body)
	}
	fault := s.standing
	if len(s.faults) > 0 {
		fault, s.faults = s.faults[0], s.faults[1:]
	} else if s.config.MaxInFlight > 0 && s.inFlight > s.config.MaxInFlight {
		fault = RateLimit
	}
	return s.counts.Calls, fault
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if first, ok := r.Context().Value(connection{}).(*sync.Once); ok {
		first.Do(func() { s.wait(r, s.config.Latency.NewConnection) })
	}
	arrived := time.Now()
	if r.Method != http.MethodPost {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	var body strings.Builder
	if _, err := io.Copy(&body, r.Body); err != nil {
		return
	}
	number, fault := s.admit(body.String())
	defer s.count(func(*Counts) { s.inFlight-- })
	call, refused := s.dialect.read(r, body.String())
	if refused = cmp.Or(refused, refusals[fault]); refused != nil {
		s.dialect.refuse(w, refused)
		return
	}
	if s.disrupt(w, r, fault) {
		return
	}
	reply := s.dialect.wrap(s.answer(call, number, fault), call.tokens, fault)
	delay := s.config.Latency.Call + s.config.Latency.PerThousandTokens*time.Duration(call.tokens)/1000
	if !s.wait(r, delay-time.Since(arrived)) {
		return
	}
	s.count(func(c *Counts) {
		c.Answered++
		c.Questions += len(call.questions)
		c.Tokens += call.tokens
		c.Delay += delay
	})
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, reply)
}

// wait says whether the caller is still there afterwards.
func (s *Server) wait(r *http.Request, delay time.Duration) bool {
	select {
	case <-time.After(delay):
		return true
	case <-r.Context().Done():
	case <-s.closed:
	}
	return false
}
