package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"jevbrowser/host/provider"
	"jevbrowser/host/records/rows"
)

// view is a report in words and rows, which Markdown and HTML both show.
type view struct {
	Task      string
	Complete  bool
	Figures   []figure
	Notes     []string
	Questions []questionView
	Groupings []groupingView
	IDs       []figure
	Archive   string
}

type figure struct{ Name, Value string }

// bar is one answer's part of a whole.
type bar struct {
	Label, Count string
	Percent      float64
	// Colour is the answer's place among the question's answers.
	Colour int
}

type questionView struct {
	Name, Instructions, Summary, Calibration string
	Bars                                     []bar
}

type groupingView struct {
	Name    string
	Columns []columnView
	Groups  []groupView
}

// columnView is a question in a crosstab. A choice has a legend.
type columnView struct {
	Name   string
	Legend []bar
}

type groupView struct {
	Value, Count string
	Cells        []cellView
	Examples     []Example
}

type cellView struct {
	Text string
	Bars []bar
}

func counted(n int) string { return humanize.Comma(int64(n)) }

func percent(part float64, whole int) float64 { return 100 * part / float64(max(whole, 1)) }

func (t tally) bars(question provider.Question, n int) []bar {
	bars := make([]bar, len(t.counts))
	for i, label := range labelsOf(question) {
		bars[i] = bar{label, counted(t.counts[i]), percent(float64(t.counts[i]), n), i}
	}
	return bars
}

func largestFirst(bars []bar) []bar {
	return slices.SortedStableFunc(slices.Values(bars), func(a, b bar) int { return cmp.Compare(b.Percent, a.Percent) })
}

func (r *Report) view() view {
	v := view{Task: r.Task, Complete: r.Complete, Notes: r.Notes, Archive: r.Archive, Figures: []figure{
		{"Records", counted(r.Records)}, {"Evaluated", counted(r.Evaluated)}, {"Screened out", counted(r.ScreenedOut)},
		{"Uncertain", counted(r.Uncertain)}, {"Failed", counted(r.Failed)}, {"Requests", counted(r.Requests)},
		{"Cost of this run", fmt.Sprintf("$%.4f", r.USD)},
	}}
	for q := range r.spec.Questions {
		v.Questions = append(v.Questions, r.questionView(q))
	}
	for _, grouper := range r.groupers {
		v.Groupings = append(v.Groupings, r.groupingView(grouper))
	}
	for _, ids := range []figure{{"Uncertain", strings.Join(r.UncertainIDs, ", ")}, {"Failed", strings.Join(r.FailedIDs, ", ")}} {
		if ids.Value != "" {
			v.IDs = append(v.IDs, ids)
		}
	}
	return v
}

func (r *Report) questionView(q int) questionView {
	question, t := r.spec.Questions[q], r.overall.tallies[q]
	instructions, plain := question.Instructions.(string)
	if !plain {
		instructions = string(rows.Encode(question.Instructions))
	}
	v := questionView{
		Name: question.ID, Instructions: instructions, Bars: t.bars(question, r.Evaluated),
		Summary: fmt.Sprintf("%s of %s answers have a confidence below %g.", counted(t.uncertain), counted(r.Evaluated), r.spec.ConfidenceFloor),
	}
	switch {
	case question.Type == provider.Choice:
		v.Bars = largestFirst(v.Bars)
	case question.Type == provider.Noul:
		slices.Reverse(v.Bars)
	case r.Evaluated > 0:
		v.Summary = fmt.Sprintf("The mean is %.2f (levels 0 to %d). %s", t.values/float64(r.Evaluated), len(t.counts)-1, v.Summary)
	}
	v.Calibration = "Not checked against labels."
	if result, ok := r.Calibration[question.ID]; ok {
		var bands []string
		for _, name := range slices.Sorted(maps.Keys(result.ByConfidence)) {
			band := result.ByConfidence[name]
			bands = append(bands, fmt.Sprintf("%s: %.1f%% of %d", name, 100*band.Accuracy, band.N))
		}
		v.Calibration = fmt.Sprintf("%.1f%% of %d labelled answers are right (by confidence, %s). %s", 100*result.Accuracy, result.N, strings.Join(bands, "; "), result.Advice)
	}
	return v
}

func (r *Report) groupingView(grouper *grouper) groupingView {
	v := groupingView{Name: grouper.name}
	for _, group := range grouper.ranked {
		v.Groups = append(v.Groups, groupView{Value: group.value, Count: counted(group.n), Examples: group.examples})
	}
	for q, question := range r.spec.Questions {
		if q == grouper.question {
			continue
		}
		column := columnView{Name: question.ID + map[provider.Type]string{provider.Score: " (mean)", provider.Noul: " (yes)"}[question.Type]}
		if question.Type == provider.Choice {
			column.Legend = r.overall.tallies[q].bars(question, r.Evaluated)
		}
		v.Columns = append(v.Columns, column)
		for g, group := range grouper.ranked {
			v.Groups[g].Cells = append(v.Groups[g].Cells, group.tallies[q].cell(question, group.n))
		}
	}
	return v
}

func (t tally) cell(question provider.Question, n int) cellView {
	switch bars := t.bars(question, n); question.Type {
	case provider.Score:
		return cellView{fmt.Sprintf("%.2f", t.values/float64(n)), []bar{{Label: "mean", Percent: percent(t.values, n*(len(bars)-1))}}}
	case provider.Noul:
		return cellView{fmt.Sprintf("%.1f%%", bars[1].Percent), []bar{{Label: "yes", Percent: bars[1].Percent}}}
	default:
		bars = slices.DeleteFunc(bars, func(b bar) bool { return b.Percent == 0 })
		var parts []string
		for _, b := range largestFirst(bars) {
			parts = append(parts, fmt.Sprintf("%s %.1f%%", b.Label, b.Percent))
		}
		return cellView{strings.Join(parts, ", "), bars}
	}
}
