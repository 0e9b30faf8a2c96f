package extract

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/records"
	"jevbrowser/schemas"
)

// The modes of an analysis.
const (
	modeFilter      = "filter"
	modeAnalyze     = "analyze"
	modeChoose      = "choose"
	modePassthrough = "passthrough"
)

// The answers about a requirement.
const (
	supported    = "SUPPORTED"
	contradicted = "CONTRADICTED"
)

// Analysis is a spec that says how to select among records.
type Analysis struct {
	Mode         string            `json:"mode"`
	Questions    records.Questions `json:"questions"`
	Requirements []struct {
		ID        string `json:"id"`
		Statement string `json:"statement"`
		Expected  *bool  `json:"expected"`
	} `json:"requirements"`
	Filter          *rule  `json:"filter"`
	Review          *rule  `json:"review"`
	Order           *order `json:"order"`
	SelectionPolicy string `json:"selection_policy"`
	Uncertainty     *struct {
		thresholds
		Questions map[string]thresholds `json:"questions"`
	} `json:"uncertainty"`

	Context         json.RawMessage `json:"context"`
	RequiredContext []string        `json:"required_context"`
	RequiredFields  []string        `json:"required_record_fields"`

	Fields    []string          `json:"fields"`
	Output    json.RawMessage   `json:"output"`
	Format    string            `json:"format"`
	Model     string            `json:"model"`
	BatchSize records.BatchSize `json:"batch_size"`
	// Contract names a spec's version for its owner. It has no effect.
	Contract json.RawMessage `json:"contract"`
}

// rule holds for an answer that is among In and between Min and Max.
type rule struct {
	Question string   `json:"question"`
	In       []any    `json:"in"`
	Min      *float64 `json:"min"`
	Max      *float64 `json:"max"`
}

type order struct {
	Question   string `json:"question"`
	Values     []any  `json:"values"`
	Descending *bool  `json:"descending"`
}

type thresholds struct {
	Confidence     *float64 `json:"min_confidence"`
	TopProbability *float64 `json:"min_top_probability"`
	Margin         *float64 `json:"min_margin"`
}

// ParseAnalysis reads and checks a spec. With none, records are selected by their relevance to the task.
func ParseAnalysis(spec json.RawMessage) (*Analysis, error) {
	a := &Analysis{}
	if len(spec) > 0 {
		if err := schemas.Decode(spec, a); err != nil {
			return nil, err
		}
	}
	a.Mode = cmp.Or(a.Mode, modeFilter)
	switch own := a.Questions != nil || a.Requirements != nil; {
	case !slices.Contains([]string{modeFilter, modeAnalyze, modeChoose, modePassthrough}, a.Mode):
		return nil, fmt.Errorf("mode is %q: use filter, analyze, choose or passthrough", a.Mode)
	case a.Questions != nil && a.Requirements != nil:
		return nil, errors.New("give questions or requirements, not both")
	case own && a.Mode == modeChoose:
		return nil, errors.New("the mode choose goes by the task alone: use filter for questions or requirements")
	case !own && a.Mode != modeAnalyze:
		a.askRelevance()
	}
	if err := cmp.Or(a.askRequirements(), a.Questions.Check()); err != nil {
		return nil, err
	}
	return a, cmp.Or(a.checkRule("filter", a.Filter), a.checkRule("review", a.Review), a.checkOrder(), a.checkUncertainty(), a.checkOutput())
}

// NeedsTask says that the spec has no questions of its own, and so goes by the task.
func (a *Analysis) NeedsTask() bool {
	return a.Mode != modePassthrough && a.Questions[0].Instructions == askRelevant
}

const askRelevant = "Does the record help with `task`?"

