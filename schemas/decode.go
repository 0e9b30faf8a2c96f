package schemas

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size of the largest JSON file that is read.
const MaxFileBytes = 8 << 20

// DecodeFile is Decode for a file as an editor saved it.
func DecodeFile(file io.Reader, into any) error {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxFileBytes+1))
	switch {
	case err != nil:
		return err
	case len(content) > MaxFileBytes:
		return fmt.Errorf("it is over %d MB", MaxFileBytes>>20)
	case !utf8.Valid(content):
		return errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	return Decode(content, into)
}

// Decode reads JSON that a person or an agent wrote. A misspelt field is an error, since ignoring it would
// run another task than the one that was meant.
func Decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is not valid JSON: line %d: %w", 1+bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n")), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.NewReplacer("Spec.", "", "SessionArgument.", "").Replace(mismatch.Field)
		return fmt.Errorf("%s must be %s, not %s", fieldName(field), kindName(mismatch.Type), mismatch.Value)
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is not valid JSON: it is empty or cut short")
	case err != nil:
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return errors.New("it is not valid JSON: more text follows the first value")
	}
	// Go reads a zero as "not given", which would turn the smallest budget into the default one.
	for _, budget := range []string{"maxSteps", "maxSeconds"} {
		if given := gjson.GetBytes(data, budget); given.Type == gjson.Number && given.Num == 0 {
			return fmt.Errorf("%s is 0: give a higher number, or leave it out", budget)
		}
	}
	// It also reads a missing text as an empty one, which would clear the field.
	for i, value := range gjson.GetBytes(data, "values").Array() {
		var given struct{ Label, Text *string }
		if json.Unmarshal([]byte(value.Raw), &given) == nil && given.Label != nil && given.Text == nil {
			return fmt.Errorf(`values[%d] has no text: give one, or "" to clear the field`, i)
		}
	}
	return nil
}

func fieldName(field string) string {
	if field == "" {
		return "the value"
	}
	return field
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	}
	return "an object"
}

// SessionArgument is the argument that every tool takes.
type SessionArgument struct {
	SessionID string `json:"sessionId,omitempty"`
}

// RunArguments are the arguments of jev_run, and the content of a task file.
type RunArguments struct {
	SessionArgument
	Spec
	TaskID  string `json:"taskId,omitempty" jsonschema_description:"Task to continue. Default: the session's latest, if on the same site"`
	NewTask bool   `json:"newTask,omitempty"`
	WaitMs  *int   `json:"waitMs,omitempty" jsonschema_description:"0-45000, default 25000"`
}
