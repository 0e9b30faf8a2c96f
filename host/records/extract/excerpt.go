package extract

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/records"
	"jevbrowser/host/records/record"
	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

var (
	usualFields = []string{"source_id", "text", "status", "answers", "source", "start", "end", "display_truncated"}
	knownFields = append([]string{"id", "decision", "review_reasons", "fields", "title", "links"}, usualFields...)
)

func (a *Analysis) checkOutput() error {
	if !slices.Contains([]string{"", "json", "jsonl", "text"}, a.Format) {
		return fmt.Errorf("format is %q: use json, jsonl or text", a.Format)
	}
	paths := slices.Clone(a.Fields)
	if output := gjson.ParseBytes(a.Output); output.IsObject() {
		project(output, func(path string) gjson.Result {
			paths = append(paths, strings.Split(path, ".")[0])
			return gjson.Result{}
		})
	} else if output.Type != gjson.Null {
		return errors.New("output must be an object that maps names to fields")
	}
	for _, path := range paths {
		if !slices.Contains(knownFields, path) {
			return fmt.Errorf("a record has no field %q: use %s", path, strings.Join(knownFields, ", "))
		}
	}
	return nil
}

// project fills a shape whose leaves are dotted paths.
func project(shape gjson.Result, get func(path string) gjson.Result) (fields []rows.Field) {
	for name, leaf := range shape.ForEach {
		if leaf.IsObject() {
			fields = append(fields, rows.Value(name.Str, rows.Object(project(leaf, get))))
		} else if value := get(leaf.String()); value.Exists() {
			fields = append(fields, rows.Field{Name: name.Str, Value: value})
		} else {
			fields = append(fields, rows.Value(name.Str, nil))
		}
	}
	return fields
}

// plainAnswers gives each question's option or number, or nil for none.
func (a *Analysis) plainAnswers(answers []provider.Answer) json.RawMessage {
	if answers == nil {
		return nil
	}
	fields := make([]rows.Field, len(answers))
	for q, answer := range answers {
		fields[q] = rows.Value(a.Questions[q].ID, valueOf(a.Questions[q], answer))
	}
	return rows.Object(fields)
}

// wholeAnswers gives the answers with their probabilities, which only a spec's output can reach.
func (a *Analysis) wholeAnswers(answers []provider.Answer) map[string]any {
	whole := map[string]any{}
	for q, answer := range answers {
		question := a.Questions[q]
		whole[question.ID] = map[string]any{
			"type": question.Type, string(question.Type): valueOf(question, answer),
			"confidence": records.Confidence(question, answer), "probabilities": answer.Probabilities,
		}
	}
	return whole
}

// excerpt gives the result's records in the shape that the spec asks for, until their texts have used up the budget.
func (a *Analysis) excerpt(result *schemas.Extraction, kept []verdict, budget int) {
	shown := a.Fields
	if shown == nil {
		shown = usualFields
	}
	shape := gjson.ParseBytes(a.Output)
	result.Records, result.Excerpts = nil, []json.RawMessage{}
	for _, v := range kept {
		if budget == 0 && !shape.IsObject() && slices.Contains(shown, "text") {
			result.Notes = append(result.Notes, fmt.Sprintf("Only %d of the %d records listed by id have an excerpt: raise --budget-chars for more.", len(result.Excerpts), len(kept)))
			return
		}
		text, cut := records.Clip(record.Text(v.Record), budget)
		length := utf8.RuneCountInString(text)
		budget -= length
		all := map[string]any{
			"id": v.ID, "source_id": v.ID, "text": text, "start": 0, "end": length, "display_truncated": cut, "status": v.status,
			"answers": v.Answers, "source": sourceOf(v.Record), "fields": v.Fields, "title": v.Title, "links": v.Links,
			"decision": v.Decision, "review_reasons": v.ReviewReasons,
		}
		var row rows.Row
		if shape.IsObject() {
			all["answers"] = a.wholeAnswers(v.answers)
			row.Fields = project(shape, gjson.ParseBytes(rows.Encode(all)).Get)
		}
		always := []string{"decision", "source_id", "review_reasons"}
		for _, name := range slices.Concat(shown, always) {
			wanted := !shape.IsObject() || slices.Contains(always, name)
			if next := rows.Value(name, all[name]); wanted && next.Value.Type != gjson.Null && row.Find(name) < 0 {
				row.Fields = append(row.Fields, next)
			}
		}
		result.Excerpts = append(result.Excerpts, rows.Object(row.Fields))
	}
}
