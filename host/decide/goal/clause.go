// Package goal reads an English goal or plan as clauses: what each asks for, and whether it is forbidden or
// hangs on a condition. It knows nothing of pages.
package goal

import (
	"regexp"
	"slices"
	"strings"

	"jevbrowser/host/page"
)

// Mood says whether a clause may be acted on.
type Mood int

// The moods. Only an Order may be acted on.
const (
	Order Mood = iota
	Negated
	Conditional
)

// Word is one word of a clause.
type Word struct {
	// Text is folded.
	Text   string
	Quoted bool
	// Pause says that a comma comes before the word.
	Pause      bool
	start, end int
}

// Clause is one thing that a goal asks for.
type Clause struct {
	Words []Word
	Mood  Mood
	// Verb is the kind of the word at VerbAt. Where no verb is known, VerbAt is the first word that counts.
	Verb   Verb
	VerbAt int
	source string
}

var (
	quotation = regexp.MustCompile(`"[^"]*"|“[^”]*”|‘[^’]*’|\B'[^']*'\B`)
	word      = regexp.MustCompile(`[\pL\pN\pM]+`)
	fullStop  = regexp.MustCompile(`[.!?]["”’')]*\s|[;\n。]`)
)

// Parse splits a goal, or one stage of a plan, into its clauses.
func Parse(text string) []Clause {
	var clauses []Clause
	for _, sentence := range sentences(text) {
		if conditional(sentence) {
			clauses = append(clauses, newClause(text, sentence, Conditional))
			continue
		}
		mood := Order
		for _, words := range split(sentence) {
			// A negation runs on through a list: "do not delete, archive or move it".
			if contrasts.has(words[0]) {
				mood = Order
			}
			if negated(words) {
				mood = Negated
			}
			clauses = append(clauses, newClause(text, words, mood))
		}
	}
	return clauses
}

func sentences(text string) [][]Word {
	var all [][]Word
	quotes := quotation.FindAllStringIndex(text, -1)
	last := 0
	for _, at := range word.FindAllStringIndex(text, -1) {
		for len(quotes) > 0 && quotes[0][1] <= at[0] {
			quotes = quotes[1:]
		}
		quoted := len(quotes) > 0 && quotes[0][0] < at[0]
		gap := text[last:at[0]]
		if quoted && quotes[0][0] < last {
			gap = ""
		}
		if len(all) == 0 || fullStop.MatchString(gap) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], Word{
			Text: page.Fold(text[at[0]:at[1]]), Quoted: quoted, Pause: strings.Contains(gap, ","), start: at[0], end: at[1],
		})
		last = at[1]
	}
	return all
}

func conditional(sentence []Word) bool {
	for i, w := range sentence {
		if conditions.has(w) && !pair(sentence, i, "after that") || pair(sentence, i, "all but", "other than", "in case", "long as") {
			return true
		}
	}
	return false
}

func negated(words []Word) bool {
	for i, w := range words {
		// An apostrophe splits "don't" into "don" and "t".
		contracted := i > 0 && w.Text == "t" && !w.Quoted && strings.HasSuffix(words[i-1].Text, "n")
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
	if exclusions.has(w) || contrasts.has(w) || pair(sentence, i, "instead of", "rather than") {
		return true
	}
	if pair(sentence, i, "to see", "to verify", "to learn") {
		return true
	}
	if !w.Pause && !links.has(w) {
		return false
	}
	for i < len(sentence)-1 && links.has(sentence[i]) {
		i++
	}
	return isVerb(sentence[i]) || negations.has(sentence[i]) || pair(sentence, i, "do not", "don t")
}

func newClause(source string, words []Word, mood Mood) Clause {
	clause := Clause{Words: words, Mood: mood, source: source}
	for clause.VerbAt < len(words)-1 && (links.has(words[clause.VerbAt]) || preambles.has(words[clause.VerbAt])) {
		clause.VerbAt++
	}
	if prepositions.has(words[clause.VerbAt]) {
		clause.VerbAt = max(clause.VerbAt, slices.IndexFunc(words, isVerb))
	}
	if isVerb(words[clause.VerbAt]) {
		clause.Verb = verbs[words[clause.VerbAt].Text]
	}
	if pair(words, clause.VerbAt, "check that", "confirm that", "make sure") {
		clause.Verb = Observe
	}
	return clause
}

// Span gives the words from one index up to another as they were written.
func (c Clause) Span(from, to int) string {
	if from >= to {
		return ""
	}
	// Signs that cling to the end of a word belong to it, as in C++.
	end := c.Words[to-1].end
	end += len(c.source[end:]) - len(strings.TrimLeft(c.source[end:], "+#%"))
	return c.source[c.Words[from].start:end]
}

// String gives the clause as it was written.
func (c Clause) String() string { return c.Span(0, len(c.Words)) }

// Quotations gives the texts that the clause holds in quotation marks.
func (c Clause) Quotations() []string {
	var texts []string
	for _, at := range quotation.FindAllStringIndex(c.source, -1) {
		if slices.ContainsFunc(c.Words, func(w Word) bool { return at[0] < w.start && w.start < at[1] }) {
			quoted := []rune(c.source[at[0]:at[1]])
			texts = append(texts, string(quoted[1:len(quoted)-1]))
		}
	}
	return texts
}

// Query is a text that a search clause may be asking for.
type Query struct {
	Text string
	// Rest is the index of the first word after it.
	Rest int
}

// Queries gives the readings of what a search clause looks for, shortest first. In "search for boots in
// stock" they are "boots" and "boots in stock".
func (c Clause) Queries() []Query {
	if c.Verb != Search || c.Mood != Order {
		return nil
	}
	if quoted := c.Quotations(); len(quoted) > 0 {
		return []Query{{quoted[0], len(c.Words)}}
	}
	from := c.VerbAt + 1
	if at := slices.IndexFunc(c.Words, func(w Word) bool { return w.Text == "for" }); at == from || at > from && c.Words[c.VerbAt].Text == "search" {
		from = at + 1
	}
	for from < len(c.Words) && (articles.has(c.Words[from]) || c.Words[from].Text == "up") {
		from++
	}
	var queries []Query
	for to := from + 1; to <= len(c.Words); to++ {
		last := to == len(c.Words) || c.Words[to].Pause
		if last || prepositions.has(c.Words[to]) && !prepositions.has(c.Words[to-1]) {
			queries = append(queries, Query{c.Span(from, to), to})
		}
		if last {
			break
		}
	}
	return queries
}

// Topics gives the stretches of a clause that one might search for: its queries, what follows its verb, and
// what follows each preposition.
func (c Clause) Topics() []string {
	var topics []string
	for _, query := range c.Queries() {
		topics = append(topics, query.Text)
	}
	switch c.Verb {
	case Unknown:
		return []string{c.String()}
	case Open, Search, Named:
		for from := c.VerbAt + 1; from < len(c.Words); from++ {
			before := c.Words[from-1]
			if c.Words[from].Counts() && (from == c.VerbAt+1 || articles.has(before) || prepositions.has(before)) {
				topics = append(topics, c.Span(from, len(c.Words)))
			}
		}
	}
	return topics
}
