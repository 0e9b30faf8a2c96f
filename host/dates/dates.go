// Package dates turns dates and times, as people write them, into the formats of HTML's date inputs.
package dates

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	monthFormat  = "2006-01"
	maxTextBytes = 100
)

// inputs holds, for each type of input, how to read a text and a spelling that is always understood.
var inputs = map[string]struct {
	convert func(text string) (string, error)
	example string
}{
	"date":           {toDate, "2027-09-20"},
	"time":           {toTime, "14:30"},
	"datetime-local": {toDateTime, "2027-09-20 14:30"},
	"month":          {toMonth, "2027-09"},
	"week":           {toWeek, "2027-W38"},
}

// For gives text in the format that an input of that type takes. Other types take any text, and an empty
// text clears any input. A date that can be read in two ways is an error.
func For(inputType, text string) (string, error) {
	input, ok := inputs[inputType]
	if !ok || text == "" {
		return text, nil
	}
	if len(text) > maxTextBytes {
		return "", fmt.Errorf("the text is too long for a %s input; write it like %s", inputType, input.example)
	}
	wire, err := input.convert(strings.ToLower(strings.Join(strings.Fields(text), " ")))
	if err != nil {
		return "", fmt.Errorf("%q %w; write it like %s", text, err, input.example)
	}
	return wire, nil
}

// problem completes a sentence that starts with the text.
type problem string

func (p problem) Error() string { return string(p) }

func toDate(text string) (string, error) {
	day, err := parseDay(text)
	return day.Format(time.DateOnly), err
}

var timeLayouts = []string{"15:04", "15:04:05", "15.04", "15h04", "15h", "3pm", "3:04pm", "3.04pm", "3:04:05pm"}

func toTime(text string) (string, error) {
	text = strings.NewReplacer(" ", "", "a.m.", "am", "p.m.", "pm", "12 noon", "12:00", "noon", "12:00", "midnight", "0:00").Replace(text)
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return strings.TrimSuffix(at.Format("15:04:05.999"), secondsIfZero(at)), nil
		}
	}
	return "", problem("is not a time of day")
}

func secondsIfZero(at time.Time) string {
	if at.Second() == 0 && at.Nanosecond() == 0 {
		return ":00"
	}
	return ""
}

var dayAndTime = regexp.MustCompile(`^(.+?)(?:,? at |,? |t)(\d{1,2}(?::[\d:.]+ ?(?:[ap]\.?m\.?)?| ?[ap]\.?m\.?)|noon|midnight)$`)

func toDateTime(text string) (string, error) {
	parts := dayAndTime.FindStringSubmatch(text)
	if parts == nil {
		return "", problem("is not a date followed by a time, with no time zone")
	}
	day, err := toDate(parts[1])
	if err != nil {
		return "", err
	}
	at, err := toTime(parts[2])
	return day + "T" + at, err
}

func toMonth(text string) (string, error) {
	if months := readings(text, "2006 1", "1 2006", "January 2006", "Jan 2006", "2006 January", "2006 Jan"); len(months) > 0 {
		return months[0].Format(monthFormat), nil
	}
	day, err := parseDay(text)
	return day.Format(monthFormat), err
}

var weekSpelling = regexp.MustCompile(`^(?:(\d{4})[-, ]*w(?:eek)? ?(\d\d?)|w(?:eek)? ?(\d\d?)(?: of |[-,/ ]+)(\d{4}))$`)

func toWeek(text string) (string, error) {
	parts := weekSpelling.FindStringSubmatch(text)
	if parts == nil {
		day, err := parseDay(text)
		year, week := day.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week), err
	}
	year, _ := strconv.Atoi(parts[1] + parts[4])
	week, _ := strconv.Atoi(parts[2] + parts[3])
	// 28 December always lies in the last week of its year.
	if _, last := time.Date(year, time.December, 28, 0, 0, 0, 0, time.UTC).ISOWeek(); week < 1 || week > last {
		return "", problem(fmt.Sprintf("names no week of %d, which has %d", year, last))
	}
	return fmt.Sprintf("%04d-W%02d", year, week), nil
}

var dayLayouts = []string{
	"2006 1 2", "20060102", "2 1 2006", "1 2 2006", "2 January 2006", "2 Jan 2006", "January 2 2006", "Jan 2 2006",
	"2006 January 2", "2006 Jan 2", "2Jan2006",
	// Spreadsheets and databases write a day with a time of day.
	"2006 1 2t15:04:05", "2006 1 2 15:04:05",
}

func parseDay(text string) (time.Time, error) {
	days := readings(text, dayLayouts...)
	if len(days) == 0 {
		return time.Time{}, problem("is not a day of the calendar with a four-digit year")
	}
	if name := weekday.FindString(text); name != "" {
		actual := days[0].Weekday().String()
		days = slices.DeleteFunc(days, func(day time.Time) bool { return !strings.EqualFold(name[:3], day.Format("Mon")) })
		if len(days) == 0 {
			return time.Time{}, problem("is a " + actual)
		}
	}
	if len(days) > 1 {
		const spelt = "2 January 2006"
		return time.Time{}, problem(fmt.Sprintf("could be %s or %s", days[0].Format(spelt), days[1].Format(spelt)))
	}
	return days[0], nil
}

var (
	weekday = regexp.MustCompile(`^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*`)
	ordinal = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
	filler  = regexp.MustCompile(`\b(?:the|of)\b|[-/.,年月日]`)
	sept    = regexp.MustCompile(`\bsept\b`)
)

// readings gives the different moments that the text can mean in the layouts.
func readings(text string, layouts ...string) []time.Time {
	text = ordinal.ReplaceAllString(weekday.ReplaceAllString(text, ""), "$1")
	text = strings.Join(strings.Fields(filler.ReplaceAllString(sept.ReplaceAllString(text, "sep"), " ")), " ")
	var found []time.Time
	for _, layout := range layouts {
		if at, err := time.Parse(layout, text); err == nil && !slices.ContainsFunc(found, at.Equal) {
			found = append(found, at)
		}
	}
	return found
}
