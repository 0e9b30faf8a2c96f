package schemas

import "encoding/json"

// ExtractRequest reads a page as records: the one at URL, or with an ID the one in that task's tab.
type ExtractRequest struct {
	TaskRequest
	URL          string   `json:"url,omitempty"`
	Browser      string   `json:"browser,omitempty"`
	Headless     bool     `json:"headless,omitempty"`
	Profile      string   `json:"profile,omitempty"`
	AllowOrigins []string `json:"allowOrigins,omitempty"`
	// Collected gives the records that the task's collect steps saved, in place of its page.
	Collected bool `json:"collected,omitempty"`
	ReadRecords

	// Task, or an analysis spec, has Jev select among the records.
	Task     string          `json:"task,omitempty"`
	Analysis json.RawMessage `json:"analysis,omitempty"`
	Workers  int             `json:"workers,omitempty"`
	// ExcerptChars, when set, gives a selection as the spec's excerpts, with at most so many characters of text.
	ExcerptChars int `json:"excerptChars,omitempty"`
	// Cursor, from an earlier result in ViewPaged, gives its next page and needs no other field.
	Cursor string `json:"cursor,omitempty"`
	Caller Caller `json:"caller,omitzero"`
}

// Extraction is a page's records, or those that Jev kept of them.
type Extraction struct {
	// OK says that Jev answered, where it was asked. Complete says that no record was left out or needs review.
	OK       bool   `json:"ok"`
	Complete bool   `json:"complete"`
	URL      string `json:"url,omitempty"`
	Title    string `json:"title,omitempty"`
	// Total counts the records that were read, and Omitted those past the limit.
	Total   int      `json:"total"`
	Omitted int      `json:"omitted,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	*Selection
	Records  []Record          `json:"records,omitzero"`
	Excerpts []json.RawMessage `json:"excerpts,omitzero"`
	// Cursor is set while there are more pages.
	Cursor    string `json:"cursor,omitempty"`
	Untrusted string `json:"untrusted,omitempty"`
}

// Selection is Jev's verdict on records. In a page of a result, its lists name that page's records.
type Selection struct {
	SelectedIDs []string `json:"selected_ids"`
	ReviewIDs   []string `json:"review_ids"`
	Excluded    int      `json:"excluded_count"`
	// Status is NEEDS_CONTEXT when the spec lacks the context that it requires.
	Status         string   `json:"status,omitempty"`
	MissingContext []string `json:"missing_context,omitempty"`
	Usage          Usage    `json:"usage"`
}

// Record is a table row, a card, a list item or a paragraph, as callers get it.
type Record struct {
	ID      string     `json:"id"`
	Kind    RecordKind `json:"kind"`
	Section string     `json:"section,omitempty"`
	Title   string     `json:"title,omitempty"`
	Text    string     `json:"text,omitempty"`
	// Fields is a row's object of column names and cells, in the table's order.
	Fields json.RawMessage `json:"fields,omitempty"`
	Links  []RecordLink    `json:"links,omitempty"`
	// Partial marks a record that was cut to fit a reply.
	Partial bool `json:"partial,omitempty"`

	// Decision is MATCH or REVIEW, and Answers an object of the answers that led to it.
	Decision      string          `json:"decision,omitempty"`
	Answers       json.RawMessage `json:"answers,omitempty"`
	ReviewReasons []string        `json:"review_reasons,omitempty"`
}
