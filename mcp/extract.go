package mcp

import (
	"context"
	"encoding/json"

	"github.com/invopop/jsonschema"
	"github.com/mark3labs/mcp-go/server"

	"jevbrowser/schemas"
)

type extractArguments struct {
	schemas.SessionArgument
	URL       string   `json:"url,omitempty"`
	ID        string   `json:"id,omitempty"`
	Collected bool     `json:"collected,omitempty"`
	Browser   string   `json:"browser,omitempty"`
	Profile   string   `json:"profile,omitempty"`
	Scope     string   `json:"scope,omitempty"`
	Limit     int      `json:"maxRecords,omitempty"`
	Task      string   `json:"task,omitempty"`
	Analysis  analysis `json:"analysis,omitzero"`
	Cursor    string   `json:"cursor,omitempty"`
}

// analysis stays as it was written. Its fields are in the manual, since few calls need them.
type analysis struct{ json.RawMessage }

// JSONSchema asks for an object.
func (analysis) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Type: "object"} }

func (t tools) extractTool() server.ServerTool {
	return tool("jev_extract", "Read table rows, cards, lists and text as records, clicking nothing: from url, a task's tab (id), "+
		"or what its collect steps saved (id, collected). scope: CSS. With task, Jev selects the records that fit. "+
		"Pass a result's cursor for more.", reads, t.extract)
}

func (t tools) extract(ctx context.Context, a extractArguments) (*schemas.Extraction, error) {
	return t.service.Extract(ctx, schemas.ExtractRequest{
		TaskRequest: schemas.TaskRequest{SessionID: t.sessionOf(a.SessionArgument), ID: a.ID, View: schemas.ViewPaged},
		URL:         a.URL, Browser: a.Browser, Headless: true, Profile: a.Profile, Collected: a.Collected,
		ReadRecords: schemas.ReadRecords{Scope: a.Scope, Limit: a.Limit},
		Task:        a.Task, Analysis: a.Analysis.RawMessage, Cursor: a.Cursor,
	})
}
