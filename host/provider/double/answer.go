package double

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"jevbrowser/host/provider"
)

// answer writes the answers object as the real service does: rounded, and with its keys in no fixed order.
func (s *Server) answer(c call, number int, fault Fault) string {
	random := rand.New(rand.NewPCG(s.config.Seed, uint64(number)))
	questions := c.questions
	if fault == MissingAnswer {
		questions = questions[:len(questions)-1]
	}
	answers := make([]string, len(questions))
	for i, question := range questions {
		belief := s.config.Answer(question)
		if question.Type == provider.Noul {
			question.Options = []Option{{Key: "true"}, {Key: "false"}}
		}
		spread := belief.spread(question.Options, func() float64 { return s.config.Noise * (2*random.Float64() - 1) })
		answers[i] = quote(question.ID) + ":" + shuffled(answerFields(question, spread, fault, random), random)
	}
	return shuffled(answers, random)
}

// spread gives each option its probability, in the options' order.
func (b Belief) spread(options []Option, noise func() float64) []float64 {
	spread := make([]float64, len(options))
	rest, unnamed := 1.0, 0
	for i, option := range options {
		if probability, named := b[option.Key]; named {
			spread[i] = min(max(probability+noise(), 0), 1)
			rest -= spread[i]
		} else {
			unnamed++
		}
	}
	sum := 0.0
	for i, option := range options {
		if _, named := b[option.Key]; !named {
			spread[i] = max(rest, 0) / float64(unnamed)
		}
		sum += spread[i]
	}
	if sum == 0 {
		return Belief(nil).spread(options, noise)
	}
	for i := range spread {
		spread[i] /= sum
	}
	return spread
}

func answerFields(question Question, spread []float64, fault Fault, random *rand.Rand) []string {
	fields := []string{`"type":"` + string(question.Type) + `"`}
	if question.Type == provider.Noul {
		return append(fields, `"noul":`+rounded(spread[0]))
	}
	top := slices.Index(spread, slices.Max(spread))
	even := 1 / float64(len(spread))
	confidence := (spread[top] - even) / (1 - even)
	switch {
	case question.Type == provider.Score:
		var score float64
		score, confidence = scoreOf(spread, top)
		fields = append(fields, `"score":`+rounded(score), `"legend":`+byOption(question, random, func(i int) string { return question.Options[i].Description.Raw }))
	case fault == UnofferedChoice:
		fields = append(fields, `"choice":"never offered"`)
	default:
		fields = append(fields, `"choice":`+quote(question.Options[top].Key))
	}
	if fault == NoProbabilities {
		return fields
	}
	return append(fields, `"confidence":`+rounded(confidence), `"probabilities":`+byOption(question, random, func(i int) string { return rounded(spread[i]) }))
}

// scoreOf compares the weighted distance from the top level with the plain distance from the middle.
func scoreOf(spread []float64, top int) (score, confidence float64) {
	var fromTop, fromMiddle float64
	levels := float64(len(spread))
	for level, probability := range spread {
		score += probability * float64(level)
		fromTop += probability * math.Abs(float64(level-top))
		fromMiddle += math.Abs(float64(level)-(levels-1)/2) / levels
	}
	return score, 1 - fromTop/fromMiddle
}

func byOption(question Question, random *rand.Rand, value func(index int) string) string {
	fields := make([]string, len(question.Options))
	for i, option := range question.Options {
		fields[i] = quote(option.Key) + ":" + value(i)
	}
	return shuffled(fields, random)
}

func shuffled(fields []string, random *rand.Rand) string {
	random.Shuffle(len(fields), func(a, b int) { fields[a], fields[b] = fields[b], fields[a] })
	return "{" + strings.Join(fields, ",") + "}"
}

func rounded(value float64) string {
	return strconv.FormatFloat(math.Round(max(value, 0)*100)/100, 'f', -1, 64)
}

func quote(text string) string {
	quoted, err := json.Marshal(text)
	if err != nil {
		panic(fmt.Sprintf("double: %v", err))
	}
	return string(quoted)
}
