package extract

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"jevbrowser/host/records/record"
	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

// Formats are those that Write knows.
var Formats = []string{"json", "jsonl", "csv", "md", "text"}

// Write prints a result in one of Formats.
func Write(to io.Writer, result *schemas.Extraction, format string) error {
	out := bufio.NewWriter(to)
	switch format {
	case "json":
		fmt.Fprintf(out, "%s\n", rows.Encode(result))
	case "csv":
		table := rows.NewCSV(out)
		for _, cells := range tabulate(result.Records) {
			table.Write(cells)
		}
		if err := table.Flush(); err != nil {
			return err
		}
	case "md":
		writeMarkdown(out, result.Records)
	default:
		writeLines(out, *result, format == "text")
	}
	return out.Flush()
}

// writeLines gives each record a line of JSON, or each of its fields a line of text. A selection starts with its summary.
func writeLines(out io.Writer, result schemas.Extraction, plain bool) {
	lines := result.Excerpts
	for _, r := range result.Records {
		lines = append(lines, rows.Encode(r))
	}
	if result.Records, result.Excerpts = nil, nil; result.Selection != nil {
		fmt.Fprintf(out, "{\"meta\":%s}\n", rows.Encode(result))
	}
	for _, line := range lines {
		if !plain {
			fmt.Fprintf(out, "%s\n", line)
			continue
		}
		for name, value := range gjson.ParseBytes(line).ForEach {
			fmt.Fprintln(out, rows.Printable(name.Str+": "+strings.ReplaceAll(value.String(), "\n", "\n  ")))
		}
		fmt.Fprintln(out)
	}
}

// tabulate gives a header and a row for each record: the page's own columns first, then those of JEV's that say something.
func tabulate(list []schemas.Record) [][]string {
	const (
		ofPage = iota
		ofRecord
		ofAnswers
	)
	type column struct {
		group int
		name  string
	}
	varies := func(of func(schemas.Record) string) bool {
		return slices.ContainsFunc(list, func(r schemas.Record) bool { return of(r) != of(list[0]) })
	}
	kinds, sections := varies(func(r schemas.Record) string { return string(r.Kind) }), varies(func(r schemas.Record) string { return r.Section })
	var columns []column
	known, cells := map[column]bool{}, make([]map[column]string, len(list))
	for i, r := range list {
		cells[i] = map[column]string{}
		set := func(group int, name, value string, wanted bool) {
			if key := (column{group, name}); wanted {
				if cells[i][key] = value; !known[key] {
					columns, known[key] = append(columns, key), true
				}
			}
		}
		for name, value := range gjson.ParseBytes(r.Fields).ForEach {
			set(ofPage, name.Str, value.Str, true)
		}
		set(ofRecord, "title", r.Title, r.Title != "")
		set(ofRecord, "text", r.Text, r.Text != "")
		set(ofRecord, "href", record.Href(r), r.Links != nil)
		set(ofRecord, "section", r.Section, sections)
		set(ofRecord, "kind", string(r.Kind), kinds)
		set(ofAnswers, "decision", r.Decision, r.Decision != "")
		for name, value := range gjson.ParseBytes(r.Answers).ForEach {
			set(ofAnswers, "answer "+name.Str, value.String(), true)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	slices.SortStableFunc(columns, func(a, b column) int { return a.group - b.group })
	table := make([][]string, 1+len(list))
	for _, key := range columns {
		table[0] = append(table[0], key.name)
		for i := range list {
			table[1+i] = append(table[1+i], cells[i][key])
		}
	}
	table[0] = rows.Distinct(table[0])
	return table
}

// writeMarkdown gives tables as tables, cards and items as lists and text as paragraphs, under their sections.
func writeMarkdown(out io.Writer, list []schemas.Record) {
	for section := ""; len(list) > 0; {
		first, series, count := list[0], record.Series(list[0]), 1
		for count < len(list) && list[count].Section == first.Section && record.Series(list[count]) == series {
			count++
		}
		if first.Section != section {
			section = first.Section
			fmt.Fprintf(out, "## %s\n\n", rows.Markdown(section))
		}
		if first.Kind == schemas.RecordRow {
			rows.MarkdownTable(out, tabulate(list[:count]))
		} else {
			for _, r := range list[:count] {
				fmt.Fprintln(out, markdownLine(r))
			}
			if first.Kind != schemas.RecordText {
				fmt.Fprintln(out)
			}
		}
		list = list[count:]
	}
}

var inAddress = strings.NewReplacer("<", "%3C", ">", "%3E", " ", "%20")

func markdownLine(r schemas.Record) string {
	line := rows.Markdown(strings.ReplaceAll(r.Text, "\n", " · "))
	if href := record.Href(r); strings.HasPrefix(href, "http") {
		line += " <" + inAddress.Replace(rows.Printable(href)) + ">"
	}
	if r.Decision == review {
		line += " (review)"
	}
	if strings.IndexAny(line, "#+-=") == 0 {
		line = `\` + line
	}
	if r.Kind == schemas.RecordText {
		return line + "\n"
	}
	return "- " + line
}
