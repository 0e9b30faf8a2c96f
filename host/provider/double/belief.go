package double

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
)

// Question is one question as it came over the wire, with the request's state.
type Question struct {
	// ID is there for scripted tests. The real model does not see it.
	ID           string
	Type         provider.Type
	State        gjson.Result
	Instructions gjson.Result
	// Options are in the order sent. A score's levels have the keys "0", "1" and so on.
	Options []Option
}

// Option is one of a question's criteria.
type Option struct {
	Key         string
	Description gjson.Result
}

// AnswerFunc plays the model for one question.
type AnswerFunc func(Question) Belief

// Belief gives probabilities by option key; what is left of 1 is shared by the options that it does not name.
// A noul has the keys "true" and "false". Nil believes all options alike, and a tie goes to the first.
type Belief map[string]float64

// Pick believes in one option of a choice.
func Pick(key string, probability float64) Belief { return Belief{key: probability} }

// Yes answers a noul.
func Yes(probability float64) Belief { return Belief{"true": probability} }

// Level believes in one level of a score.
func Level(level int, probability float64) Belief { return Belief{strconv.Itoa(level): probability} }

// Containing picks the first option whose key or description holds all the texts, in any case. It gives nil
// when none does.
func (q Question) Containing(probability float64, texts ...string) Belief {
	for _, option := range q.Options {
		described, found := strings.ToLower(option.Key+" "+option.Description.String()), true
		for _, text := range texts {
			found = found && strings.Contains(described, strings.ToLower(text))
		}
		if found {
			return Pick(option.Key, probability)
		}
	}
	return nil
}

// Overlap is the default AnswerFunc: it says no to a noul, and otherwise picks the option that shares the most
// words with the state.
func Overlap(q Question) Belief {
	if q.Type == provider.Noul {
		return Yes(0.02)
	}
	inState := words(q.State.String())
	var belief Belief
	most := 0
	for _, option := range q.Options {
		shared := 0
		for word := range words(option.Key + " " + option.Description.String()) {
			if inState[word] {
				shared++
			}
		}
		if shared > most {
			most, belief = shared, Pick(option.Key, 0.9)
		}
	}
	return belief
}

func words(text string) map[string]bool {
	found := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		found[word] = true
	}
	return found
}
