package survey

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"jevbrowser/host/provider"
	"jevbrowser/host/records"
)

const (
	// maxGroups bounds the groups of one field that are counted apart, and maxListed those in the report.
	maxGroups    = 10000
	maxListed    = provider.MaxOptions
	excerptChars = 240
	otherValues  = "(other values)"
	noValue      = "(none)"
)

// tally sums the answers to one question.
type tally struct {
	// counts has a place for each of labelsOf.
	counts             []int
	uncertain          int
	values, confidence float64
}

// ratio is nil where there is nothing to divide by, since 0 would be a finding.
func ratio(sum float64, n int) *float64 {
	if n == 0 {
		return nil
	}
	return new(records.Round(sum / float64(n)))
}

func (t tally) byLabel(question provider.Question) map[string]int {
	counts := map[string]int{}
	for i, label := range labelsOf(question) {
		counts[label] = t.counts[i]
	}
	return counts
}

func (t tally) summary(question provider.Question, n int) map[string]any {
	summary := map[string]any{"type": question.Type, "answered": n, "uncertain": t.uncertain}
	switch question.Type {
	case provider.Choice:
		counts, shares := t.byLabel(question), map[string]*float64{}
		for label, count := range counts {
			shares[label] = ratio(float64(count), n)
		}
		summary["counts"], summary["share"], summary["mean_confidence"] = counts, shares, ratio(t.confidence, n)
	case provider.Score:
		levels := map[string]any{}
		for i, label := range labelsOf(question) {
			levels[strconv.Itoa(i)] = map[string]any{"label": label, "count": t.counts[i]}
		}
		summary["levels"], summary["mean"] = levels, ratio(t.values, n)
	case provider.Noul:
		summary["yes"], summary["yes_share"], summary["mean_probability"] = t.counts[1], ratio(float64(t.counts[1]), n), ratio(t.values, n)
	}
	return summary
}

// Example is a record that stands for its group.
type Example struct {
	ID         string  `json:"id"`
	Confidence float64 `json:"confidence"`
	Excerpt    string  `json:"excerpt"`
}

// group is the records that share a value.
type group struct {
	value    string
	n        int
	tallies  []tally
	examples []Example
}

func newGroup(spec Spec, value string) *group {
	g := &group{value: value, examples: []Example{}}
	for _, question := range spec.Questions {
		g.tallies = append(g.tallies, tally{counts: make([]int, len(labelsOf(question)))})
	}
	return g
}

func (g *group) add(spec Spec, marks []mark) {
	g.n++
	for q, m := range marks {
		t := &g.tallies[q]
		t.counts[m.label()]++
		t.values, t.confidence = t.values+m.number(), t.confidence+m.confidence()
		if spec.doubts(m) {
			t.uncertain++
		}
	}
}

func (g *group) absorb(other *group) {
	g.n += other.n
	for q, t := range other.tallies {
		g.tallies[q].values += t.values
		for label, count := range t.counts {
			g.tallies[q].counts[label] += count
		}
	}
}

// offer keeps the record if it is among the most confident. The earlier of two equals stays.
func (g *group) offer(record entry, confidence float64, most int) {
	at := len(g.examples)
	for at > 0 && g.examples[at-1].Confidence < confidence {
		at--
	}
	if at < most {
		excerpt, _ := records.Clip(record.text(), excerptChars)
		g.examples = slices.Insert(g.examples, at, Example{record.ID, confidence, strings.Clone(excerpt)})
		g.examples = g.examples[:min(len(g.examples), most)]
	}
}

func (g *group) crosstab(spec Spec, groupedBy string) map[string]any {
	cells := map[string]any{}
	for q, question := range spec.Questions {
		switch t := g.tallies[q]; {
		case question.ID == groupedBy:
		case question.Type == provider.Choice:
			cells[question.ID] = t.byLabel(question)
		case question.Type == provider.Score:
			cells[question.ID+"_mean"] = ratio(t.values, g.n)
		default:
			cells[question.ID+"_yes_share"] = ratio(float64(t.counts[1]), g.n)
		}
	}
	cells["n"] = g.n
	return cells
}

// grouper sorts records by the answer to a choice, or else by a kept field.
type grouper struct {
	spec            Spec
	name            string
	question, field int
	groups          map[string]*group
	other           *group
	// ranked is set by rank.
	ranked []*group
}

func newGrouper(spec Spec, name string) *grouper {
	return &grouper{
		spec: spec, name: name, question: spec.Questions.Index(name), field: slices.Index(spec.Keep, name),
		groups: map[string]*group{}, other: newGroup(spec, otherValues),
	}
}

func (g *grouper) add(record entry, kept []string, marks []mark) {
	var value, key string
	var confidence float64
	if g.question >= 0 {
		value, confidence = g.spec.Questions[g.question].Options[marks[g.question].label()].Key, marks[g.question].confidence()
		key = value
	} else {
		value = cmp.Or(kept[g.field], noValue)
		// Spellings that differ only in case, spacing or Unicode form are one group, under the first one met.
		key = strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(value)), " "))
		confidence = slices.MinFunc(marks, func(a, b mark) int { return cmp.Compare(a.sureness, b.sureness) }).confidence()
	}
	if g.groups[key] == nil && len(g.groups) < maxGroups {
		g.groups[strings.Clone(key)] = newGroup(g.spec, strings.Clone(value))
	}
	into := cmp.Or(g.groups[key], g.other)
	into.add(g.spec, marks)
	into.offer(record, confidence, g.spec.ExamplesPerGroup)
}

// rank lists the groups, largest first, and says whether some had to be counted as one.
func (g *grouper) rank() bool {
	g.ranked = slices.SortedFunc(maps.Values(g.groups), func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.n, a.n), cmp.Compare(a.value, b.value))
	})
	if len(g.ranked) <= maxListed {
		return false
	}
	for _, small := range g.ranked[maxListed:] {
		g.other.absorb(small)
	}
	g.ranked = append(g.ranked[:maxListed], g.other)
	return true
}
