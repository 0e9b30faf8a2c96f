package records

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"jevbrowser/host/provider"
	"jevbrowser/schemas"
)

const (
	// MaxInFlight is the most requests under way at once.
	MaxInFlight = 30
	// tries bounds the sendings of one batch, not counting those that met a rate limit.
	tries = 3
	// maxOutages is how many batches in a row may find the provider down before the run ends.
	maxOutages = 10
	// grace lets the requests under way finish after an interruption: they are paid for either way.
	grace = 5 * time.Second
)

// Result holds the answers about one record, in the order of the job's questions, or why there are none.
type Result struct {
	Key     string
	Answers []provider.Answer
	Err     error
}

// Engine sends jobs to one provider. It is safe for concurrent use, and its jobs share one pace.
type Engine struct {
	asker    provider.Asker
	inFlight int
	pace     *pace

	mu       sync.Mutex
	usage    schemas.Usage
	answered bool
	outages  int
}

// New makes an engine with at most so many requests in flight, or MaxInFlight for 0.
func New(settings schemas.ProviderSettings, inFlight int) *Engine {
	inFlight = min(cmp.Or(inFlight, MaxInFlight), MaxInFlight)
	return &Engine{asker: provider.New(settings).Once(), inFlight: inFlight, pace: newPace(inFlight)}
}

// WithModel applies a spec file's model. Those files name TypeSafe's ids, which the gateways do not know.
func WithModel(settings schemas.ProviderSettings, model string) schemas.ProviderSettings {
	if model != "" && (settings.Name == provider.TypeSafe || settings.Name == provider.Custom) {
		settings.Model = model
	}
	return settings
}

// Usage is what the engine's jobs have cost so far.
func (e *Engine) Usage() schemas.Usage {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.usage
}

// Ask judges the records, reading them only as fast as they are sent. It calls done with each request's results,
// in no fixed order and never concurrently. An error means that the run ended early, for a cause that no other
// record would escape, such as a bad key.
func (e *Engine) Ask(ctx context.Context, job Job, records iter.Seq[Record], done func([]Result) error) error {
	if err := job.Questions.Check(); err != nil {
		return err
	}
	var oneAtATime sync.Mutex
	deliver := func(results []Result) error {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return done(results)
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(e.inFlight)
	for batch := range job.batches(records) {
		if running.Err() != nil {
			break
		}
		group.Go(func() error { return e.judge(running, job, batch, deliver) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// AskAll judges a list that is in memory, and gives the results in its order.
func (e *Engine) AskAll(ctx context.Context, job Job, contents [][]byte) ([]Result, error) {
	all := make([]Result, len(contents))
	numbered := func(yield func(Record) bool) {
		for i, content := range contents {
			if !yield(Record{Key: strconv.Itoa(i), Content: content}) {
				return
			}
		}
	}
	return all, e.Ask(ctx, job, numbered, func(results []Result) error {
		for _, result := range results {
			i, _ := strconv.Atoi(result.Key)
			all[i] = result
		}
		return nil
	})
}

// judge delivers a result for each record of the batch. Where one record may be at fault, it halves the batch
// until that one stands alone.
func (e *Engine) judge(ctx context.Context, job Job, batch []Record, deliver func([]Result) error) error {
	answers, err := e.answer(ctx, job, batch)
	switch kind := provider.KindOf(err); {
	case err != nil && e.hopeless(kind):
		return err
	case len(batch) > 1 && (kind == provider.TooLarge || kind == provider.Blocked || kind == provider.BadRequest):
		half := len(batch) / 2
		if err := e.judge(ctx, job, batch[:half], deliver); err != nil {
			return err
		}
		return e.judge(ctx, job, batch[half:], deliver)
	}
	results, each := make([]Result, len(batch)), len(job.Questions)
	for r, record := range batch {
		if results[r] = (Result{Key: record.Key, Err: err}); err == nil {
			results[r].Answers = answers[r*each : (r+1)*each]
		}
	}
	return deliver(results)
}

// answer gives each record's answers in turn. A long record, which each question repeats, may take several requests.
func (e *Engine) answer(ctx context.Context, job Job, batch []Record) ([]provider.Answer, error) {
	request := job.request(batch)
	response, err := e.Send(ctx, request)
	if provider.KindOf(err) == provider.TooLarge && len(batch) == 1 && len(job.Questions) > 1 {
		first, second, half := job, job, len(job.Questions)/2
		first.Questions, second.Questions = job.Questions[:half], job.Questions[half:]
		answers, err := e.answer(ctx, first, batch)
		if err != nil {
			return nil, err
		}
		rest, err := e.answer(ctx, second, batch)
		return append(answers, rest...), err
	}
	answers := make([]provider.Answer, len(request.Questions))
	for i, question := range request.Questions {
		answers[i] = response.Answers[question.ID]
	}
	return answers, err
}

// hopeless says whether a failure would meet every other record too.
func (e *Engine) hopeless(kind provider.Kind) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch kind {
	case provider.TooLarge, provider.Blocked:
		return false
	case provider.BadRequest:
		return !e.answered
	case provider.Unavailable, provider.Timeout, provider.BadReply:
		e.outages++
		return e.outages >= maxOutages
	}
	return true
}

// Send asks one request at the engine's pace, and tries again where that may help.
func (e *Engine) Send(ctx context.Context, request provider.Request) (provider.Response, error) {
	waits := provider.NewBackOff()
	for try := 1; ; {
		round, ok := e.pace.enter(ctx)
		if !ok {
			return provider.Response{}, ctx.Err()
		}
		response, err := e.sendOnce(ctx, request)
		failure, _ := errors.AsType[*provider.Error](err)
		switch patient := e.pace.leave(round, failure); {
		case failure == nil || !patient || !failure.Kind.Passing():
			return response, err
		case failure.Kind == provider.RateLimit:
			continue
		case try == tries || failure.RetryAfter > maxStandby:
			return response, err
		}
		try++
		select {
		case <-time.After(cmp.Or(failure.RetryAfter, waits.NextBackOff())):
		case <-ctx.Done():
		}
	}
}

func (e *Engine) sendOnce(ctx context.Context, request provider.Request) (provider.Response, error) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	response, err := e.asker.Ask(lasting, request)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.usage.Add(response.Usage)
	if err == nil {
		e.answered, e.outages = true, 0
	}
	return response, err
}
