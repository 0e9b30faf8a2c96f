package rows

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// isLines tells JSONL from a JSON document by how the text starts, since both come under either extension.
func isLines(start, extension string) bool {
	first, rest, _ := strings.Cut(start, "\n")
	first = strings.TrimSpace(first)
	if first[0] == '[' || strings.ContainsAny(first[len(first)-1:], "{[") {
		return false
	}
	if extension == ".jsonl" || extension == ".ndjson" {
		return true
	}
	second, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	isObject := func(line string) bool { return strings.HasPrefix(line, "{") && gjson.Valid(line) }
	return first[0] == '{' && second != "" && (isObject(first) || isObject(second))
}

func (s *source) lines() error {
	reader := bufio.NewReader(s)
	for offset, more := int64(0), true; more; {
		text, err := reader.ReadString('\n')
		if more = err == nil; !more && !errors.Is(err, io.EOF) {
			return s.fail(err)
		}
		offset += int64(len(text))
		_, line, err := s.advance(offset)
		// Joining files leaves each one's byte-order mark at the start of a line.
		if text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")); err == nil && text != "" {
			err = s.value(line, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// value emits the row that one JSON value stands for.
func (s *source) value(line int, text string) error {
	switch value := gjson.Parse(text); {
	case !gjson.Valid(text):
		return s.emit(line, nil, "it is not valid JSON")
	case value.IsObject():
		return s.emit(line, FieldsOf(value), "")
	case value.Type == gjson.String:
		return s.emit(line, []Field{{s.key, value}}, "")
	}
	return s.emit(line, nil, "it is neither an object nor a text")
}

// document reads lists of records, objects that wrap one, and objects that are one.
func (s *source) document() error {
	decoder := json.NewDecoder(s)
	for {
		switch token, err := decoder.Token(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return s.fail(err)
		case token == json.Delim('['):
			if err := s.list(decoder); err != nil {
				return err
			}
		case token == json.Delim('{'):
			if err := s.object(decoder); err != nil {
				return err
			}
		default:
			return s.fail(errors.New("expected a list or an object"))
		}
	}
}

func (s *source) list(decoder *json.Decoder) error {
	for decoder.More() {
		value, line, err := s.decode(decoder)
		if err == nil {
			err = s.value(line, value)
		}
		if err != nil {
			return err
		}
	}
	return s.close(decoder)
}

func (s *source) object(decoder *json.Decoder) error {
	_, _, _ = s.advance(decoder.InputOffset())
	row, streamed := Row{Line: s.line}, false
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return s.fail(err)
		}
		name, _ := token.(string)
		if SameName(name, "records") {
			if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
				return s.fail(errors.New(`"records" must be a list`))
			}
			streamed, err = true, s.list(decoder)
		} else {
			var value string
			value, _, err = s.decode(decoder)
			row.Fields = append(row.Fields, Field{name, gjson.Parse(value)})
		}
		if err != nil {
			return err
		}
	}
	if err := s.close(decoder); err != nil || streamed {
		return err
	}
	lists := listsIn(row.Fields)
	if keyed := slices.DeleteFunc(slices.Clone(lists), func(list gjson.Result) bool {
		return !Row{Fields: FieldsOf(list.Get("0"))}.Get(s.key).Exists()
	}); len(keyed) > 0 {
		lists = keyed
	}
	if row.Get(s.key).Exists() || len(lists) != 1 {
		return s.emit(row.Line, row.Fields, "")
	}
	for _, value := range lists[0].Array() {
		if err := s.value(row.Line, value.Raw); err != nil {
			return err
		}
	}
	return nil
}

// listsIn finds the lists that may hold records, also within wrappers such as {"data": {"items": []}}.
func listsIn(fields []Field) (lists []gjson.Result) {
	for _, field := range fields {
		if field.Value.IsArray() && (len(fields) == 1 || field.Value.Get("0").IsObject()) {
			lists = append(lists, field.Value)
		}
	}
	for _, field := range fields {
		if lists == nil && (len(fields) == 1 || SameName(field.Name, "data")) {
			lists = listsIn(FieldsOf(field.Value))
		}
	}
	return lists
}

// decode reads one value, and gives the line where it starts.
func (s *source) decode(decoder *json.Decoder) (string, int, error) {
	var value json.RawMessage
	if err := decoder.Decode(&value); err != nil {
		return "", 0, s.fail(err)
	}
	_, _, err := s.advance(decoder.InputOffset())
	return string(value), s.line - bytes.Count(value, []byte("\n")), err
}

func (s *source) close(decoder *json.Decoder) error {
	if _, err := decoder.Token(); errors.Is(err, io.EOF) {
		return s.fail(errors.New("the file ends in the middle of the JSON"))
	} else if err != nil {
		return s.fail(err)
	}
	return nil
}
