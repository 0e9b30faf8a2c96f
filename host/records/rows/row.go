// Package rows reads records from files as people and spreadsheets save them, and writes tables whose cells stay text.
package rows

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// Row is one record of a file.
type Row struct {
	// Source is the file's name, relative to the folder that was given.
	Source string
	// Line is where the row starts, and Number counts the file's rows from 1.
	Line, Number int
	Fields       []Field
	// Fault says why the line could not be read. It then has no fields.
	Fault string
}

// Field is a named value.
type Field struct {
	Name  string
	Value gjson.Result
}

// Text makes a field that holds a text.
func Text(name, text string) Field { return Field{name, gjson.Result{Type: gjson.String, Str: text}} }

// Value makes a field that holds any JSON.
func Value(name string, value any) Field { return Field{name, gjson.ParseBytes(Encode(value))} }

// Encode gives a value as JSON without the escapes for HTML, which cost tokens. The value must be encodable.
func Encode(value any) json.RawMessage {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// Place names the row for a message.
func (r Row) Place() string { return fmt.Sprintf("%s line %d", r.Source, r.Line) }

// Find gives the place of the field with this name, whatever its case and spacing, or -1.
func (r Row) Find(name string) int {
	for i, field := range r.Fields {
		if field.Name == name {
			return i
		}
	}
	for i, field := range r.Fields {
		if SameName(field.Name, name) {
			return i
		}
	}
	return -1
}

// Get gives a field's value. A dotted name reaches into nested objects.
func (r Row) Get(name string) gjson.Result {
	if at := r.Find(name); at >= 0 {
		return r.Fields[at].Value
	}
	if outer, inner, nested := strings.Cut(name, "."); nested {
		return Row{Fields: FieldsOf(r.Get(outer))}.Get(inner)
	}
	return gjson.Result{}
}

// Names lists the row's fields for a message.
func (r Row) Names() string {
	names := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		names[i] = fmt.Sprintf("%.40q", field.Name)
	}
	return strings.Join(names[:min(len(names), 20)], ", ")
}

// SameName says whether two names differ only in case and in what stands between their words.
func SameName(a, b string) bool {
	return strings.EqualFold(strings.Map(dropGap, a), strings.Map(dropGap, b))
}

func dropGap(r rune) rune {
	if r == '_' || r == '-' || unicode.IsSpace(r) {
		return -1
	}
	return r
}

// String gives a value as it was written, without the space around it. Null gives "".
func String(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return strings.TrimSpace(value.String())
}

// Object writes fields as a JSON object, in their order.
func Object(fields []Field) json.RawMessage {
	size := len("{}")
	for _, field := range fields {
		size += len(`"":"",`) + len(field.Name) + max(len(field.Value.Raw), len(field.Value.Str))
	}
	object := append(make([]byte, 0, size), '{')
	for i, field := range fields {
		if i > 0 {
			object = append(object, ',')
		}
		object = append(gjson.AppendJSONString(object, field.Name), ':')
		if field.Value.Raw == "" {
			object = gjson.AppendJSONString(object, field.Value.Str)
		} else {
			object = append(object, field.Value.Raw...)
		}
	}
	return append(object, '}')
}

// FieldsOf gives an object's fields, and none for another value.
func FieldsOf(object gjson.Result) (fields []Field) {
	if object.IsObject() {
		const usual = 4
		fields = make([]Field, 0, usual)
		for name, value := range object.ForEach {
			fields = append(fields, Field{name.Str, value})
		}
	}
	return fields
}

// Truth reads yes or no in the ways that people write them.
func Truth(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "1", "1.0":
		return true, true
	case "false", "no", "n", "0", "0.0":
		return false, true
	}
	return false, false
}
