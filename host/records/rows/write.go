package rows

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
)

var (
	// signedNumber starts like a formula, but can only be a value.
	signedNumber = regexp.MustCompile(`^[+-][0-9][0-9.,]*%?$`)
	// formulaStart also looks after a semicolon, tab or line break, where a spreadsheet that expects another
	// separator starts a new cell.
	formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\s\p{Z}"]*[=+\-@＝＋－＠])`)
	markup       = regexp.MustCompile("[\\\\`*\\[\\]<>|~&]|\\b_|_\\b")
)

// CSV writes a table whose cells no spreadsheet runs as formulas.
type CSV struct{ writer *csv.Writer }

// NewCSV starts a table. Call Flush at its end.
func NewCSV(out io.Writer) CSV { return CSV{csv.NewWriter(out)} }

// Write adds a row. An error shows in Flush.
func (c CSV) Write(cells []string) {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		if safe[i] = Printable(cell); !signedNumber.MatchString(cell) {
			safe[i] = formulaStart.ReplaceAllString(safe[i], "$1'$2")
		}
	}
	_ = c.writer.Write(safe)
}

// Flush ends the table.
func (c CSV) Flush() error {
	c.writer.Flush()
	return c.writer.Error()
}

// Printable removes the control characters that would steer a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Markdown gives a text as one line that holds no markup.
func Markdown(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(Printable(text)), " "), `\$0`)
}

// MarkdownTable writes a table whose first row is its header, and a blank line.
func MarkdownTable(out io.Writer, table [][]string) {
	for i, cells := range table {
		for _, cell := range cells {
			fmt.Fprint(out, "| ", Markdown(cell), " ")
		}
		fmt.Fprintln(out, "|")
		if i == 0 {
			fmt.Fprintln(out, strings.Repeat("|---", len(cells))+"|")
		}
	}
	fmt.Fprintln(out)
}
