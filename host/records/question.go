package records

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

// MaxQuestions is the most questions about one record.
const MaxQuestions = 16

// Questions are a spec's `{name: {type, instructions, criteria}}`, in the order written.
type Questions []provider.Question

// UnmarshalJSON keeps the order of questions and of options, which bears on the answers.
func (qs *Questions) UnmarshalJSON(data []byte) error {
	object := gjson.ParseBytes(data)
	if !object.IsObject() {
		return errors.New(`questions must be an object such as {"name": {"type": "noul", "instructions": "…"}}`)
	}
	*qs = nil
	for name, written := range object.ForEach {
		question := provider.Question{ID: name.Str, Type: provider.Type(written.Get("type").Str), Instructions: Wording(written.Get("instructions"))}
		criteria := written.Get("criteria")
		switch {
		case question.Type == provider.Score && !criteria.IsArray():
			return fmt.Errorf("question %q: the criteria of a score are a list of its levels, lowest first", name.Str)
		case question.Type == provider.Noul && len(criteria.Map()) == 1:
			// Some providers take both criteria or neither.
			question.Options = []provider.Option{{Key: "true", Description: "Otherwise"}, {Key: "false", Description: "Otherwise"}}
			for i, option := range question.Options {
				if given := Wording(criteria.Get(option.Key)); given != nil {
					question.Options[i].Description = given
				}
			}
		default:
			question.Options = Options(criteria)
		}
		*qs = append(*qs, question)
	}
	return nil
}

// Options reads a map of keys to descriptions, or a list of names.
func Options(criteria gjson.Result) []provider.Option {
	if criteria.Type != gjson.JSON {
		return nil
	}
	var options []provider.Option
	for key, description := range criteria.ForEach {
		if criteria.IsArray() {
			key.Str = description.String()
		}
		options = append(options, provider.Option{Key: key.Str, Description: Wording(description)})
	}
	return options
}

// Wording gives instructions or a description as providers take them: a text, an object or a list. It is nil for none.
func Wording(value gjson.Result) any {
	switch value.Type {
	case gjson.Null:
		return nil
	case gjson.JSON:
		return rows.Encode(json.RawMessage(value.Raw))
	}
	return value.String()
}

// Check says what keeps the questions from being asked.
func (qs Questions) Check() error {
	if len(qs) == 0 || len(qs) > MaxQuestions {
		return fmt.Errorf("give 1 to %d questions, not %d", MaxQuestions, len(qs))
	}
	for i, question := range qs {
		if qs.Index(question.ID) != i {
			return fmt.Errorf("two questions are named %q", question.ID)
		}
		if err := question.Check(); err != nil {
			return fmt.Errorf("question %q: %w", question.ID, err)
		}
	}
	return nil
}

// Index gives the place of the question with this name, or -1.
func (qs Questions) Index(name string) int {
	return slices.IndexFunc(qs, func(q provider.Question) bool { return q.ID == name })
}

// Confidence puts every type of answer on one scale, from 0 (a toss-up) to 1.
func Confidence(question provider.Question, answer provider.Answer) float64 {
	if question.Type == provider.Noul {
		return Round(math.Abs(2*answer.Noul - 1))
	}
	return answer.Confidence
}

// Round keeps the four decimals that reports show.
func Round(value float64) float64 { return math.Round(value*1e4) / 1e4 }

// DecodeSpec reads a spec file of a kind in which other tools ignore unknown fields. It names the first of those.
func DecodeSpec(data []byte, into any) (unknown string, err error) {
	if err = schemas.Decode(data, into); err != nil && strings.HasPrefix(err.Error(), "unknown field") {
		return err.Error(), json.Unmarshal(data, into)
	}
	return "", err
}

// BatchSize is a spec's `batch_size`: a number of records, or 0 for "auto".
type BatchSize int

// UnmarshalJSON reads a number or "auto".
func (b *BatchSize) UnmarshalJSON(data []byte) error {
	if string(data) == `"auto"` || string(data) == "null" {
		return nil
	}
	size, err := strconv.Atoi(string(data))
	if err != nil || size < 1 {
		return fmt.Errorf(`batch_size is %s: give "auto" or a whole number above 0`, data)
	}
	*b = BatchSize(size)
	return nil
}
