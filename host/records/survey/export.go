package survey

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/records/rows"
)

// export writes every record's answers: to the archive, and as CSV where the user asked for it.
type export struct {
	spec    Spec
	archive *os.File
	lines   *bufio.Writer
	// draft becomes the file at path once it is whole, so that a failed run spoils no earlier export.
	draft    *os.File
	path     string
	table    rows.CSV
	finished bool
}

func (s *Survey) openExport() (e *export, err error) {
	options := s.options
	e = &export{spec: options.Spec, path: options.Export}
	if slices.ContainsFunc(append([]string{options.SpecPath, options.Labels}, options.Inputs...), func(path string) bool { return rows.SameFile(path, e.path) }) {
		return nil, fmt.Errorf("--export would overwrite %s, which the survey reads: name another file", e.path)
	}
	if e.archive, err = os.CreateTemp(options.Folder, time.Now().Format("20060102-150405-*.jsonl")); err != nil {
		return nil, err
	}
	e.lines = bufio.NewWriterSize(e.archive, 1<<16)
	if e.path == "" {
		return e, nil
	}
	if e.draft, err = os.CreateTemp(filepath.Dir(e.path), ".jev-export-"); err != nil {
		e.discard()
		return nil, fmt.Errorf("cannot write %s: %w", e.path, err)
	}
	// Without the mark, spreadsheets read the file in a local encoding.
	_, err = e.draft.WriteString("\uFEFF")
	header := slices.Concat([]string{"id", "status"}, e.spec.Keep)
	for _, question := range e.spec.Questions {
		header = append(header, question.ID, question.ID+"_confidence")
	}
	e.table = rows.NewCSV(e.draft)
	e.table.Write(rows.Distinct(append(header, "text")))
	return e, err
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func (e *export) write(record entry, kept []string, outcome string, marks []mark) {
	line := gjson.AppendJSONString(append(e.lines.AvailableBuffer(), `{"id":`...), record.ID)
	line = append(line, `,"status":"`+outcome+`","answers":{`...)
	answers := make([]string, 2*len(e.spec.Questions))
	for q, m := range marks {
		question := e.spec.Questions[q]
		if q > 0 {
			line = append(line, ',')
		}
		line = append(gjson.AppendJSONString(line, question.ID), `:{"`+question.Type+`":`...)
		if question.Type == provider.Choice {
			answers[2*q] = question.Options[m.label()].Key
			line = gjson.AppendJSONString(line, answers[2*q])
		} else {
			answers[2*q] = decimal(m.number())
			line = append(line, answers[2*q]...)
		}
		answers[2*q+1] = decimal(m.confidence())
		line = append(line, `,"confidence":`+answers[2*q+1]+"}"...)
	}
	_, _ = e.lines.Write(append(line, "}}\n"...))
	if e.draft != nil {
		e.table.Write(slices.Concat([]string{record.ID, outcome}, kept, answers, []string{record.text()}))
	}
}

// finish gives the archive's path.
func (e *export) finish() (string, error) {
	err := cmp.Or(e.lines.Flush(), e.archive.Close())
	if err == nil && e.draft != nil {
		if err = cmp.Or(e.table.Flush(), e.draft.Close()); err == nil {
			err = os.Rename(e.draft.Name(), e.path)
		}
	}
	e.finished = err == nil
	return e.archive.Name(), err
}

// discard removes the files, unless they were finished.
func (e *export) discard() {
	for _, file := range []*os.File{e.archive, e.draft} {
		if file != nil && !e.finished {
			file.Close()
			os.Remove(file.Name())
		}
	}
}
