package recipe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"jevbrowser/host/decide/steps"
	"jevbrowser/host/verify"
	"jevbrowser/schemas"
)

// Encode gives a recipe as its file holds it.
func Encode(r *schemas.Recipe) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(r)
	return data.Bytes(), err
}

// decode reads strictly: a misspelt field that was passed over would change what the recipe does.
func decode(data []byte) (*schemas.Recipe, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is not in UTF-8; save it in that encoding")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var r schemas.Recipe
	if err := decoder.Decode(&r); err != nil {
		return nil, located(data, err)
	}
	end := decoder.InputOffset()
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("line %d: the recipe ends here; remove what follows", lineOf(data, end))
	}
	return &r, validate(&r)
}

func lineOf(data []byte, offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

func located(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w; JSON takes straight double quotes, no comments and no comma before a closing bracket",
			lineOf(data, syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %q takes a %s, not a %s", lineOf(data, wrong.Offset), wrong.Field, wrong.Type.Kind(), wrong.Value)
	}
	if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		at := max(0, bytes.Index(data, []byte(field)))
		return fmt.Errorf("line %d: a recipe has no field %s here; check its spelling", lineOf(data, int64(at)), field)
	}
	return errors.New("the file ends before the recipe does; a closing bracket or quote is missing")
}

func validate(r *schemas.Recipe) error {
	if r.Format != schemas.RecipeFormat {
		return fmt.Errorf(`this version reads recipes with "format": %d, not %d`, schemas.RecipeFormat, r.Format)
	}
	if len(r.Steps) == 0 {
		return errors.New("the recipe has no steps")
	}
	if err := steps.Validate(r.Steps); err != nil {
		return err
	}
	for i, check := range r.Checks {
		if err := verify.Validate(check); err != nil {
			return fmt.Errorf("check %d: %w", i+1, err)
		}
	}
	var declared values
	for _, parameter := range r.Parameters {
		if _, twice := declared.get(parameter.Label); twice || parameter.Label == "" {
			return fmt.Errorf("each parameter needs a label of its own, and %q is not one", parameter.Label)
		}
		if parameter.Sensitive && parameter.Default != nil {
			return fmt.Errorf("parameter %q is sensitive, so it cannot have a default; give it on each run", parameter.Label)
		}
		declared = append(declared, schemas.Value{Label: parameter.Label, Sensitive: parameter.Sensitive})
	}
	for i, step := range r.Steps {
		if err := validateStep(step, declared); err != nil {
			return fmt.Errorf("step %d (%s): %w", i+1, step.Op, err)
		}
	}
	return declared.admit(r.URL)
}

func validateStep(step schemas.Step, declared values) error {
	if _, known := declared.get(step.Value); step.Value != "" && !known {
		return errors.New("there is no parameter " + strconv.Quote(step.Value))
	}
	for _, target := range []*schemas.Target{step.Target, step.To} {
		if target != nil && target.Ref != "" {
			return errors.New("a ref lasts for one visit only; give the target's name")
		}
	}
	if step.Text != nil {
		return declared.admit(*step.Text)
	}
	return declared.admit(step.Option + step.URL)
}