func (a *Analysis) askRelevance() {
	a.Questions = records.Questions{{ID: "relevance", Type: provider.Choice, Instructions: askRelevant, Options: []provider.Option{
		{Key: "RELEVANT", Description: "It is what the task asks for, or bears on it, for or against."},
		{Key: "OTHER", Description: "It is not what the task asks for."},
		{Key: "REVIEW", Description: "The record says too little to tell."},
	}}}
	a.Filter = cmp.Or(a.Filter, &rule{Question: "relevance", In: []any{"RELEVANT", "REVIEW"}})
	a.Order = cmp.Or(a.Order, &order{Question: "relevance", Values: []any{"RELEVANT", "REVIEW", "OTHER"}})
}

func (a *Analysis) askRequirements() error {
	for i, requirement := range a.Requirements {
		if requirement.ID == "" || strings.TrimSpace(requirement.Statement) == "" || requirement.Expected == nil {
			return fmt.Errorf("requirements[%d] needs an id, a statement and expected: true or false", i)
		}
		a.Questions = append(a.Questions, provider.Question{
			ID: requirement.ID, Type: provider.Choice, Instructions: "What does the record say of this statement? " + requirement.Statement,
			Options: []provider.Option{
				{Key: supported, Description: "The record shows that it is true."},
				{Key: contradicted, Description: "The record shows that it is false."},
				{Key: "UNKNOWN", Description: "The record does not say."},
			},
		})
	}
	return nil
}

// checkValues refuses what no answer could equal, since a filter would then drop every record.
func (a *Analysis) checkValues(field, name string, values []any) error {
	at := a.Questions.Index(name)
	if at < 0 {
		return fmt.Errorf("%s.question is %q, which is not one of the questions", field, name)
	}
	for _, value := range values {
		key, isKey := value.(string)
		if _, isNumber := value.(float64); a.Questions[at].Type != provider.Choice && !isNumber {
			return fmt.Errorf("%s lists %v, but the answer to %q is a number: use min or max", field, value, name)
		}
		if a.Questions[at].Type == provider.Choice && (!isKey || !a.Questions[at].Offers(key)) {
			return fmt.Errorf("%s lists %v, which is not an option of %q", field, value, name)
		}
	}
	return nil
}

func (a *Analysis) checkRule(field string, r *rule) error {
	if r == nil {
		return nil
	}
	if err := a.checkValues(field, r.Question, r.In); err != nil {
		return err
	}
	switch bounded := r.Min != nil || r.Max != nil; {
	case !bounded && len(r.In) == 0:
		return fmt.Errorf("%s needs in, min or max", field)
	case bounded && a.Questions[a.Questions.Index(r.Question)].Type == provider.Choice:
		return fmt.Errorf("%s has min or max, but %q is a choice: use in", field, r.Question)
	}
	return nil
}

func (a *Analysis) checkOrder() error {
	if a.Order == nil {
		return nil
	}
	return a.checkValues("order", a.Order.Question, a.Order.Values)
}

func (a *Analysis) checkUncertainty() error {
	if !slices.Contains([]string{"", "unique", "any"}, a.SelectionPolicy) {
		return errors.New("selection_policy is unique or any")
	}
	if a.Uncertainty == nil {
		return nil
	}
	all := []thresholds{a.Uncertainty.thresholds}
	for name, own := range a.Uncertainty.Questions {
		if a.Questions.Index(name) < 0 && (a.Mode != modeChoose || name != chooseID) {
			return fmt.Errorf("uncertainty names %q, which is not one of the questions", name)
		}
		all = append(all, own)
	}
	for _, t := range all {
		if slices.ContainsFunc([]*float64{t.Confidence, t.TopProbability, t.Margin}, func(p *float64) bool { return p != nil && (*p < 0 || *p > 1) }) {
			return errors.New("the thresholds of uncertainty go from 0 to 1")
		}
	}
	return nil
}

// missing gives the dotted paths that lead to nothing in the JSON.
func missing(data []byte, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.Contains([]string{"", "[]", "{}"}, strings.Join(strings.Fields(gjson.GetBytes(data, path).String()), ""))
	})
}
