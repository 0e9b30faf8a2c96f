package survey

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/provider/textmodel"
	"jevbrowser/host/records"
	"jevbrowser/host/records/rows"
)

const (
	sampleSize    = 60
	sampleChars   = 400
	maxCategories = 12
	nameChars     = 40
	meaningChars  = 200
)

var proposing = fmt.Sprintf(`Sort the records into 2 to %d categories that answer the question and do not overlap. `+
	`Reply as {"categories": {"short_name": "what belongs here, in one line"}}. Leave out a category for the rest.`, maxCategories)

// Proposal is the categories that the text model wrote, which can be pasted into the spec as criteria.
type Proposal struct {
	Question string          `json:"question"`
	Sample   int             `json:"sample"`
	Criteria json.RawMessage `json:"criteria"`
}

// placeholderCategories are as long as proposed ones can be, for an estimate that asks no model.
func placeholderCategories() (options []provider.Option) {
	for i := range maxCategories + 1 {
		options = append(options, provider.Option{Key: fmt.Sprintf("%*d", nameChars, i), Description: strings.Repeat(" ", meaningChars)})
	}
	return options
}

func (s *Survey) setCategories(options []provider.Option) error {
	questions := slices.Clone(s.options.Spec.Questions)
	at := questions.Index(s.options.Propose)
	if at < 0 || questions[at].Type != provider.Choice {
		return fmt.Errorf("--propose-categories names %q, which is not a choice in the spec", s.options.Propose)
	}
	questions[at].Options = options
	s.options.Spec.Questions = questions
	return nil
}

// Propose has the text model write the categories from a sample, if the options ask for it. They are saved, since
// a resumed run with other categories would pay for every record again.
func (s *Survey) Propose(ctx context.Context) error {
	options := s.options
	if options.Propose == "" {
		return nil
	}
	if !options.Provider.Configured() {
		return provider.ErrNotConfigured
	}
	sample := s.sample()
	input := map[string]any{
		"task": options.Spec.Task, "records": sample,
		"question": options.Spec.Questions[options.Spec.Questions.Index(options.Propose)].Instructions,
	}
	path := fileFor(options.Folder, ".categories", options.TextModel.URL, options.TextModel.Model, input)
	criteria, err := os.ReadFile(path)
	if err != nil || options.Fresh || !gjson.ValidBytes(criteria) {
		if criteria, err = writeCategories(ctx, textmodel.New(options.TextModel), input); err != nil {
			return err
		}
		if err := cmp.Or(prepareFolder(options.Folder), os.WriteFile(path, criteria, 0o600)); err != nil {
			return err
		}
	}
	s.proposal = &Proposal{Question: options.Propose, Sample: len(sample), Criteria: criteria}
	// Labels can name these categories, so they are read only now.
	return cmp.Or(s.setCategories(records.Options(gjson.ParseBytes(criteria))), s.readLabels())
}

func writeCategories(ctx context.Context, model *textmodel.Client, input any) ([]byte, error) {
	var answer struct{ Categories map[string]string }
	if err := model.Ask(ctx, proposing, input, &answer); err != nil {
		return nil, err
	}
	criteria := map[string]string{}
	for name, meaning := range answer.Categories {
		if name, _ = records.Clip(strings.TrimSpace(name), nameChars); name != "" && !strings.EqualFold(name, "other") {
			criteria[name], _ = records.Clip(meaning, meaningChars)
		}
	}
	if len(criteria) < provider.MinOptions || len(criteria) > maxCategories {
		return nil, fmt.Errorf("the text model proposed %d categories, not 2 to %d: try again, or write the criteria yourself", len(criteria), maxCategories)
	}
	criteria["other"] = "Fits no other category."
	return rows.Encode(criteria), nil
}

// sample draws the same texts from the same input each time.
func (s *Survey) sample() (texts []string) {
	random := rand.New(rand.NewPCG(1, 1))
	left := s.spool.count
	for record := range s.spool.all() {
		if random.IntN(left) < sampleSize-len(texts) {
			text, _ := records.Clip(record.text(), sampleChars)
			texts = append(texts, text)
		}
		left--
	}
	return texts
}
