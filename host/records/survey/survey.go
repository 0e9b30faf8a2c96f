// Package survey asks the same questions about many records and computes a report from the answers. Records
// stay on disk; only their answers are held in memory.
package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"time"

	"jevbrowser/host/provider"
	"jevbrowser/host/records"
	"jevbrowser/schemas"
)

// Options are what a survey needs beyond its spec.
type Options struct {
	Spec     Spec
	SpecPath string
	// Inputs are files, folders or "-" for Stdin.
	Inputs []string
	Stdin  io.Reader
	// Folder keeps answers and archives between runs.
	Folder   string
	Provider schemas.ProviderSettings
	Workers  int

	MaxRecords, MaxChars int
	// MaxUSD and MaxRequests are the budget. 0 lifts one.
	MaxUSD      float64
	MaxRequests int
	// BudgetChars bounds the examples' excerpts together.
	BudgetChars int
	// Labels is a file of right answers, and Export a CSV file to write each record's answers to.
	Labels, Export string
	// Propose names a choice whose options the text model is to write.
	Propose   string
	TextModel schemas.TextModelSettings
	// Fresh asks again what earlier runs have answered.
	Fresh bool
	// Progress, if set, is told of each stage's records done so far.
	Progress func(stage string, done, total int)
}

// Plan is what a run would send. With a screen it is an upper bound, since it assumes that every record passes.
type Plan struct {
	Requests int     `json:"requests"`
	Tokens   int     `json:"input_tokens_estimate"`
	USD      float64 `json:"input_usd_estimate"`
	// Reused counts the records that earlier runs have answered.
	Reused int `json:"reused"`
}

// Survey is a survey whose input has been read. Close it when done.
type Survey struct {
	options Options
	started time.Time
	spool   *spool
	labels  labels
	// strangers are the labelled ids that no record has.
	strangers []string
	proposal  *Proposal
	// screen is nil without a screening question.
	screen, answers *journal
	failures        map[string]int
}

