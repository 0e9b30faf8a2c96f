package schemas

import "github.com/invopop/jsonschema"

// ReadRecords reads the tab's visible content as records. It clicks and scrolls nothing.
type ReadRecords struct {
	// Scope is a CSS selector for the parts to read. Without one, the page is read but for its navigation,
	// banner and footer.
	Scope string `json:"scope,omitempty"`
	// Ref, in place of Scope, names the one node to read.
	Ref string `json:"ref,omitempty"`
	// Limit is the most records to give; 0 is no limit.
	Limit int `json:"limit,omitempty"`
}

// PageRecords are a page's records in reading order, those of its frames last.
type PageRecords struct {
	URL     string       `json:"url"`
	Title   string       `json:"title,omitempty"`
	Records []PageRecord `json:"records,omitempty"`
	// Headers holds the column names of each table. They are never empty, and differ within a table.
	Headers [][]string `json:"headers,omitempty"`
	// Omitted counts the records past the limit.
	Omitted int `json:"omitted,omitempty"`
	// Limitations name what could not be read, such as the rows that a virtual list has not drawn.
	Limitations []string `json:"limitations,omitempty"`
	// Incomplete says that one of them means missing records.
	Incomplete bool `json:"incomplete,omitempty"`
}

// RecordKind says what a record was on the page.
type RecordKind string

// The kinds of record.
const (
	RecordRow  RecordKind = "row"
	RecordCard RecordKind = "card"
	RecordItem RecordKind = "item"
	RecordText RecordKind = "text"
)

// JSONSchema lists the kinds.
func (RecordKind) JSONSchema() *jsonschema.Schema {
	return enum(RecordRow, RecordCard, RecordItem, RecordText)
}

// PageRecord is a table row, a card, a list item or a paragraph.
type PageRecord struct {
	Kind RecordKind `json:"kind"`
	// Section is the headings above it, outermost first, joined by " > ".
	Section string `json:"section,omitempty"`
	// Title is a card's heading, or else the words of its first link.
	Title string `json:"title,omitempty"`
	// Text is all its visible words, a line for each block. A row has Cells instead.
	Text string `json:"text,omitempty"`
	// Cells are a row's values, one for each name in Headers[Table].
	Cells []string `json:"cells,omitempty"`
	Table int      `json:"table,omitempty"`
	// Links holds each address once, the title's first.
	Links []RecordLink `json:"links,omitempty"`
}

// RecordLink is a link inside a record.
type RecordLink struct {
	Text string `json:"text,omitempty"`
	Href string `json:"href"`
}
