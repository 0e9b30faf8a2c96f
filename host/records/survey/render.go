package survey

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"jevbrowser/host/records/rows"
)

//go:embed report.html.tmpl
var pageSource string

// palette is how many colours the page has before they repeat.
const palette = 10

// HTML writes the report as one page that loads nothing and runs no script.
func (r *Report) HTML(out io.Writer) error {
	page := template.New("report").Funcs(template.FuncMap{"colour": func(place int) int { return place % palette }})
	return template.Must(page.Parse(pageSource)).Execute(out, r.view())
}

// Markdown writes the report as Markdown.
func (r *Report) Markdown(to io.Writer) error {
	out, v, text := bufio.NewWriter(to), r.view(), rows.Markdown
	fmt.Fprintf(out, "# Survey: %s\n\n", text(v.Task))
	figures := make([][]string, 2)
	for _, f := range v.Figures {
		figures[0], figures[1] = append(figures[0], f.Name), append(figures[1], f.Value)
	}
	rows.MarkdownTable(out, figures)
	if !v.Complete {
		fmt.Fprint(out, "**The survey is incomplete.**\n\n")
	}
	for _, note := range v.Notes {
		fmt.Fprintf(out, "> Note: %s\n\n", text(note))
	}
	for _, question := range v.Questions {
		fmt.Fprintf(out, "## %s\n\nQuestion: %s\n\n", text(question.Name), text(question.Instructions))
		table := [][]string{{"Answer", "Count", "Share"}}
		for _, b := range question.Bars {
			table = append(table, []string{b.Label, b.Count, fmt.Sprintf("%.1f%%", b.Percent)})
		}
		rows.MarkdownTable(out, table)
		fmt.Fprintf(out, "%s %s\n\n", question.Summary, question.Calibration)
	}
	for _, grouping := range v.Groupings {
		grouping.markdown(out)
	}
	for _, ids := range v.IDs {
		fmt.Fprintf(out, "%s: %s\n\n", ids.Name, text(ids.Value))
	}
	fmt.Fprintf(out, "Every record's answers: %s\n", text(v.Archive))
	return out.Flush()
}

func (v groupingView) markdown(out io.Writer) {
	fmt.Fprintf(out, "## By %s\n\n", rows.Markdown(v.Name))
	table, examples := [][]string{{v.Name, "Records"}}, [][]string{{v.Name, "Example", "Excerpt"}}
	for _, column := range v.Columns {
		table[0] = append(table[0], column.Name)
	}
	for _, group := range v.Groups {
		row := []string{group.Value, group.Count}
		for _, cell := range group.Cells {
			row = append(row, cell.Text)
		}
		table = append(table, row)
		for _, example := range group.Examples {
			examples = append(examples, []string{group.Value, example.ID, example.Excerpt})
		}
	}
	rows.MarkdownTable(out, table)
	if len(examples) > 1 {
		rows.MarkdownTable(out, examples)
	}
}
