package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jevbrowser/host/provider"
	"jevbrowser/host/records"
	"jevbrowser/schemas"
)

// The decisions about a record.
const (
	match   = "MATCH"
	review  = "REVIEW"
	exclude = "EXCLUDE"
)

// The statuses of a record.
const (
	answered     = "OK"
	unavailable  = "UNAVAILABLE"
	needsContext = "NEEDS_CONTEXT"
	notEvaluated = "NOT_EVALUATED"
)

// verdict is a record with what Jev said of it.
type verdict struct {
	schemas.Record
	status  string
	answers []provider.Answer
}

// doubt sends the record to review, which is where anything but a clear answer leads.
func (v *verdict) doubt(status, reason string) {
	v.status, v.Decision, v.ReviewReasons = status, review, append(v.ReviewReasons, reason)
}

func valueOf(question provider.Question, answer provider.Answer) any {
	if question.Type == provider.Choice {
		return answer.Choice
	}
	return answer.Noul + answer.Score
}

func (a *Analysis) value(name string, answers []provider.Answer) any {
	at := a.Questions.Index(name)
	return valueOf(a.Questions[at], answers[at])
}

func (r *rule) holds(value any) bool {
	number, _ := value.(float64)
	return (r.In == nil || slices.Contains(r.In, value)) && (r.Min == nil || number >= *r.Min) && (r.Max == nil || number <= *r.Max)
}

// thresholdsFor gives the spec's thresholds, and without any the gates of a browser step.
func (a *Analysis) thresholdsFor(question provider.Question) thresholds {
	switch u := a.Uncertainty; {
	case u != nil:
		own := u.Questions[question.ID]
		return thresholds{cmp.Or(own.Confidence, u.Confidence), cmp.Or(own.TopProbability, u.TopProbability), cmp.Or(own.Margin, u.Margin)}
	case question.Type == provider.Score:
		return thresholds{} // A score between two levels is an answer, not a doubt.
	}
	return thresholds{TopProbability: new(0.55), Margin: new(0.10)}
}

// unsure says why an answer is not to be relied on, or "".
func (a *Analysis) unsure(question provider.Question, answer provider.Answer) string {
	if slices.Contains([]string{review, "UNKNOWN", "UNSURE", "UNCERTAIN"}, strings.ToUpper(answer.Choice)) {
		return question.ID + " is " + answer.Choice
	}
	spread := []float64{0, 0}
	for _, probability := range answer.Probabilities {
		spread = append(spread, probability)
	}
	if question.Type == provider.Noul {
		spread = []float64{answer.Noul, 1 - answer.Noul}
	}
	slices.Sort(spread)
	top, second, least := spread[len(spread)-1], spread[len(spread)-2], a.thresholdsFor(question)
	for _, measure := range []struct {
		name   string
		actual float64
		least  *float64
	}{
		{"confidence", records.Confidence(question, answer), least.Confidence},
		{"top probability", top, least.TopProbability},
		{"margin", top - second, least.Margin},
	} {
		if actual := records.Round(measure.actual); measure.least != nil && actual < *measure.least {
			return fmt.Sprintf("%s has a %s of %g, below %g", question.ID, measure.name, actual, *measure.least)
		}
	}
	return ""
}

func (a *Analysis) decide(v *verdict) {
	v.status = answered
	var doubts []string
	for q, question := range a.Questions {
		if why := a.unsure(question, v.answers[q]); why != "" {
			doubts = append(doubts, why)
		} else if a.Requirements != nil && (v.answers[q].Choice == supported) != *a.Requirements[q].Expected {
			v.Decision = exclude // One requirement that is clearly not met settles it.
			return
		}
	}
	if a.Review != nil && a.Review.holds(a.value(a.Review.Question, v.answers)) {
		doubts = append(doubts, "the spec's review rule holds")
	}
	switch {
	case doubts != nil:
		v.Decision, v.ReviewReasons = review, doubts
	case a.Filter == nil || a.Filter.holds(a.value(a.Filter.Question, v.answers)):
		v.Decision = match
	default:
		v.Decision = exclude
	}
}

// sort orders verdicts by the spec's rule, with the unanswered last. Equal ones keep the page's order.
func (a *Analysis) sort(verdicts []verdict) {
	if a.Order == nil {
		return
	}
	slices.SortStableFunc(verdicts, func(x, y verdict) int {
		if x.answers == nil || y.answers == nil {
			return cmp.Compare(len(y.answers), len(x.answers))
		}
		first, second := a.value(a.Order.Question, x.answers), a.value(a.Order.Question, y.answers)
		if key, isChoice := first.(string); isChoice && a.Order.Values == nil {
			return cmp.Compare(key, second.(string))
		}
		return cmp.Compare(a.Order.rank(first), a.Order.rank(second))
	})
}

func (o *order) rank(value any) float64 {
	number, _ := value.(float64)
	switch at := slices.Index(o.Values, value); {
	case at >= 0:
		return float64(at)
	case o.Values != nil:
		return float64(len(o.Values))
	case o.Descending == nil || *o.Descending:
		return -number
	}
	return number
}
