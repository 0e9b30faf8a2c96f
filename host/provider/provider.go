// Package provider asks Jev typed questions through TypeSafe, OpenRouter, Vercel, Cloudflare or a compatible
// server, and checks that each answer is one that was on offer.
package provider

import (
	"context"

	"jevbrowser/schemas"
)

// The limits that every provider accepts.
const (
	// MinOptions is the least number of options of a choice, or levels of a score.
	MinOptions = 2
	// MaxOptions is the most options of a choice.
	MaxOptions = 255
	// MaxLevels is the most levels of a score.
	MaxLevels = 10
	// MaxTokens bounds a request: the state with all its questions.
	MaxTokens = 32000
	// RequestTokens is what a request costs beyond its own text.
	RequestTokens = 290
	// BytesPerToken is a cautious average, since no tokenizer is published.
	BytesPerToken = 3
)

const dollarsPerToken = 0.042 / 1e6

// Tokens estimates the tokens in so many bytes of JSON.
func Tokens(bytes int) int { return (bytes + BytesPerToken - 1) / BytesPerToken }

// Cost is the list price of so many input tokens, in US dollars. Output is free.
func Cost(tokens int) float64 { return float64(tokens) * dollarsPerToken }

// Asker answers typed questions about a state.
type Asker interface {
	// Ask gives an answer to every question, or an error. Usage is set beside an error too.
	Ask(ctx context.Context, request Request) (Response, error)
}

// Type is the kind of a question.
type Type string

// The kinds of question.
const (
	// Choice picks one of its options.
	Choice Type = "choice"
	// Noul is a yes/no question.
	Noul Type = "noul"
	// Score rates on ordered levels.
	Score Type = "score"
)

// Request holds questions about one state. They are answered independently and do not see their own ids.
type Request struct {
	// State is anything that encodes as a JSON string, object or array.
	State     any
	Questions []Question
}

// Question is one judgment.
type Question struct {
	ID   string
	Type Type
	// Instructions is anything that encodes as a JSON string, object or array.
	Instructions any
	// Options keep their order on the wire. A choice has its options here. A score has its levels, lowest
	// first, of which only the descriptions are sent. A noul has none, or those keyed "true" and "false".
	Options []Option
}

// Option is one possible answer.
type Option struct {
	Key         string
	Description any
}

// Response holds an answer under each question's id.
type Response struct {
	// Model is the version that answered, which an alias hides.
	Model   string
	Answers map[string]Answer
	Usage   schemas.Usage
}

// Answer is a checked answer. Which fields are set depends on the question's type.
type Answer struct {
	// Choice is the key of an offered option.
	Choice string `json:"choice,omitempty"`
	// Probabilities has every option of a choice, or every level of a score under "0", "1" and so on. It is
	// nil where the provider sent neither probabilities nor a confidence, so that no gate passes on a guess.
	Probabilities map[string]float64 `json:"probabilities,omitempty"`
	// Noul is the probability of yes.
	Noul float64 `json:"noul,omitempty"`
	// Score is the mean level, from 0, weighted by probability.
	Score float64 `json:"score,omitempty"`
	// Confidence says how peaked a choice or score is. It is not the chance of being right.
	Confidence float64 `json:"confidence,omitempty"`
}

// Lead is how far the chosen option's probability is ahead of the next best.
func (a Answer) Lead() float64 {
	second := 0.0
	for key, probability := range a.Probabilities {
		if key != a.Choice {
			second = max(second, probability)
		}
	}
	return a.Probabilities[a.Choice] - second
}
