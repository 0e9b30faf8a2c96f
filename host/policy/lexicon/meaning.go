package lexicon

import (
	"regexp"
	"strings"
)

// Meaning is what a control's words say that it does. A later one outranks an earlier one.
type Meaning int

// The meanings.
const (
	// Unknown words say nothing either way.
	Unknown Meaning = iota
	// Harmless words look, search, go back or decline.
	Harmless
	// Routine words, such as "Apply", commit only what a question or a choice beside them names.
	Routine
	// Onward, Assent and Final words leave it to their surroundings: "Next", "Yes" and "Submit".
	Onward
	Assent
	Final
	// Cancels is a bare "Cancel", which ends a thing only in that thing's own row.
	Cancels
	// Priced words commit where there is a price, and Replies where there is a message.
	Priced
	Replies
	// Removes destroys, unless what it stands in is trivial.
	Removes
	// MayCommit is a verb that is a noun too, such as "Book".
	MayCommit
	Commits
	Destroys
)

// Label is what a control's words say.
type Label struct {
	Meaning Meaning
	// Leading says that the verb stands first (or last, by the language), as in an order and not in a headline.
	Leading bool
}

// numbered matches a noun with its number, such as "Order 1042", but not a verb with a sum.
var numbered = regexp.MustCompile(`^ \S+ (no |nr |id )?\pL{0,2}\d[\d ]*($|of |from |placed )`)

var currencySign = regexp.MustCompile(`\p{Sc}|\d[.,]\d\d\b`)

// Read gives the gravest meaning that a control's words have in any language.
func Read(text string) Label {
	words := normal(currencySign.ReplaceAllString(text, " money "))
	var gravest Label
	for _, l := range languagesIn(words) {
		if read := l.read(words); read.Meaning > gravest.Meaning || read.Meaning == gravest.Meaning && read.Leading {
			gravest = read
		}
	}
	return gravest
}

func (l language) read(whole string) Label {
	text := l.without(whole, lookalike)
	if l.leads(text, aside) && !l.has(text, joiner) && !l.leads(text, destroy, commit) {
		return Label{Meaning: Harmless}
	}
	if meaning := l.verb(text); meaning != Unknown {
		return Label{meaning, l.orders(text, destroy, commit, weak, remove, settle, end)}
	}
	switch {
	case l.leads(text, retreat) && l.leads(text, end) && strings.Trim(l.without(text, end), " -") == "":
		return Label{Meaning: Cancels}
	case l.leads(text, retreat, aside), text != whole, l.has(text, Trivial):
		return Label{Meaning: Harmless}
	case l.has(text, final):
		return Label{Meaning: Final}
	case l.leads(text, assent):
		return Label{Meaning: Assent}
	case l.leads(text, onward):
		return Label{Meaning: Onward}
	case l.leads(text, routine):
		return Label{Meaning: Routine}
	}
	return Label{}
}

func (l language) verb(text string) Meaning {
	trivial := l.has(text, Trivial) && !l.has(l.without(text, Trivial), Holding)
	switch {
	case l.has(text, destroy) && !trivial,
		l.has(text, end, remove) && l.has(text, Holding) && !trivial && !l.has(l.without(text, Holding), topic):
		return Destroys
	case l.has(text, commit), l.has(text, settle) && l.has(text, deal) && !l.has(text, topic):
		return Commits
	case l.orders(text, weak) && !l.has(text, topic) && !numbered.MatchString(text):
		return MayCommit
	case l.has(text, remove) && !trivial:
		return Removes
	case l.orders(text, reply) && !l.has(text, topic):
		return Replies
	case l.has(text, priced) && !l.has(text, topic):
		return Priced
	}
	return Unknown
}

// orders says whether a verb of the classes leads the text, or the rest of it after "Yes," or "Confirm and".
func (l language) orders(text string, classes ...Class) bool {
	return l.leads(text, classes...) || l.any([]Class{assent, joiner}, func(phrase string) bool {
		before, after, found := strings.Cut(text, phrase)
		opens := len(before) <= 1 || l.leads(text, assent, final, onward)
		return found && opens && len(after) > 1 && l.leads(" "+after, classes...)
	})
}

var sentence = regexp.MustCompile(`(?s).+?(?:[?？؟。！\n]|[.!](?:\s|$)|$)`)

// Announces says whether a text asks about, or warns of, something that cannot be taken back.
func Announces(text string) bool {
	words := normal(text)
	for _, l := range languagesIn(words) {
		// "Are you sure?" about a filter is no warning.
		if l.has(words, Trivial) && !l.has(l.without(words, Trivial), Holding, commit, deal) {
			return false
		}
	}
	for _, part := range sentence.FindAllString(text, -1) {
		words, asks := normal(part), strings.ContainsAny(part, "?？؟")
		for _, l := range languagesIn(words) {
			if l.announces(l.without(words, lookalike), asks) {
				return true
			}
		}
	}
	return false
}

func (l language) announces(text string, asks bool) bool {
	if l.has(text, warning, effect) {
		return true
	}
	if l.has(text, ahead) {
		// The verb follows, as in "do you want to book".
		_, rest, _ := strings.Cut(l.without(text, ahead), " - ")
		return l.has(text, done) || l.verb(text) >= Removes || l.verb(" "+strings.TrimSpace(rest)+" ") >= Removes
	}
	return asks && l.verb(text) >= Removes
}
