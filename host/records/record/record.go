// Package record shapes what a page shows into records, and gathers a list's records from page to page.
package record

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

// Of puts each row's cells under their headers, and numbers the records.
func Of(read *schemas.PageRecords) []schemas.Record {
	all := make([]schemas.Record, len(read.Records))
	var fields []rows.Field
	for i, found := range read.Records {
		all[i] = schemas.Record{
			ID: "r" + strconv.Itoa(i+1), Kind: found.Kind, Section: found.Section, Title: found.Title, Text: found.Text, Links: found.Links,
		}
		if found.Kind == schemas.RecordRow && found.Table < len(read.Headers) {
			fields = fields[:0]
			for column, name := range read.Headers[found.Table] {
				if column < len(found.Cells) {
					fields = append(fields, rows.Text(name, found.Cells[column]))
				}
			}
			all[i].Fields = rows.Object(fields)
		}
	}
	return all
}

// Text gives a record's words: for a row, each filled cell after its header.
func Text(record schemas.Record) string {
	if record.Fields == nil {
		return record.Text
	}
	var cells []string
	for name, cell := range gjson.ParseBytes(record.Fields).ForEach {
		if cell.Str != "" {
			cells = append(cells, name.Str+": "+cell.Str)
		}
	}
	return strings.Join(cells, " | ")
}

// Href gives the address of a record's first link, or "".
func Href(record schemas.Record) string {
	if len(record.Links) == 0 {
		return ""
	}
	return record.Links[0].Href
}

// Series is equal for records that could be of one list: those of one kind and, for rows, with the same columns.
func Series(record schemas.Record) string {
	series := string(record.Kind)
	for name := range gjson.ParseBytes(record.Fields).ForEach {
		series += "\n" + name.Str
	}
	return series
}
