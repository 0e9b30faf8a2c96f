package local

import (
	"fmt"
	"slices"
	"strings"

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
	var clauses []goal.Clause
	for _, text := range spec.Plan {
		clauses = append(clauses, goal.Parse(text)...)
	}
	for _, clause := range goal.Parse(spec.Goal) {
		// A plan replaces the goal's orders, but what the goal forbids stays forbidden.
		if len(spec.Plan) == 0 || clause.Mood == goal.Negated {
			clauses = append(clauses, clause)
		}
	}
	stages := make([]*stage, len(clauses))
	for i, clause := range clauses {
		stages[i] = &stage{Clause: clause, id: fmt.Sprintf("%d. %s", i+1, clause), used: make([]bool, len(clause.Words))}
	}
	return stages
}

func (s *stage) move(step schemas.Step, probability float64) decide.Move {
	move := decide.Move{Step: step, Probability: probability}
	if s != nil {
		move.Stage = s.id
	}
	return move
}

// record takes in an action that served the stage.
func (s *stage) record(entry schemas.HistoryEntry) {
	s.served = true
	s.typed = s.typed || entry.Op == schemas.OpFill
	s.closed = s.closed || !decide.Edits(entry.Op) || entry.Decider != Name && entry.Op != schemas.OpFill
	if step := entry.Replay; step != nil {
		if step.Text != nil {
			s.use(*step.Text)
		}
		s.use(step.Option)
		if step.Target != nil {
			s.use(step.Target.Name)
		}
	}
}

func nameWords(name string) []string { return slices.DeleteFunc(page.Words(name), goal.IsArticle) }

// spell gives the indexes of the unused words that spell a name from index from on, or nil. Only articles
// may stand between them, unless loose is set.
func (s *stage) spell(name []string, from int, loose bool) []int {
	var at []int
	for i := from; i < len(s.Words) && len(at) < len(name); i++ {
		switch {
		case !s.used[i] && s.Words[i].Text == name[len(at)]:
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
