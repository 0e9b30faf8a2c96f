package rows

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// sampleRows bounds how far down the header may be.
	sampleRows = 50
	// noSeparator stands in for the separator of a table with one column, whose commas are text.
	noSeparator = '\x1f'
)

// layout is how a table is written.
type layout struct {
	separator rune
	// header is the line of the header, and width its number of columns.
	header, width int
	// keyed says that the header holds the expected column.
	keyed bool
	// fit counts the sample's rows that are as wide as the header.
	fit int
}

func newParser(in io.Reader, separator rune) *csv.Reader {
	parser := csv.NewReader(in)
	parser.Comma, parser.FieldsPerRecord, parser.TrimLeadingSpace = separator, -1, separator != '\t'
	return parser
}

// layoutOf finds the separator and the header that explain the sample best.
func layoutOf(sample, key string) layout {
	best := layoutWith(sample, key, noSeparator)
	for _, separator := range []rune{'\t', ';', ',', '|'} {
		switch other := layoutWith(sample, key, separator); {
		case other.width < 2, best.keyed && !other.keyed:
		case other.keyed && !best.keyed, best.width < 2, other.fit > best.fit:
			best = other
		}
	}
	return best
}

func layoutWith(sample, key string, separator rune) layout {
	parser := newParser(strings.NewReader(sample), separator)
	parser.LazyQuotes = true
	var table [][]string
	var lines []int
	for len(table) < sampleRows {
		cells, err := parser.Read()
		if err != nil {
			break
		}
		if line, _ := parser.FieldPos(0); filled(cells) > 0 {
			table, lines = append(table, cells), append(lines, line)
		}
	}
	if len(table) == 0 {
		return layout{separator: separator}
	}
	header, keyed := headerOf(table, key)
	found := layout{separator: separator, header: lines[header], width: len(table[header]), keyed: keyed}
	for _, cells := range table[header:] {
		if len(cells) == found.width {
			found.fit++
		}
	}
	return found
}

// headerOf takes the first row that is as full as most rows, since a title or a note above the header has fewer
// cells. A row that holds the key is the header unless it is such a title, or stands below one as its data.
func headerOf(table [][]string, key string) (header int, keyed bool) {
	counts := make([]int, len(table))
	for i, cells := range table {
		counts[i] = filled(cells)
	}
	usual := slices.Sorted(slices.Values(counts))[len(counts)/2]
	full := slices.IndexFunc(table, func(cells []string) bool {
		// A column of row numbers often has no name.
		return filled(cells) >= usual || cells[0] == "" && filled(cells) == usual-1
	})
	for i, cells := range table {
		holdsKey := placeOf(key, cells) >= 0
		if holdsKey && i > full && counts[i] > 1 && counts[i] <= counts[full] && isData(table, i, key) {
			break
		}
		if holdsKey && (counts[i] > 1 || i == full || len(cells) == 1 && usual == 1 || i == 0 && len(cells) == 1 && i+1 != full) {
			return i, true
		}
	}
	return full, false
}

func placeOf(key string, cells []string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return SameName(cell, key) })
}

// isData says whether a row holds the key as a value, as in a column of message types: it has digits, or another
// row has the key there too.
func isData(table [][]string, row int, key string) bool {
	return strings.ContainsAny(strings.Join(table[row], ""), "0123456789") || slices.ContainsFunc(table, func(other []string) bool {
		return placeOf(key, other) == placeOf(key, table[row]) && !slices.Equal(other, table[row])
	})
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

func (s *source) table(layout layout) error {
	parser := newParser(s, layout.separator)
	var header, names []string
	for {
		cells, parseErr := parser.Read()
		if errors.Is(parseErr, io.EOF) {
			return nil
		}
		if _, inRow := errors.AsType[*csv.ParseError](parseErr); parseErr != nil && !inRow {
			return s.fail(parseErr)
		}
		raw, line, err := s.advance(parser.InputOffset())
		if err != nil {
			return err
		}
		if parseErr != nil {
			cells = lenient(string(raw), layout)
		}
		switch {
		case cells == nil:
			err = s.emit(line, nil, fmt.Sprintf("a quote is not closed, which spoils the lines up to %d", line+strings.Count(string(raw), "\n")))
		case line < layout.header || filled(cells) == 0 || slices.Equal(cells, header):
		case header == nil:
			header, names = cells, Distinct(cells)
		default:
			fields, fault := under(names, cells)
			err = s.emit(line, fields, fault)
		}
		if err != nil {
			return err
		}
	}
}

// lenient reads a single line whose quotes are part of its text, as people type them. It gives nil for more lines.
func lenient(raw string, layout layout) []string {
	if strings.Contains(raw, "\n") {
		return nil
	}
	if cells := strings.Split(raw, string(layout.separator)); len(cells) == layout.width {
		return cells
	}
	parser := newParser(strings.NewReader(raw), layout.separator)
	parser.LazyQuotes = true
	cells, _ := parser.Read()
	return cells
}

// Distinct gives every column a name of its own.
func Distinct(header []string) []string {
	names, taken := make([]string, len(header)), map[string]bool{}
	for i, cell := range header {
		name := strings.TrimSpace(cell)
		if name == "" {
			name = fmt.Sprint("column ", i+1)
		}
		names[i] = name
		for n := 2; taken[names[i]]; n++ {
			names[i] = fmt.Sprint(name, " ", n)
		}
		taken[names[i]] = true
	}
	return names
}

// under puts cells under their columns. Some programs leave out the empty cells at a row's end, or add some.
func under(names, cells []string) (fields []Field, fault string) {
	if len(cells) > len(names) && filled(cells[len(names):]) > 0 {
		return nil, fmt.Sprintf("it has %d cells and the header %d: put quotes around a text that holds the separator", len(cells), len(names))
	}
	if len(cells) == 1 && len(names) > 1 {
		return nil, fmt.Sprintf("it has one cell and the header %d", len(names))
	}
	fields = make([]Field, len(names))
	for i, name := range names {
		fields[i] = Text(name, "")
		if i < len(cells) {
			fields[i].Value.Str = strings.TrimSpace(cells[i])
		}
	}
	return fields, ""
}