// Open checks the spec and reads the input. It sends nothing.
func Open(ctx context.Context, options Options) (*Survey, error) {
	s := &Survey{options: options, started: time.Now(), failures: map[string]int{}}
	if options.Propose != "" {
		if err := s.setCategories(placeholderCategories()); err != nil {
			return nil, err
		}
	}
	if err := s.options.Spec.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", options.SpecPath, err)
	}
	var err error
	if s.spool, err = readInput(ctx, s.options); err != nil {
		return nil, err
	}
	if options.Propose == "" {
		if err := s.readLabels(); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Close removes the survey's temporary file.
func (s *Survey) Close() { s.spool.close() }

// Records counts the records that were read.
func (s *Survey) Records() int { return s.spool.count }

// Input says what was read.
func (s *Survey) Input() Input { return s.spool.Input }

// Notes say what of the input was left out or changed.
func (s *Survey) Notes() []string {
	notes := s.spool.notes(s.options)
	if len(s.strangers) > 0 {
		notes = append(notes, fmt.Sprintf("Labels left out, since no record has their id (such as %.40q): %d.", s.strangers[0], len(s.strangers)))
	}
	return notes
}

// Plan finds what earlier runs have answered, and estimates the rest.
func (s *Survey) Plan() (plan Plan, err error) {
	spec := s.options.Spec
	if s.answers, err = s.openJournal(spec.asking()); err != nil {
		return plan, err
	}
	var screening records.Estimate
	if spec.Screen != nil {
		if s.screen, err = s.openJournal(spec.screening()); err != nil {
			return plan, err
		}
		screening = s.screen.job.Plan(s.pending(s.unscreened))
	}
	asking := s.answers.job.Plan(s.pending(func(record digest) bool {
		if s.screenedOut(record) || !s.unscreened(record) && s.answers.get(record) != nil {
			plan.Reused++
		}
		return !s.screenedOut(record) && s.answers.get(record) == nil
	}))
	plan.Requests, plan.Tokens = screening.Requests+asking.Requests, screening.Tokens+asking.Tokens
	plan.USD = spec.cost(plan.Tokens)
	return plan, s.spool.err
}

// OverBudget says why a plan may not be run, or "".
func (s *Survey) OverBudget(plan Plan) string {
	switch o := s.options; {
	case o.MaxUSD > 0 && plan.USD > o.MaxUSD:
		return fmt.Sprintf("the survey would cost about $%f, which is over --max-usd %g: raise it or lower --max-records", plan.USD, o.MaxUSD)
	case o.MaxRequests > 0 && plan.Requests > o.MaxRequests:
		return fmt.Sprintf("the survey would take %d requests, which is over --max-requests %d: raise it or lower --max-records", plan.Requests, o.MaxRequests)
	}
	return ""
}

func (s *Survey) unscreened(record digest) bool {
	return s.screen != nil && s.screen.get(record) == nil
}

func (s *Survey) screenedOut(record digest) bool {
	return s.screen != nil && !s.unscreened(record) && s.screen.get(record)[0].number() < s.options.Spec.threshold()
}

func (s *Survey) unanswered(record digest) bool {
	return !s.unscreened(record) && !s.screenedOut(record) && s.answers.get(record) == nil
}

// pending passes over the records that are wanted, and over equal ones once.
func (s *Survey) pending(wanted func(digest) bool) iter.Seq[records.Record] {
	return func(yield func(records.Record) bool) {
		taken := map[digest]struct{}{}
		for record := range s.spool.all() {
			if _, again := taken[record.digest()]; !wanted(record.digest()) || again {
				continue
			}
			taken[record.digest()] = struct{}{}
			if !yield(records.Record{Key: string(record.Digest), Content: record.Content}) {
				return
			}
		}
	}
}

// Run asks what the plan holds, and computes the report. What was answered before an error is kept for the next run.
func (s *Survey) Run(ctx context.Context, plan Plan) (*Report, error) {
	if !s.options.Provider.Configured() {
		return nil, provider.ErrNotConfigured
	}
	// Whatever else can fail does so before anything is paid for.
	if err := prepareFolder(s.options.Folder); err != nil {
		return nil, err
	}
	export, err := s.openExport()
	if err != nil {
		return nil, err
	}
	defer export.discard()
	engine := records.New(s.options.Provider, s.options.Workers)
	if s.screen != nil {
		err = s.ask(ctx, engine, "Screening", s.screen, s.unscreened)
	}
	if err == nil {
		err = s.ask(ctx, engine, "Asking", s.answers, s.unanswered)
	}
	if err != nil {
		if engine.Usage().Requests > 0 {
			err = fmt.Errorf("%w\nThe answers so far are kept: the same command goes on from there", err)
		}
		return nil, err
	}
	return s.report(plan, engine.Usage(), export)
}

func (s *Survey) ask(ctx context.Context, engine *records.Engine, stage string, journal *journal, wanted func(digest) bool) error {
	flags := os.O_CREATE | os.O_WRONLY | os.O_APPEND
	if s.options.Fresh {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(journal.path, flags, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	done, total := 0, 0
	if s.options.Progress != nil {
		for range s.pending(wanted) {
			total++
		}
	}
	err = engine.Ask(ctx, journal.job, s.pending(wanted), func(results []records.Result) error {
		for _, result := range results {
			if result.Err != nil {
				s.failures[result.Err.Error()]++
			}
		}
		if done += len(results); s.options.Progress != nil {
			s.options.Progress(stage, done, total)
		}
		return cmp.Or(journal.add(file, results), s.checkSpending(engine.Usage()))
	})
	return cmp.Or(err, s.spool.err)
}

// checkSpending holds the budget when the provider charges more than was estimated.
func (s *Survey) checkSpending(usage schemas.Usage) error {
	if s.options.MaxUSD > 0 && s.spent(usage) > s.options.MaxUSD {
		return errors.New("the survey costs more than estimated and has reached --max-usd")
	}
	return nil
}

func (s *Survey) spent(usage schemas.Usage) float64 {
	if s.options.Spec.Price != nil {
		return s.options.Spec.cost(usage.InputTokens)
	}
	return dollars(usage.Cost)
}

func dollars(amount float64) float64 { return math.Ceil(amount*1e6) / 1e6 }
