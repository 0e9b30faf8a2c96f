package research

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/records"
	"jevbrowser/host/records/rows"
)

// Profile says how items are classified.
type Profile struct {
	Goal           string          `json:"goal"`
	Context        json.RawMessage `json:"context"`
	Dimensions     json.RawMessage `json:"dimensions"`
	EvidenceFields []string        `json:"evidenceFields"`
	Overrides      []Override      `json:"overrides"`
	Keep           *struct {
		Dimension string   `json:"dimension"`
		Choices   []string `json:"choices"`
	} `json:"keep"`

	questions records.Questions
}

// Override sets labels by a rule, whatever Jev said.
type Override struct {
	When struct {
		Field string `json:"field"`
		// Matches is a JavaScript regular expression, in any case. Without it the field only has to be filled.
		Matches *string `json:"matches"`
	} `json:"when"`
	Set struct {
		Labels map[string]string `json:"labels"`
	} `json:"set"`

	pattern *regexp2.Regexp
}

// UnmarshalJSON lets a profile hold notes of its owner's.
func (p *Profile) UnmarshalJSON(data []byte) error {
	type plain Profile
	_, err := records.DecodeSpec(data, (*plain)(p))
	return err
}

func (p *Profile) prepare() error {
	for name, dimension := range gjson.ParseBytes(p.Dimensions).ForEach {
		p.questions = append(p.questions, provider.Question{
			ID: name.String(), Type: provider.Choice, Instructions: records.Wording(dimension.Get("instructions")), Options: records.Options(dimension.Get("choices")),
		})
	}
	if err := p.questions.Check(); err != nil {
		return fmt.Errorf("the profile's dimensions: %w", err)
	}
	for i := range p.Overrides {
		override := &p.Overrides[i]
		if override.When.Field == "" {
			return fmt.Errorf("overrides[%d] needs when.field", i)
		}
		if override.When.Matches != nil {
			var err error
			if override.pattern, err = regexp2.Compile(*override.When.Matches, regexp2.ECMAScript|regexp2.IgnoreCase); err != nil {
				return fmt.Errorf("overrides[%d].when.matches: %w", i, err)
			}
			override.pattern.MatchTimeout = time.Second
		}
	}
	if p.Keep == nil {
		return nil
	}
	for _, choice := range p.Keep.Choices {
		if !p.gives(p.Keep.Dimension, choice) {
			return fmt.Errorf("keep names %q of %q, which neither the dimensions nor the overrides give", choice, p.Keep.Dimension)
		}
	}
	return nil
}

func (p *Profile) gives(dimension, choice string) bool {
	at := p.questions.Index(dimension)
	return at >= 0 && p.questions[at].Offers(choice) || slices.ContainsFunc(p.Overrides, func(o Override) bool { return o.Set.Labels[dimension] == choice })
}

func (o Override) applies(item Item) (bool, error) {
	if o.pattern == nil {
		return item.has(o.When.Field), nil
	}
	return o.pattern.MatchString(item.get(o.When.Field).String())
}

// usualFields are what Jev reads of an item, besides the profile's evidence fields.
var usualFields = []string{"title", "author", "company", "company_or_client", "location", "geo", "remote_scope", "stack", "positive", "negative", "summary", "text"}

// content gives what Jev reads of an item: all of it, where it has none of the fields that are looked for.
func (p *Profile) content(item Item, maxChars int) []byte {
	var shown []rows.Field
	for _, name := range slices.Concat(usualFields, p.EvidenceFields) {
		if value := item.get(name); value.Type != gjson.Null && (rows.Row{Fields: shown}).Find(name) < 0 {
			shown = append(shown, rows.Field{Name: name, Value: value})
		}
	}
	if shown == nil {
		shown = slices.Clone(item)
	}
	for i, field := range shown {
		shown[i] = rows.Value(field.Name, mapTexts(field.Value.Value(), withoutContacts))
		if text, cut := records.Clip(shown[i].Value.String(), maxChars); cut {
			shown[i] = rows.Text(field.Name, text)
		}
	}
	return rows.Object(shown)
}

// classify labels every item, and gives those that the profile keeps. After an error the rest say so, since what
// was collected is worth having.
func (r *run) classify(ctx context.Context, engine *records.Engine) (kept []Item) {
	p, items := r.Config.Profile, r.result.Collected
	contents := make([][]byte, len(items))
	for i, item := range items {
		contents[i] = p.content(item, r.Config.MaxTextChars)
	}
	job := records.Job{Task: cmp.Or(p.Goal, r.Config.Goal, "Classify what was found."), Context: p.Context, Questions: p.questions, BatchSize: records.BatchSize(r.Config.MaxItems)}
	results, ended := engine.AskAll(ctx, job, contents)
	r.result.Classified = make([]Item, len(items))
	for i, item := range items {
		labels, confidence, err := p.label(item, results[i].Answers)
		if results[i].Answers == nil {
			err = cmp.Or(results[i].Err, ended)
		}
		classified := item.with("index", i)
		if err != nil {
			r.problem(err.Error())
			r.result.Classified[i] = classified.with("status", "classification-error").with("errors", []string{err.Error()})
			continue
		}
		r.result.Classified[i] = classified.with("status", "classified").with("labels", labels).with("confidence", confidence)
		if p.Keep == nil || slices.Contains(p.Keep.Choices, labels[p.Keep.Dimension]) {
			kept = append(kept, item)
		}
	}
	return kept
}

// label gives the labels after the overrides, and the confidence in those that are still Jev's.
func (p *Profile) label(item Item, answers []provider.Answer) (map[string]string, map[string]float64, error) {
	labels, confidence := map[string]string{}, map[string]float64{}
	for q, answer := range answers {
		labels[p.questions[q].ID], confidence[p.questions[q].ID] = answer.Choice, answer.Confidence
	}
	for i, override := range p.Overrides {
		applies, err := override.applies(item)
		if err != nil {
			return nil, nil, fmt.Errorf("overrides[%d].when.matches takes too long: simplify it", i)
		}
		if applies {
			maps.Copy(labels, override.Set.Labels)
			maps.DeleteFunc(confidence, func(name string, _ float64) bool { return override.Set.Labels[name] != "" })
		}
	}
	return labels, confidence, nil
}
