package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"jevbrowser/host/records"
	"jevbrowser/host/records/calibrate"
	"jevbrowser/schemas"
)

// Report is a survey's result. Every figure in it is computed here, none by a model.
type Report struct {
	// OK says that not every record failed, and Complete that every row was read and judged.
	OK       bool   `json:"ok"`
	Complete bool   `json:"complete"`
	Task     string `json:"task"`
	// Records is the sum of Evaluated, ScreenedOut and Failed.
	Records      int      `json:"records"`
	Evaluated    int      `json:"evaluated"`
	ScreenedOut  int      `json:"screened_out"`
	Failed       int      `json:"failed"`
	FailedIDs    []string `json:"failed_ids"`
	Uncertain    int      `json:"uncertain_records"`
	UncertainIDs []string `json:"uncertain_ids"`
	Notes        []string `json:"notes"`

	Questions       map[string]map[string]any            `json:"questions"`
	Crosstabs       map[string]map[string]map[string]any `json:"crosstabs"`
	Representatives map[string]map[string][]Example      `json:"representatives"`
	Calibrated      bool                                 `json:"calibrated"`
	Calibration     map[string]calibrate.Result          `json:"calibration,omitempty"`
	Proposal        *Proposal                            `json:"category_proposal,omitempty"`

	Input     Input `json:"input"`
	Preflight Plan  `json:"preflight"`
	// Requests, Usage and USD are of this run alone.
	Requests  int     `json:"requests"`
	Usage     Usage   `json:"usage"`
	USD       float64 `json:"estimated_input_usd"`
	ElapsedMs int64   `json:"elapsed_ms"`
	// Archive is a JSONL file with every record's answers.
	Archive string `json:"archive"`

	spec     Spec
	overall  *group
	groupers []*grouper
}

// Usage is what a run sent.
type Usage struct {
	InputTokens int `json:"input_tokens"`
}

// The outcomes of a record.
const (
	evaluated   = "evaluated"
	uncertain   = "uncertain"
	screenedOut = "screened_out"
	failed      = "failed"
)

func (s *Survey) report(plan Plan, usage schemas.Usage, export *export) (*Report, error) {
	spec := s.options.Spec
	r := &Report{
		Task: spec.Task, Records: s.spool.count, FailedIDs: []string{}, UncertainIDs: []string{}, Notes: s.Notes(),
		Proposal: s.proposal, Input: s.spool.Input, Preflight: plan,
		Requests: usage.Requests, Usage: Usage{usage.InputTokens}, USD: s.spent(usage),
		spec: spec, overall: newGroup(spec, ""),
	}
	for _, name := range spec.GroupBy {
		r.groupers = append(r.groupers, newGrouper(spec, name))
	}
	samples := make([][]calibrate.Sample, len(spec.Questions))
	for record := range s.spool.all() {
		outcome, marks := s.outcomeOf(record.digest())
		kept := record.kept(spec.Keep)
		r.count(record, kept, outcome, marks)
		s.labels.sample(record.ID, marks, samples)
		export.write(record, kept, outcome, marks)
	}
	r.summarize(s.options.BudgetChars)
	r.calibrate(samples)
	for _, cause := range slices.Sorted(maps.Keys(s.failures))[:min(len(s.failures), 5)] {
		r.Notes = append(r.Notes, fmt.Sprintf("Records that failed because %s. The same command asks about them again: %d.", cause, s.failures[cause]))
	}
	if r.Failed > maxNamed || r.Uncertain > maxNamed {
		r.Notes = append(r.Notes, fmt.Sprintf("The lists of ids stop at %d. The archive has every record.", maxNamed))
	}
	r.OK = r.Failed < r.Records-r.ScreenedOut || r.Failed == 0
	r.Complete = r.Failed == 0 && !r.Input.Truncated && r.Input.ParseErrors == 0
	var err error
	r.Archive, err = export.finish()
	r.ElapsedMs = time.Since(s.started).Milliseconds()
	return r, cmp.Or(s.spool.err, err)
}

func (s *Survey) outcomeOf(record digest) (string, []mark) {
	switch marks := s.answers.get(record); {
	case s.screenedOut(record):
		return screenedOut, nil
	case s.unscreened(record) || marks == nil:
		return failed, nil
	case slices.ContainsFunc(marks, s.options.Spec.doubts):
		return uncertain, marks
	default:
		return evaluated, marks
	}
}

func (s Spec) doubts(m mark) bool { return m.confidence() < s.ConfidenceFloor }

func (r *Report) count(record entry, kept []string, outcome string, marks []mark) {
	switch outcome {
	case screenedOut:
		r.ScreenedOut++
		return
	case failed:
		if r.Failed++; r.Failed <= maxNamed {
			r.FailedIDs = append(r.FailedIDs, record.ID)
		}
		return
	case uncertain:
		if r.Uncertain++; r.Uncertain <= maxNamed {
			r.UncertainIDs = append(r.UncertainIDs, record.ID)
		}
	}
	r.Evaluated++
	r.overall.add(r.spec, marks)
	for _, grouper := range r.groupers {
		grouper.add(record, kept, marks)
	}
}

func (r *Report) summarize(budgetChars int) {
	r.Questions = map[string]map[string]any{}
	for q, question := range r.spec.Questions {
		r.Questions[question.ID] = r.overall.tallies[q].summary(question, r.Evaluated)
	}
	r.Crosstabs, r.Representatives = map[string]map[string]map[string]any{}, map[string]map[string][]Example{}
	examples := 0
	for _, grouper := range r.groupers {
		if grouper.rank() {
			r.Notes = append(r.Notes, fmt.Sprintf("%q has too many values to list: the rarer ones are counted as %s.", grouper.name, otherValues))
		}
		for _, group := range grouper.ranked {
			examples += len(group.examples)
		}
	}
	for _, grouper := range r.groupers {
		r.Crosstabs[grouper.name], r.Representatives[grouper.name] = map[string]map[string]any{}, map[string][]Example{}
		for _, group := range grouper.ranked {
			// Each excerpt gets an equal share, so that the last groups have some text too.
			for i := range group.examples {
				group.examples[i].Excerpt, _ = records.Clip(group.examples[i].Excerpt, budgetChars/examples)
			}
			r.Crosstabs[grouper.name][group.value] = group.crosstab(r.spec, grouper.name)
			r.Representatives[grouper.name][group.value] = group.examples
		}
	}
}

func (r *Report) calibrate(samples [][]calibrate.Sample) {
	r.Calibration = map[string]calibrate.Result{}
	for q, question := range r.spec.Questions {
		if len(samples[q]) > 0 {
			r.Calibrated, r.Calibration[question.ID] = true, calibrate.Of(samples[q], calibrate.DefaultTarget)
		}
	}
}
