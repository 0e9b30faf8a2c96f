package local

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// stage is a clause with the words that actions have used up, so that no word orders two actions.
type stage struct {
	goal.Clause
	id   string
	used []bool
	// served says that the stage led to an action, or found a control already as it asks.
	served bool
	typed  bool
	// closed says that the stage had its one click, or its collect.
	closed bool
}

func stagesOf(spec *schemas.Spec) []*stage {
	clauses := goal.Parse(strings.Join(spec.Plan, "\n"))
	for _, clause := range goal.Parse(spec.Goal) {
		// A plan replaces the goal's orders, but what the goal forbids stays forbidden.
		if len(spec.Plan) == 0 || clause.Mood == goal.Negated {
			clauses = append(clauses, clause)
		}
	}
	stages := make([]*stage, len(clauses))
	for i, clause := range clauses {
		stages[i] = &stage{Clause: clause, id: fmt.Sprintf("%d. %s", i+1, clause), used: make([]bool, len(clause.Words))}
		stages[i].skipFormerState()
	}
	return stages
}

// skipFormerState uses up the words that say what a control is now, as in "switch from Free to Team".
func (s *stage) skipFormerState() {
	from, to := s.index("from"), s.index("to")
	for i := from; s.Verb == goal.Set && from >= 0 && from+1 < to && i < to; i++ {
		s.used[i] = true
	}
}

// index gives the place of the first of these words that is unused and not quoted, or -1.
func (s *stage) index(words ...string) int {
	for i, word := range s.Words {
		if !s.used[i] && !word.Quoted && slices.Contains(words, word.Text) {
			return i
		}
	}
	return -1
}

// textFor gives the text that the stage dictates for the field that it names at these indexes. Without
// quotation marks only a single word or a proper name counts, since other words describe a text.
func (s *stage) textFor(name []int) string {
	quoted := s.Quotations()
	if len(quoted) == 2 && slices.Contains(s.used, true) {
		quoted = quoted[1:]
	}
	if len(quoted) > 0 {
		if len(quoted) > 1 {
			return ""
		}
		return quoted[0]
	}
	text, first := "", 0
	if to := s.index("to", "with"); to > name[0] && len(s.rest(name...)) > 0 && s.rest(name...)[0] > to {
		text, first = s.Between(to, len(s.Words)), to+1
	} else if in := s.index("into", "in", "as"); s.Verb == goal.Fill && in > s.VerbAt+1 && in < name[0] && len(s.rest(name...)) > 0 && slices.Max(s.rest(name...)) < in {
		text, first = s.Between(s.VerbAt, in), s.VerbAt+1
	}
	words := strings.Fields(text)
	if len(words) == 0 || !s.Words[first].Literal() || len(words) > 1 && slices.ContainsFunc(words, startsLower) {
		return ""
	}
	return text
}

func startsLower(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLower(first)
}

func (s *stage) move(step schemas.Step, probability float64) decide.Move {
	move := decide.Move{Step: step, Probability: probability}
	if s != nil {
		move.Stage = s.id
	}
	return move
}

// record takes in an action that served the stage.
func (s *stage) record(entry schemas.HistoryEntry, values []schemas.Value) {
	s.served = true
	s.typed = s.typed || entry.Op == schemas.OpFill
	s.closed = s.closed || !decide.Edits(entry.Op) || entry.Decider != Name && entry.Op != schemas.OpFill
	if step := entry.Replay; step != nil {
		if step.Text != nil {
			s.use(*step.Text)
		}
		for _, value := range values {
			if value.Label == step.Value {
				s.use(value.Text)
			}
		}
		s.use(step.Option)
		if step.Target != nil {
			s.use(step.Target.Name)
		}
	}
}

// nameWords gives a name's words without articles, or a count such as that of "Cart (2)".
func nameWords(name string) []string {
	if before, count, found := strings.Cut(name, " ("); found && strings.TrimLeft(count, "0123456789") == ")" {
		name = before
	}
	return slices.DeleteFunc(page.Words(name), goal.IsArticle)
}

// spell gives the indexes of the unused words that spell a name from index from on, or nil. Only articles
// may stand between them, unless loose is set.
func (s *stage) spell(name []string, from int, loose bool) []int {
	var at []int
	for i := from; i < len(s.Words) && len(at) < len(name); i++ {
		switch {
		case !s.used[i] && (s.Words[i].Text == name[len(at)] || len(at) == 0 && signsIn(name, s.Words[i].Text)):
			at = append(at, i)
		case len(at) == 0 || !loose && !goal.IsArticle(s.Words[i].Text):
			return nil
		}
	}
	if len(at) < len(name) {
		return nil
	}
	return at
}

// signsIn says whether a word can stand for the first of a name such as "Sign in" or "Log out".
func signsIn(name []string, word string) bool {
	either := []string{"sign", "log"}
	return len(name) > 1 && (name[1] == "in" || name[1] == "out") && slices.Contains(either, name[0]) && slices.Contains(either, word)
}

// find gives the indexes of the first unused words that spell a name, or nil.
func (s *stage) find(name string) []int {
	words := nameWords(name)
	for from := range s.Words {
		if at := s.spell(words, from, false); at != nil {
			return at
		}
	}
	return nil
}

func (s *stage) use(name string) {
	for _, i := range s.find(name) {
		s.used[i] = true
	}
}

// mentions says whether the stage holds a name, used or not.
func (s *stage) mentions(name string) bool {
	return page.HasPhrase(strings.Join(nameWords(s.String()), " "), strings.Join(nameWords(name), " "))
}

// isNameOf says whether the whole stage is a control's name, as "read more" may be.
func (s *stage) isNameOf(node *schemas.Node) bool {
	return slices.Equal(nameWords(s.Span(s.VerbAt, len(s.Words))), nameWords(node.Name))
}

// rest gives the indexes of the words that count and are still unused, but for the verb and those given.
func (s *stage) rest(but ...int) []int {
	var rest []int
	for i, word := range s.Words {
		preamble := i < s.VerbAt && !word.Quoted && !s.Words[s.VerbAt].Pause
		verb := i == s.VerbAt && s.Verb != goal.Unknown && s.Verb != goal.Named
		if !s.used[i] && !preamble && !verb && word.Counts() && !slices.Contains(but, i) {
			rest = append(rest, i)
		}
	}
	return rest
}

// object gives the stretch of the stage that its unused words cover.
func (s *stage) object() string {
	rest := s.rest()
	if len(rest) == 0 {
		return ""
	}
	return s.Span(rest[0], rest[len(rest)-1]+1)
}

// explainedBy says whether a text holds all of the stage's unused words, but for those given.
func (s *stage) explainedBy(text string, but ...int) bool {
	text = page.Fold(text)
	return !slices.ContainsFunc(s.rest(but...), func(i int) bool { return !page.HasPhrase(text, s.Words[i].Text) })
}

// forbidden says whether a negated clause names something. Its words may be inflected: "without saving".
func (t *turn) forbidden(name string) bool {
	return slices.ContainsFunc(t.stages, func(s *stage) bool {
		return s.Mood == goal.Negated && (s.mentions(name) || s.mentions(strings.TrimSuffix(name, "e")+"ing"))
	})
}
