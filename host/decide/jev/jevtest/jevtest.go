// Package jevtest scripts the provider double for browser tasks. Like the real model, a script sees only the
// words of a question and of its options.
package jevtest

import (
	"regexp"
	"strconv"
	"strings"

	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
)

const sure = 0.95

var (
	rulePattern = regexp.MustCompile(`^(?:on (.*?): )?(?:(.*?) => )?(.*?)(?: @([\d.]+))?$`)
	quotation   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// Script answers by the first rule that applies. A rule reads
//
//	[on WORDS OF THE STATE: ][WORDS OF THE QUESTION => ]WORDS OF AN OPTION[ @PROBABILITY]
//
// and "yes" stands for the option of a yes/no question. Where none applies, a field gets the value that bears
// its name, a yes/no question gets no, and any other choice gets the option to do nothing.
func Script(rules ...string) double.AnswerFunc {
	return func(q double.Question) double.Belief {
		for _, rule := range rules {
			if belief := follow(q, rulePattern.FindStringSubmatch(rule)); belief != nil {
				return belief
			}
		}
		if q.Type == provider.Noul {
			return double.Yes(1 - sure)
		}
		name := quotation.FindString(q.Instructions.Str)
		for _, words := range []string{"enter the value " + name, "private value " + name, "secret " + name, "file " + name, "leave unchanged", "none of these"} {
			if belief := q.Containing(sure, words); belief != nil && (name != "" || !strings.HasSuffix(words, " ")) {
				return belief
			}
		}
		return nil
	}
}

func follow(q double.Question, rule []string) double.Belief {
	state, asked, option := rule[1], rule[2], rule[3]
	if !strings.Contains(q.State.Raw, state) || !strings.Contains(q.Instructions.Str, asked) {
		return nil
	}
	probability, err := strconv.ParseFloat(rule[4], 64)
	if err != nil {
		probability = sure
	}
	switch {
	case (q.Type == provider.Noul) != (option == "yes"):
		return nil
	case option == "yes":
		return double.Yes(probability)
	}
	return q.Containing(probability, option)
}

// Shop holds the rules that carry out the sample shop's task.
var Shop = []string{
	`on /product/ridge-runner","title: collect this whole page`, `click link "Ridge Runner"`,
	`"Query" [ => enter "trail"`, `"Category" [ => "Shoes"`, `now unticked => tick`, `fill in searchbox`, `click button "Search"`,
}
