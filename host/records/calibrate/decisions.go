package calibrate

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"jevbrowser/host/records/rows"
)

// ReadDecisions reads step decisions with their `confidence` and `correct`, and counts those not yet labelled.
func ReadDecisions(reader *rows.Reader, paths []string) (samples []Sample, unlabelled int, err error) {
	for _, path := range paths {
		err := reader.Read(path, func(row rows.Row) error {
			sample, err := decision(row)
			if sample == nil {
				unlabelled++
			} else {
				samples = append(samples, *sample)
			}
			return err
		})
		if err != nil {
			return nil, 0, err
		}
	}
	if len(samples) == 0 {
		return nil, 0, errors.New(`no decision is labelled: give each a field "correct" with yes or no`)
	}
	return samples, unlabelled, nil
}

// decision gives nil for one whose `correct` is not filled in.
func decision(row rows.Row) (*Sample, error) {
	if row.Fault != "" {
		return nil, fmt.Errorf("%s: %s", row.Place(), row.Fault)
	}
	label, written := rows.String(row.Get("correct")), rows.String(row.Get("confidence"))
	if label == "" {
		return nil, nil
	}
	right, ok := rows.Truth(label)
	if !ok {
		return nil, fmt.Errorf("%s: correct is %.40q: write yes or no", row.Place(), label)
	}
	// A share has no thousands, so a comma can only be its decimal mark.
	number, percent := strings.CutSuffix(strings.Replace(written, ",", ".", 1), "%")
	confidence, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		confidence /= 100
	}
	if inRange := confidence >= 0 && confidence <= 1; err != nil || !inRange {
		return nil, fmt.Errorf("%s: confidence is %.40q: give a number from 0 to 1", row.Place(), written)
	}
	return &Sample{confidence, right}, nil
}
