package service

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

func (s *server) export(ctx context.Context, request schemas.ExportRequest) (*schemas.Exported, error) {
	task, err := s.tasks.Task(ctx, schemas.TaskRequest{SessionID: request.SessionID, ID: request.ID})
	if err != nil {
		return nil, err
	}
	file := &schemas.Exported{Name: "jev-findings-" + task.ID[:min(8, len(task.ID))] + "." + request.Format}
	var content strings.Builder
	switch request.Format {
	case "json":
		encoder := json.NewEncoder(&content)
		encoder.SetIndent("", "  ")
		file.Type, err = "application/json", encoder.Encode(task.Evidence)
	case "csv":
		file.Type, err = "text/csv", writeFindings(&content, task.Evidence)
	default:
		err = errors.New("findings are exported as json or csv")
	}
	file.Content = content.String()
	return file, err
}

// writeFindings gives a row to each node that says something. The cells of one table row or card share a group.
func writeFindings(out io.Writer, findings []schemas.Evidence) error {
	// Without the byte order mark, Excel reads the file in a legacy encoding.
	if _, err := io.WriteString(out, "\ufeff"); err != nil {
		return err
	}
	table := rows.NewCSV(out)
	table.Write([]string{"finding", "group", "role", "text", "value", "link", "title", "url", "observedAt"})
	for _, finding := range findings {
		for _, node := range finding.Nodes {
			text, value := strings.TrimSpace(node.Name+" "+node.Text), node.Value
			if node.Checked != nil {
				value = strconv.FormatBool(*node.Checked)
			}
			if text+value+node.Href != "" {
				table.Write([]string{finding.ID, node.Parent, node.Role, text, value, node.Href, finding.Title, finding.URL, finding.ObservedAt.Format(time.RFC3339)})
			}
		}
	}
	return table.Flush()
}
