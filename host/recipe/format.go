package recipe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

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
	for _, target := range []*schemas.Target{step.Target, step.To, step.Next} {
		if target != nil && target.Ref != "" {
			return errors.New("a ref lasts for one visit only; give the target's name")
		}
	}
	if step.Text != nil {
		return declared.admit(*step.Text)
	}
	return declared.admit(step.Option + step.URL)
}
