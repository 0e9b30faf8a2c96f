package goal

import (
	"slices"
	"strings"
)

// Parse splits a goal, or the lines of a plan, into clauses.
func Parse(text string) []Clause {
	text = withoutNumbering(text)
	var clauses []Clause
	// A colon carries a mood to all that follows, as in a list under "Do not:".
	carried := Order
	for _, sentence := range sentences(text) {
		for _, clause := range clausesOf(text, sentence) {
			if carried != Order {
				clause.Mood = carried
			} else if clause.introduces() {
				carried = clause.Mood
			}
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

func (c Clause) introduces() bool {
	return slices.ContainsFunc(c.Words, func(w Word) bool {
		after := c.source[w.end:]
		return !w.Quoted && (strings.HasPrefix(after, ": ") || strings.HasPrefix(after, ":\n") || strings.HasPrefix(after, ":\r"))
	})
}

func clausesOf(text string, sentence []Word) []Clause {
	request := pair(sentence, 0, "can you", "could you", "would you", "will you") && len(sentence) > 2
	if request {
		sentence = sentence[2:]
	}
	if question := !request && strings.HasPrefix(text[sentence[len(sentence)-1].end:], "?"); question || conditional(sentence) {
		if !slices.ContainsFunc(sentence, func(w Word) bool { return isVerb(w) && verbs[w.Text] != Observe }) {
			return []Clause{newClause(text, sentence, Dangling)}
		}
		return []Clause{newClause(text, sentence, Conditional)}
	}
	var clauses []Clause
	mood := Order
	for _, words := range split(sentence) {
		// A negation runs on through a list: "do not delete, archive or move it".
		if contrasts.has(words[0]) || words[0].Pause && restrictions.has(words[0]) {
			mood = Order
		}
		if negated(words) {
			mood = Negated
		}
		clause := newClause(text, words, mood)
		switch {
		case mood == Negated && !clause.introduces() && !slices.ContainsFunc(words, func(w Word) bool { return !retractions.has(w) }):
			clause.Mood = Dangling
		case mood == Order && clause.Verb != Search && clause.Verb != Fill && slices.ContainsFunc(words, alternatives.has):
			clause.Mood = Conditional
		}
		clauses = append(clauses, clause)
	}
	return clauses
}

func conditional(sentence []Word) bool {
	for i, w := range sentence {
		plain := pair(sentence, i, "after that") || i > 0 && pair(sentence, i-1, "nothing else", "anything else")
		if conditions.has(w) && !plain || pair(sentence, i, "all but", "everything but", "other than", "apart from", "in case", "long as") {
			return true
		}
	}
	return false
}

func negated(words []Word) bool {
	for i, w := range words {
		// An apostrophe splits "don't" into "don" and "t".
		contracted := i > 0 && w.Text == "t" && !w.Quoted && strings.HasSuffix(words[i-1].Text, "n") && w.start-words[i-1].end <= len("’")
		if negations.has(w) || exclusions.has(w) || contracted || pair(words, i, "instead of", "rather than") {
			return true
		}
	}
	return false
}

func pair(words []Word, i int, pairs ...string) bool {
	return i+1 < len(words) && !words[i].Quoted && slices.Contains(pairs, words[i].Text+" "+words[i+1].Text)
}

// split cuts a sentence wherever another order, or an exclusion, begins.
func split(sentence []Word) [][]Word {
	var parts [][]Word
	start := 0
	for i := 1; i < len(sentence); i++ {
		// "In the first row, click Edit" is one order.
		opening := prepositions.has(sentence[start]) && !slices.ContainsFunc(sentence[start:i], isVerb)
		if !opening && !links.has(sentence[i-1]) && begins(sentence, i) {
			parts, start = append(parts, sentence[start:i]), i
		}
	}
	return append(parts, sentence[start:])
}

func begins(sentence []Word, i int) bool {
	w := sentence[i]
	if exclusions.has(w) || contrasts.has(w) || pair(sentence, i, "instead of", "rather than", "to see", "to verify", "to learn") {
		return true
	}
	if !w.Pause && !links.has(w) {
		return false
	}
	for i < len(sentence)-1 && (links.has(sentence[i]) || restrictions.has(sentence[i]) || sentence[i].Text == "finally") {
		i++
	}
	return isVerb(sentence[i]) || negations.has(sentence[i]) || pair(sentence, i, "do not", "don t", "make sure")
}

func newClause(source string, words []Word, mood Mood) Clause {
	clause := Clause{Words: words, Mood: mood, source: source}
	for clause.VerbAt < len(words)-1 && (links.has(words[clause.VerbAt]) || preambles.has(words[clause.VerbAt])) {
		clause.VerbAt++
	}
	if prepositions.has(words[clause.VerbAt]) {
		clause.VerbAt = max(clause.VerbAt, slices.IndexFunc(words, isVerb))
	}
	verb := words[clause.VerbAt]
	if isVerb(verb) {
		clause.Verb = verbs[verb.Text]
	}
	if last := words[len(words)-1]; verb.Text == "find" && !last.Quoted && (last.Text == "page" || last.Text == "link") {
		clause.Verb = Open
	}
	states := (verb.Text == "check" || verb.Text == "confirm") && slices.ContainsFunc(words, statements.has)
	if states || pair(words, clause.VerbAt, "make sure") {
		clause.Verb = Observe
	}
	return clause
}
