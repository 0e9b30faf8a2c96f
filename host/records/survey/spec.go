package survey

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/records"
)

// Spec is a survey's spec file.
type Spec struct {
	Task      string            `json:"task"`
	Context   json.RawMessage   `json:"context"`
	Questions records.Questions `json:"questions"`
	Screen    *Screen           `json:"screen"`
	TextField string            `json:"text_field"`
	IDField   string            `json:"id_field"`
	// Keep names the fields that go with the text to Jev and into the export.
	Keep []string `json:"keep"`
	// GroupBy names choice questions and kept fields.
	GroupBy          []string          `json:"group_by"`
	ConfidenceFloor  float64           `json:"confidence_floor"`
	ExamplesPerGroup int               `json:"examples_per_group"`
	Model            string            `json:"model"`
	BatchSize        records.BatchSize `json:"batch_size"`
	// Price, in dollars per million input tokens, replaces the list price.
	Price *float64 `json:"usd_per_million_input"`

	unknown string
}

// Screen is a yes/no question that a record must pass before the others are asked.
type Screen struct {
	Instructions json.RawMessage `json:"instructions"`
	Threshold    *float64        `json:"threshold"`
}

const maxExamples = 20

// UnmarshalJSON fills in the defaults.
func (s *Spec) UnmarshalJSON(data []byte) (err error) {
	type plain Spec
	s.ConfidenceFloor, s.ExamplesPerGroup = 0.6, 3
	s.unknown, err = records.DecodeSpec(data, (*plain)(s))
	return err
}

func (s Spec) check() error {
	switch {
	case s.Task == "":
		return errors.New(`say what the survey is for, in "task" or with --task`)
	case s.ConfidenceFloor < 0 || s.ConfidenceFloor > 1:
		return errors.New("confidence_floor must be from 0 to 1")
	case s.ExamplesPerGroup < 0 || s.ExamplesPerGroup > maxExamples:
		return fmt.Errorf("examples_per_group must be from 0 to %d", maxExamples)
	case s.Price != nil && *s.Price < 0:
		return errors.New("usd_per_million_input cannot be negative")
	case s.Screen != nil && (s.threshold() < 0 || s.threshold() > 1):
		return errors.New("screen.threshold must be from 0 to 1")
	case s.Screen != nil && s.screening().Questions.Check() != nil:
		return errors.New("screen needs instructions")
	}
	for _, name := range s.GroupBy {
		switch at := s.Questions.Index(name); {
		case at < 0 && !slices.Contains(s.Keep, name):
			return fmt.Errorf("group_by names %q, which is neither a question nor a field in keep", name)
		case at >= 0 && s.Questions[at].Type != provider.Choice:
			return fmt.Errorf("group_by names %q, which is not a choice", name)
		}
	}
	return s.Questions.Check()
}

func (s Spec) asking() records.Job {
	return records.Job{Task: s.Task, Context: s.Context, Questions: s.Questions, BatchSize: s.BatchSize}
}

func (s Spec) screening() records.Job {
	job := s.asking()
	job.Questions = records.Questions{{ID: "screen", Type: provider.Noul, Instructions: records.Wording(gjson.ParseBytes(s.Screen.Instructions))}}
	return job
}

func (s Spec) threshold() float64 { return *cmp.Or(s.Screen.Threshold, new(0.5)) }

// cost is the price of so many input tokens, to a millionth of a dollar and rounded up.
func (s Spec) cost(tokens int) float64 {
	if s.Price != nil {
		return dollars(float64(tokens) * *s.Price / 1e6)
	}
	return dollars(provider.Cost(tokens))
}

// labelsOf gives the names of a question's answers: a choice's keys, a score's levels, or no and yes.
func labelsOf(question provider.Question) []string {
	if question.Type == provider.Noul {
		return []string{"no", "yes"}
	}
	labels := make([]string, len(question.Options))
	for i, option := range question.Options {
		labels[i] = option.Key
	}
	return labels
}
