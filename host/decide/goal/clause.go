// Package goal reads an English goal or plan as clauses: what each asks for, and whether it is forbidden or
// hangs on a condition. It knows nothing of pages.
package goal

import (
	"slices"
	"strings"
)

// Mood says whether a clause may be acted on.
type Mood int

// The moods. Only an Order may be acted on.
const (
	Order Mood = iota
	Negated
	// Conditional clauses hang on a condition, ask a question or leave a choice open.
	Conditional
	// Dangling clauses are a condition or a retraction with no order of their own, so they may bear on any other.
	Dangling
)

// Word is one word of a clause.
type Word struct {
	// Text is folded.
	Text   string
	Quoted bool
	// Pause says that a comma comes before the word.
	Pause bool
	// idle marks a word that says nothing where it stands, as in "next to".
	idle       bool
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
	for _, at := range quotation().FindAllStringIndex(c.source, -1) {
		if slices.ContainsFunc(c.Words, func(w Word) bool { return at[0] < w.start && w.start < at[1] }) {
			quoted := []rune(c.source[at[0]:at[1]])
			texts = append(texts, string(quoted[1:len(quoted)-1]))
		}
	}
	return texts
}

// Between gives all that was written after one word and before another, or up to the clause's end.
func (c Clause) Between(after, before int) string {
	from := c.Words[after].end
	if before < len(c.Words) {
		return strings.TrimSpace(c.source[from:c.Words[before].start])
	}
	end := c.Words[len(c.Words)-1].end
	end += strings.IndexAny(c.source[end:]+" ", " \t\r\n")
	return strings.TrimRight(strings.TrimSpace(c.source[from:end]), ".,;")
}
