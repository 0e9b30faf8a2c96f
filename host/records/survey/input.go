package survey

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"math"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"jevbrowser/host/records"
	"jevbrowser/host/records/rows"
)

// maxNamed bounds the lists of ids and lines in a report. Counts beside them are always whole.
const maxNamed = 50

// Input says what was read, and what was not.
type Input struct {
	Files        int `json:"files"`
	SkippedFiles int `json:"skipped_files,omitempty"`
	// Rows counts the rows that are not blank, whether or not they became records.
	Rows        int      `json:"rows"`
	ParseErrors int      `json:"parse_errors"`
	BadLines    []string `json:"bad_lines,omitempty"`
	// EmptyTexts counts the rows with nothing to judge, and WholeRows those that lack the text field.
	EmptyTexts     int `json:"empty_texts,omitempty"`
	WholeRows      int `json:"whole_rows,omitempty"`
	RepeatedIDs    int `json:"repeated_ids,omitempty"`
	TruncatedTexts int `json:"truncated_texts"`
	// Omitted counts the records beyond the limit, and Truncated says that there are some.
	Omitted   int  `json:"omitted,omitempty"`
	Truncated bool `json:"truncated"`
}

// digest identifies what Jev reads of a record, so that equal records are paid for once.
type digest [16]byte

// entry is a record as the spool holds it.
type entry struct {
	ID string
	// Digest is a slice, which gob copies whole.
	Digest  []byte
	Content []byte
}

func (e entry) digest() digest { return digest(e.Digest) }

func (e entry) text() string { return gjson.GetBytes(e.Content, "text").Str }

// kept gives the values of the kept fields.
func (e entry) kept(names []string) []string {
	values := make([]string, len(names))
	if len(names) > 0 {
		fields := gjson.GetBytes(e.Content, "fields").Map()
		for i, name := range names {
			values[i] = rows.String(fields[name])
		}
	}
	return values
}

// spool holds the records in a temporary file: a survey passes over them several times, and they may not fit in
// memory or may have come through a pipe.
type spool struct {
	Input
	file  *os.File
	count int
	// firstEmpty and firstWhole are examples for the notes.
	firstEmpty, firstWhole string
	// err is the first failure of a pass.
	err error
}

func (s *spool) close() {
	s.file.Close()
	os.Remove(s.file.Name())
}

// all passes over the records. A failure ends the pass, and is left in err.
func (s *spool) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		decoder := gob.NewDecoder(bufio.NewReaderSize(io.NewSectionReader(s.file, 0, math.MaxInt64), 1<<16))
		for range s.count {
			var record entry
			if err := decoder.Decode(&record); err != nil {
				s.err = fmt.Errorf("cannot read the records back from the temporary folder: %w", err)
				return
			}
			if !yield(record) {
				return
			}
		}
	}
}

// intake turns rows into the spool's entries.
type intake struct {
	*spool
	options   Options
	encoder   *gob.Encoder
	textField string
	// seen holds hashes of the ids, which take less room than they.
	seen map[uint64]bool
	seed maphash.Seed
	// unmet are the fields that the user named and no row has shown yet, and fields those of the first row.
	unmet  []string
	fields string
}

func readInput(ctx context.Context, options Options) (*spool, error) {
	file, err := os.CreateTemp("", "jev-survey-")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, not even a killed run leaves the records behind.
	os.Remove(file.Name())
	out := bufio.NewWriterSize(file, 1<<16)
	spec := options.Spec
	in := intake{
		spool: &spool{file: file}, options: options, encoder: gob.NewEncoder(out), textField: cmp.Or(spec.TextField, "text"),
		seen: map[uint64]bool{}, seed: maphash.MakeSeed(),
		unmet: slices.DeleteFunc(append([]string{spec.TextField, spec.IDField}, spec.Keep...), func(name string) bool {
			return name == "" || name == "text" || name == "id"
		}),
	}
	reader := rows.Reader{Key: in.textField, Stdin: options.Stdin, Except: []string{options.SpecPath, options.Labels, options.Export}}
	for _, path := range options.Inputs {
		if err == nil {
			err = reader.Read(path, func(row rows.Row) error { return cmp.Or(ctx.Err(), in.add(row)) })
		}
	}
	in.Files, in.SkippedFiles = reader.Files, reader.Skipped
	if err := cmp.Or(err, out.Flush(), in.check()); err != nil {
		in.close()
		return nil, err
	}
	return in.spool, nil
}

