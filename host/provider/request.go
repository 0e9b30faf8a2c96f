package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Check says what keeps a question from being one that every provider accepts.
func (q Question) Check() error {
	if q.Instructions == nil || q.Instructions == "" {
		return errors.New("it has no instructions")
	}
	count := len(q.Options)
	switch q.Type {
	case Choice:
		if count < MinOptions || count > MaxOptions {
			return fmt.Errorf("a choice takes %d to %d options, not %d", MinOptions, MaxOptions, count)
		}
		if key, found := repeated(q.Options, func(o Option) string { return o.Key }); found {
			return fmt.Errorf("it has the option %q twice", key)
		}
	case Score:
		if count < MinOptions || count > MaxLevels {
			return fmt.Errorf("a score takes %d to %d levels, not %d", MinOptions, MaxLevels, count)
		}
	case Noul:
		if count != 0 && (count != 2 || !q.Offers("true") || !q.Offers("false")) {
			return errors.New(`a noul takes both the criteria "true" and "false", or none`)
		}
	default:
		return fmt.Errorf("its type is %q: use choice, noul or score", q.Type)
	}
	return nil
}

// Offers says whether the question has an option with this key.
func (q Question) Offers(key string) bool {
	return slices.ContainsFunc(q.Options, func(o Option) bool { return o.Key == key })
}

func repeated[T any](items []T, keyOf func(T) string) (string, bool) {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		key := keyOf(item)
		if seen[key] {
			return key, true
		}
		seen[key] = true
	}
	return "", false
}

// Tokens estimates the request's size, to be kept within MaxTokens. A malformed request counts as 0.
func (r Request) Tokens() int {
	body, err := r.encode("", false)
	if err != nil {
		return 0
	}
	return RequestTokens + Tokens(len(body))
}

func (r Request) check() error {
	if r.State == nil || len(r.Questions) == 0 {
		return errors.New("a request needs a state and a question")
	}
	if id, found := repeated(r.Questions, func(q Question) string { return q.ID }); found {
		return fmt.Errorf("two questions have the id %q", id)
	}
	for _, question := range r.Questions {
		if err := question.Check(); err != nil {
			return fmt.Errorf("question %q: %w", question.ID, err)
		}
	}
	return nil
}

// encode writes the body piece by piece, because a map would sort the options and their order bears on the answer.
func (r Request) encode(model string, wrapped bool) ([]byte, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	w := newJSONWriter()
	w.value(`{"model":`, model)
	if wrapped {
		w.value(`,"input":{"state":`, r.State)
	} else {
		w.value(`,"state":`, r.State)
	}
	w.WriteString(`,"questions":{`)
	for i, question := range r.Questions {
		w.value(comma(i), question.ID)
		w.question(question)
	}
	w.WriteString("}}")
	if wrapped {
		w.WriteByte('}')
	}
	return w.Bytes(), w.err
}

type jsonWriter struct {
	bytes.Buffer
	encoder *json.Encoder
	err     error
}

func newJSONWriter() *jsonWriter {
	w := &jsonWriter{}
	w.encoder = json.NewEncoder(&w.Buffer)
	w.encoder.SetEscapeHTML(false)
	return w
}

// value writes the prefix as it is, then the value as JSON.
func (w *jsonWriter) value(prefix string, value any) {
	w.WriteString(prefix)
	if err := w.encoder.Encode(value); err != nil {
		w.err = err
		return
	}
	w.Truncate(w.Len() - len("\n"))
}

func (w *jsonWriter) question(q Question) {
	w.value(`:{"type":`, q.Type)
	w.value(`,"instructions":`, q.Instructions)
	switch {
	case q.Type == Score:
		w.WriteString(`,"criteria":[`)
		for i, level := range q.Options {
			if level.Description == nil {
				level.Description = level.Key
			}
			w.value(comma(i), level.Description)
		}
		w.WriteByte(']')
	case len(q.Options) > 0:
		w.WriteString(`,"criteria":{`)
		for i, option := range q.Options {
			w.value(comma(i), option.Key)
			w.value(":", option.Description)
		}
		w.WriteByte('}')
	}
	w.WriteByte('}')
}

func comma(index int) string {
	if index == 0 {
		return ""
	}
	return ","
}
