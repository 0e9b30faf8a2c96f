package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"jevbrowser/host/records/extract"
	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

func (s *server) export(ctx context.Context, request schemas.ExportRequest) (*schemas.Exported, error) {
	task, err := s.tasks.Task(ctx, schemas.TaskRequest{SessionID: request.SessionID, ID: request.ID})
	if err != nil {
		return nil, err
	}
	file := &schemas.Exported{Name: fmt.Sprintf("jev-findings-%.8s.%s", task.ID, request.Format)}
	var content strings.Builder
	switch request.Format {
	case "json":
		encoder := json.NewEncoder(&content)
		encoder.SetIndent("", "  ")
		file.Type, err = "application/json", encoder.Encode(task.Evidence)
	case "csv":
		content.WriteString("\ufeff") // or Excel reads it in a legacy encoding
		file.Type, err = "text/csv", extract.Write(&content, &schemas.Extraction{Records: findingRows(task.Evidence)}, "csv")
	default:
		err = errors.New("findings are exported as json or csv")
	}
	file.Content = content.String()
	return file, err
}

// findingRows gives a row to each gathered record, to each node that says something and to each item of a
// tool's result, with the address where it was found.
func findingRows(findings []schemas.Evidence) []schemas.Record {
	var all []schemas.Record
	for _, finding := range findings {
		first := len(all)
		all = append(all, finding.Records...)
		for _, node := range finding.Nodes {
			if row, says := nodeRow(node); says {
				all = append(all, row)
			}
		}
		if finding.Tool != "" {
			for _, item := range gjson.Parse(finding.Snapshot).Array() {
				all = append(all, schemas.Record{Kind: schemas.RecordText, Text: cmp.Or(item.Str, item.Raw)})
			}
		}
		for i := first; i < len(all); i++ {
			all[i].Fields = withField(all[i].Fields, "found at", finding.URL)
		}
	}
	return all
}

func nodeRow(node *schemas.Node) (row schemas.Record, says bool) {
	row = schemas.Record{Kind: schemas.RecordText, Text: strings.TrimSpace(node.Name + " " + node.Text)}
	value := node.Value
	if node.Checked != nil {
		value = strconv.FormatBool(*node.Checked)
	}
	// The cells of one table row or card share a group.
	row.Fields = withField(withField(nil, "group", node.Parent), "role", node.Role)
	if value != "" {
		row.Fields = withField(row.Fields, "value", value)
	}
	if node.Href != "" {
		row.Links = []schemas.RecordLink{{Href: node.Href}}
	}
	return row, row.Text+value+node.Href != ""
}

// withField adds to a JSON object, keeping its order and any field of the same name.
func withField(object json.RawMessage, name, value string) json.RawMessage {
	for gjson.GetBytes(object, name).Exists() {
		name += "_"
	}
	earlier := strings.TrimSuffix(strings.TrimPrefix(string(object), "{"), "}")
	if earlier != "" {
		earlier += ","
	}
	return fmt.Appendf(nil, "{%s%s:%s}", earlier, rows.Encode(name), rows.Encode(value))
}
