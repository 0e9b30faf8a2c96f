package verify

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"unicode/utf8"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxValueChars = 2000
	maxNameChars  = 500
)

// Validate says what keeps a check from ever being tested, and how to put it right.
func Validate(c schemas.Check) error {
	if utf8.RuneCountInString(c.Value) > maxValueChars || utf8.RuneCountInString(c.Name) > maxNameChars {
		return fmt.Errorf("a check's value may have %d characters and its name %d; shorten it", maxValueChars, maxNameChars)
	}
	switch c.Kind {
	case schemas.CheckURLContains, schemas.CheckTextContains, schemas.CheckQuestion:
		return needValue(c)
	case schemas.CheckURLMatches:
		if _, err := regexp.Compile(c.Value); err != nil {
			return fmt.Errorf("url_matches needs a regular expression in RE2 syntax: %w", err)
		}
		return needValue(c)
	case schemas.CheckCollectedCount:
		if count, err := strconv.Atoi(c.Value); err != nil || count < 1 {
			return fmt.Errorf(`collected_count needs a positive whole number such as "3", not %s`, quote(c.Value))
		}
		return nil
	case schemas.CheckControlState:
		if read, _ := parseState(c.Value); read == nil {
			return fmt.Errorf(`control_state cannot test %s; use checked, pressed, selected, expanded or disabled, or "not" before one`, quote(c.Value))
		}
		return needName(c)
	case schemas.CheckFieldEquals:
		return needName(c)
	}
	return errors.New("there is no check of kind " + quote(c.Kind) +
		"; use url_contains, url_matches, text_contains, field_equals, control_state, collected_count or question")
}

func needValue(c schemas.Check) error {
	if page.Fold(c.Value) == "" {
		return fmt.Errorf("%s needs a value: an empty one would always pass", c.Kind)
	}
	return nil
}

func needName(c schemas.Check) error {
	if page.Fold(c.Name) == "" {
		return fmt.Errorf("%s needs the name of the control to read", c.Kind)
	}
	return nil
}
