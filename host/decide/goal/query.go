package goal

import "slices"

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
		// With no verb to go by, the whole clause may be what is looked for.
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
