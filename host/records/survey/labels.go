package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"jevbrowser/host/provider"
	"jevbrowser/host/records/calibrate"
	"jevbrowser/host/records/rows"
)

// labels hold, by a record's id, each question's right answer as a place in labelsOf.
type labels map[string][]int

const unlabelled = -1

func (s *Survey) readLabels() error {
	if s.options.Labels == "" {
		return nil
	}
	spec := s.options.Spec
	s.labels = labels{}
	reader := rows.Reader{Key: spec.Questions[0].ID, Stdin: s.options.Stdin}
	err := reader.Read(s.options.Labels, func(row rows.Row) error {
		id := cmp.Or(rows.String(row.Get(cmp.Or(spec.IDField, "id"))), rows.String(row.Get("id")))
		if id == "" {
			return fmt.Errorf("%s: %s", row.Place(), cmp.Or(row.Fault, "it has no id"))
		}
		truths := make([]int, len(spec.Questions))
		for q, question := range spec.Questions {
			written := rows.String(row.Get(question.ID))
			if truths[q] = labelIn(question, written); truths[q] == unlabelled && written != "" {
				return fmt.Errorf("%s: %s is %.40q: write one of %s", row.Place(), question.ID, written, strings.Join(labelsOf(question), ", "))
			}
		}
		for q, earlier := range s.labels[plain(id)] {
			if earlier != unlabelled && truths[q] != unlabelled && earlier != truths[q] {
				return fmt.Errorf("%s: an earlier row gives %.40q another %s: keep one", row.Place(), id, spec.Questions[q].ID)
			}
			truths[q] = max(truths[q], earlier)
		}
		if slices.Max(truths) != unlabelled {
			s.labels[plain(id)] = truths
		}
		return nil
	})
	if err != nil {
		return err
	}
	strangers := maps.Clone(s.labels)
	for record := range s.spool.all() {
		delete(strangers, plain(record.ID))
	}
	if s.strangers = slices.Sorted(maps.Keys(strangers)); len(strangers) < len(s.labels) {
		return nil
	}
	return fmt.Errorf("%s labels none of the records: each row needs a record's id and a field named after a question", s.options.Labels)
}

// plain drops the point that a spreadsheet or data frame puts after a whole number.
func plain(text string) string {
	if whole, cut := strings.CutSuffix(text, ".0"); cut && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return text
}

// labelIn goes by an answer's name first, since the levels of a score may be called 1 to 5.
func labelIn(question provider.Question, written string) int {
	if written == "" {
		return unlabelled
	}
	if yes, ok := rows.Truth(written); ok && question.Type == provider.Noul {
		written = map[bool]string{true: "yes", false: "no"}[yes]
	}
	names := labelsOf(question)
	if at := slices.Index(names, written); at >= 0 {
		return at
	}
	if at := slices.IndexFunc(names, func(name string) bool { return rows.SameName(name, plain(written)) }); at >= 0 {
		return at
	}
	if level, err := strconv.Atoi(plain(written)); question.Type == provider.Score && err == nil && level >= 0 && level < len(names) {
		return level
	}
	return unlabelled
}

// sample adds to each question's samples what the labels say of a record's answers.
func (l labels) sample(id string, marks []mark, samples [][]calibrate.Sample) {
	for q, truth := range l[plain(id)] {
		if marks != nil && truth != unlabelled {
			samples[q] = append(samples[q], calibrate.Sample{Confidence: marks[q].confidence(), Right: marks[q].label() == truth})
		}
	}
}
