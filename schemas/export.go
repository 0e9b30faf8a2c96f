package schemas

// ExportRequest asks for a task's findings as a file.
type ExportRequest struct {
	TaskRequest
	Format string `json:"format" jsonschema:"enum=json,enum=csv"`
}

// Exported is a file to save.
type Exported struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Content string `json:"content"`
}