func (in *intake) check() error {
	switch {
	case in.fields != "" && len(in.unmet) > 0:
		return fmt.Errorf("no record has the field %q; the first has %s", in.unmet[0], in.fields)
	case in.count > 0:
		return nil
	case in.ParseErrors > 0:
		return fmt.Errorf("no record could be read: %s", in.BadLines[0])
	case in.EmptyTexts > 0:
		return fmt.Errorf("the field %q is empty in every record: name another with --text-field (the first has %s)", in.textField, in.fields)
	}
	return errors.New("the input holds no records: give JSONL, JSON, CSV, TSV or text files")
}

func (in *intake) add(row rows.Row) error {
	in.Rows++
	if row.Fault != "" {
		if in.ParseErrors++; len(in.BadLines) < maxNamed {
			in.BadLines = append(in.BadLines, row.Place()+": "+row.Fault)
		}
		return nil
	}
	if in.fields == "" {
		in.fields = row.Names()
	}
	in.unmet = slices.DeleteFunc(in.unmet, func(name string) bool { return row.Get(name).Exists() })
	text := in.textOf(row)
	switch {
	case text == "":
		if in.EmptyTexts++; in.firstEmpty == "" {
			in.firstEmpty = row.Place()
		}
		return nil
	case in.count == in.options.MaxRecords:
		in.Omitted, in.Truncated = in.Omitted+1, true
		return nil
	}
	content := in.contentOf(row, text)
	sum := sha256.Sum256(content)
	in.count++
	return in.encoder.Encode(entry{ID: in.idOf(row), Digest: sum[:len(digest{})], Content: content})
}

func (in *intake) idField() string { return cmp.Or(in.options.Spec.IDField, "id") }

// textOf gives the text field. Unless the user named that field, a row without it is judged as a whole.
func (in *intake) textOf(row rows.Row) string {
	if value := row.Get(in.textField); value.Exists() || in.textField != "text" {
		return rows.String(value)
	}
	fields := slices.Clone(row.Fields)
	if at := row.Find(in.idField()); at >= 0 {
		fields = slices.Delete(fields, at, at+1)
	}
	if len(fields) == 0 {
		return ""
	}
	if in.WholeRows++; in.firstWhole == "" {
		in.firstWhole = row.Place() + " has " + row.Names()
	}
	return string(rows.Object(fields))
}

func (in *intake) contentOf(row rows.Row, text string) []byte {
	text, cut := records.Clip(text, in.options.MaxChars)
	if cut {
		in.TruncatedTexts++
	}
	fields := []rows.Field{rows.Text("text", text)}
	var kept []rows.Field
	for _, name := range in.options.Spec.Keep {
		if value := row.Get(name); value.Exists() {
			kept = append(kept, rows.Field{Name: name, Value: value})
		}
	}
	if kept != nil {
		fields = append(fields, rows.Field{Name: "fields", Value: gjson.ParseBytes(rows.Object(kept))})
	}
	return rows.Object(fields)
}

func (in *intake) idOf(row rows.Row) string {
	given := rows.String(row.Get(in.idField()))
	switch {
	case given != "":
	case row.Line == 0:
		given = row.Source
	default:
		given = fmt.Sprint(row.Source, "#", row.Number)
	}
	id := given
	for n := in.count; in.seen[maphash.String(in.seed, id)]; n++ {
		id = fmt.Sprint(given, "#", n)
	}
	if id != given {
		in.RepeatedIDs++
	}
	in.seen[maphash.String(in.seed, id)] = true
	return id
}

// notes put into words whatever was left out or changed.
func (s *spool) notes(options Options) []string {
	notes := []string{}
	note := func(count int, format string, details ...any) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf(format+": %d.", append(details, count)...))
		}
	}
	if options.Spec.unknown != "" {
		notes = append(notes, "The spec has an "+options.Spec.unknown+", which was ignored.")
	}
	note(s.Omitted, "Records left out beyond --max-records %d", options.MaxRecords)
	note(s.ParseErrors, "Lines that could not be read")
	notes = append(notes, s.BadLines[:min(len(s.BadLines), 5)]...)
	note(s.EmptyTexts, "Rows left out for having no text (the first is %s)", s.firstEmpty)
	note(s.WholeRows, "Rows judged whole for lack of a text field, which --text-field can name (%s)", s.firstWhole)
	note(s.TruncatedTexts, "Texts cut at --max-chars %d", options.MaxChars)
	note(s.RepeatedIDs, "Repeated ids, which got # and a number")
	note(s.SkippedFiles, "Files passed over for their type")
	return notes
}
