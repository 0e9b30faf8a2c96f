// Package calibrate compares confidence with known right answers, and suggests a threshold.
package calibrate

import (
	"fmt"

	"jevbrowser/host/records"
)

const (
	// DefaultTarget is the accuracy that answers above the threshold should reach.
	DefaultTarget = 0.95
	// minSupport is the least number of answers that a threshold may rest on.
	minSupport = 20
)

// Sample is one answer whose truth is known.
type Sample struct {
	Confidence float64
	Right      bool
}

// Band is the accuracy of some samples.
type Band struct {
	N        int     `json:"n"`
	Accuracy float64 `json:"accuracy"`
}

// Result says how far confidence can be trusted.
type Result struct {
	Band
	ByConfidence map[string]Band `json:"by_confidence"`
	// Floor is the lowest threshold at which the answers reach the target, or nil.
	Floor *float64 `json:"suggested_confidence_floor"`
	// Advice puts that in words.
	Advice string `json:"advice"`
}

// Of calibrates the samples against a target accuracy.
func Of(samples []Sample, target float64) Result {
	const aboveAll = 2
	result := Result{Band: between(samples, 0, aboveAll), ByConfidence: map[string]Band{}}
	for _, edges := range [][2]float64{{0, 0.5}, {0.5, 0.7}, {0.7, 0.9}, {0.9, aboveAll}} {
		if band := between(samples, edges[0], edges[1]); band.N > 0 {
			result.ByConfidence[fmt.Sprintf("%.1f-%.1f", edges[0], min(edges[1], 1))] = band
		}
	}
	result.Advice = fmt.Sprintf("No threshold reaches %.4g%% accuracy on at least %d answers: label more, or word the question more plainly.", target*100, minSupport)
	for percent := 50; percent < 100; percent += 5 {
		floor := float64(percent) / 100
		if kept := between(samples, floor, aboveAll); kept.N >= minSupport && kept.Accuracy >= target {
			result.Floor = &floor
			result.Advice = fmt.Sprintf("A threshold of %g keeps %d of %d answers, %.4g%% of them right.", floor, kept.N, len(samples), kept.Accuracy*100)
			break
		}
	}
	return result
}

func between(samples []Sample, low, high float64) (band Band) {
	right := 0
	for _, sample := range samples {
		if sample.Confidence >= low && sample.Confidence < high {
			band.N++
			if sample.Right {
				right++
			}
		}
	}
	band.Accuracy = records.Round(float64(right) / float64(max(band.N, 1)))
	return band
}
