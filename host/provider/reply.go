package provider

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"

	"jevbrowser/schemas"
)

// rounding is how far a probability may be off: providers round to two decimals.
const rounding = 0.01 + 1e-9

// result is the part of a reply that every provider has.
type result struct {
	model                    string
	answers, usage, metadata gjson.Result
}

// unwrap finds the result inside the up to two envelopes that Cloudflare puts around it.
func unwrap(reply []byte) (result, error) {
	if !gjson.ValidBytes(reply) {
		return result{}, errors.New("it is not JSON")
	}
	level := gjson.ParseBytes(reply)
	for range 3 {
		fields := level.Map()
		if state := fields["state"]; state.Type == gjson.String && state.Str != "Completed" {
			return result{}, fmt.Errorf("the run is %s, not Completed", state.Str)
		}
		if fields["success"].Type == gjson.False && fields["success"].Exists() {
			break
		}
		if fields["answers"].IsObject() {
			return result{fields["model"].Str, fields["answers"], fields["usage"], fields["provider_metadata"]}, nil
		}
		level = fields["result"]
	}
	return result{}, errors.New(cmp.Or(messageIn(reply), "it holds no answers"))
}

// kindOfUnwrapped classifies an error that a gateway sent with status 200.
func kindOfUnwrapped(reply []byte) Kind {
	status := int(gjson.GetBytes(reply, "error.code").Int())
	if kind := kindOfReply(status, reply); kind == TooLarge || status >= http.StatusBadRequest {
		return kind
	}
	return BadReply
}

// usageOf takes the provider's figures, and estimates those that it leaves out.
func usageOf(r result, requestBytes int) schemas.Usage {
	tokens := int(r.usage.Get("input_tokens").Int())
	if tokens <= 0 || tokens > math.MaxInt32 {
		tokens = RequestTokens + Tokens(requestBytes)
	}
	usage := schemas.Usage{Requests: 1, InputTokens: tokens, Cost: Cost(tokens)}
	for _, reported := range []gjson.Result{r.usage.Get("cost"), r.metadata.Get("gateway.cost")} {
		if cost, err := strconv.ParseFloat(reported.String(), 64); err == nil && cost >= 0 && cost <= math.MaxInt32 {
			usage.Cost = cost
		}
	}
	return usage
}

func readAnswers(sent gjson.Result, questions []Question) (map[string]Answer, error) {
	byID := sent.Map()
	answers := make(map[string]Answer, len(questions))
	for _, question := range questions {
		answer, err := readAnswer(byID[question.ID], question)
		if err != nil {
			return nil, fmt.Errorf("the answer to %q %w", question.ID, err)
		}
		answers[question.ID] = answer
	}
	return answers, nil
}

func readAnswer(sent gjson.Result, question Question) (Answer, error) {
	if !sent.IsObject() {
		return Answer{}, errors.New("is missing")
	}
	if kind := sent.Get("type"); kind.Exists() && kind.Str != string(question.Type) {
		return Answer{}, fmt.Errorf("is not a %s", question.Type)
	}
	switch question.Type {
	case Noul:
		yes, err := number(sent.Get("noul"), 1)
		return Answer{Noul: yes}, err
	case Score:
		return readScore(sent, len(question.Options))
	}
	return readChoice(sent, question)
}

func readChoice(sent gjson.Result, question Question) (Answer, error) {
	choice := sent.Get("choice")
	if choice.Type != gjson.String || !question.Offers(choice.Str) {
		return Answer{}, errors.New("picks an option that was not offered")
	}
	keys := make([]string, len(question.Options))
	for i, option := range question.Options {
		keys[i] = option.Key
	}
	answer, stated, err := readSpread(sent, keys)
	if err != nil {
		return Answer{}, err
	}
	answer.Choice = choice.Str
	even := 1 / float64(len(keys))
	switch {
	case answer.Probabilities == nil && stated:
		// Confidence is (p - 1/n) / (1 - 1/n). How the rest is spread is unknown, so it is shared evenly.
		top := even + answer.Confidence*(1-even)
		answer.Probabilities = make(map[string]float64, len(keys))
		for _, key := range keys {
			answer.Probabilities[key] = (1 - top) / float64(len(keys)-1)
		}
		answer.Probabilities[answer.Choice] = top
	case answer.Lead() < -rounding:
		return Answer{}, errors.New("picks an option other than its most probable")
	case !stated:
		answer.Confidence = max(0, (answer.Probabilities[answer.Choice]-even)/(1-even))
	}
	return answer, nil
}

func readScore(sent gjson.Result, levels int) (Answer, error) {
	keys := make([]string, levels)
	for i := range keys {
		keys[i] = strconv.Itoa(i)
	}
	answer, _, err := readSpread(sent, keys)
	if err != nil {
		return Answer{}, err
	}
	answer.Score, err = number(sent.Get("score"), float64(levels-1))
	return answer, err
}

// readSpread reads the probabilities and the confidence, both optional, and says whether the latter was stated.
func readSpread(sent gjson.Result, keys []string) (answer Answer, stated bool, err error) {
	if confidence := sent.Get("confidence"); confidence.Type != gjson.Null {
		stated = true
		if answer.Confidence, err = number(confidence, 1); err != nil {
			return Answer{}, false, err
		}
	}
	if spread := sent.Get("probabilities"); spread.Type != gjson.Null {
		answer.Probabilities, err = readProbabilities(spread, keys)
	}
	return answer, stated, err
}

func readProbabilities(sent gjson.Result, keys []string) (probabilities map[string]float64, err error) {
	probabilities = make(map[string]float64, len(keys))
	for _, key := range keys {
		probabilities[key] = 0
	}
	sent.ForEach(func(key, value gjson.Result) bool {
		probabilities[key.String()], err = number(value, 1)
		return err == nil
	})
	sum := 0.0
	for _, probability := range probabilities {
		sum += probability
	}
	switch {
	case err != nil:
		return nil, err
	case len(probabilities) > len(keys):
		return nil, errors.New("gives a probability to an option that was not offered")
	case math.Abs(sum-1) > rounding*(1+float64(len(keys))/2):
		return nil, fmt.Errorf("has probabilities that add up to %.2f", sum)
	}
	return probabilities, nil
}

func number(sent gjson.Result, most float64) (float64, error) {
	if sent.Type != gjson.Number || !(sent.Num >= 0 && sent.Num <= most+rounding) {
		return 0, fmt.Errorf("lacks a number from 0 to %g", most)
	}
	return min(sent.Num, most), nil
}
