package survey

import (
	"cmp"
	"fmt"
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
		if slices.Max(truths) != unlabelled {
			s.labels[id] = truths
		}
		return nil
	})
	if err != nil {
		return err
	}
	for record := range s.spool.all() {
		if s.labels[record.ID] != nil {
			return nil
		}
	}
	return fmt.Errorf("%s labels none of the records: each row needs a record's id and a field named after a question", s.options.Labels)
}

func labelIn(question provider.Question, written string) int {
	if written == "" {
		return unlabelled
	}
	if level, err := strconv.Atoi(written); question.Type == provider.Score && err == nil && level >= 0 && level < len(question.Options) {
		return level
	}
	if yes, ok := rows.Truth(written); ok && question.Type == provider.Noul {
		written = map[bool]string{true: "yes", false: "no"}[yes]
	}
	names := labelsOf(question)
	if at := slices.Index(names, written); at >= 0 {
		return at
	}
	return slices.IndexFunc(names, func(name string) bool { return rows.SameName(name, written) })
}

// sample adds to each question's samples what the labels say of a record's answers.
func (l labels) sample(id string, marks []mark, samples [][]calibrate.Sample) {
	for q, truth := range l[id] {
		if marks != nil && truth != unlabelled {
			samples[q] = append(samples[q], calibrate.Sample{Confidence: marks[q].confidence(), Right: marks[q].label() == truth})
		}
	}
}
