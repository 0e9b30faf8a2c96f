package research

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"jevbrowser/host/records/record"
	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

// Item is a JSON object that a query found, with its fields in their order.
type Item []rows.Field

// MarshalJSON writes the object.
func (item Item) MarshalJSON() ([]byte, error) { return rows.Object(item), nil }

// get follows a dotted path, whatever the case and spacing of its names.
func (item Item) get(path string) gjson.Result {
	if value := gjson.GetBytes(rows.Object(item), path); value.Exists() {
		return value
	}
	return rows.Row{Fields: item}.Get(path)
}

// with gives a copy in which the field has this value.
func (item Item) with(name string, value any) Item {
	others := slices.DeleteFunc(slices.Clone(item), func(field rows.Field) bool { return field.Name == name })
	return append(others, rows.Value(name, value))
}

// has says whether a path leads to more than nothing, false, zero or an empty text or list.
func (item Item) has(path string) bool {
	return !slices.Contains([]string{"", "false", "0", "[]", `""`, "null"}, item.get(path).Raw)
}

// identified gives an item without an id its address as one, or else a digest of its content.
func identified(item Item) Item {
	if rows.String(item.get("id")) != "" {
		return item
	}
	sum := sha256.Sum256(rows.Object(item))
	return item.with("id", cmp.Or(item.get("url").Str, item.get("uri").Str, fmt.Sprintf("%x", sum[:8])))
}

// itemsIn reads a tool's result: a list, or an object with `items`. Tools also return either as a JSON text.
func itemsIn(result gjson.Result) (items []Item, ok bool) {
	if result.Type == gjson.String && gjson.Valid(result.Str) {
		result = gjson.Parse(result.Str)
	}
	if result.IsObject() {
		result = result.Get("items")
	}
	if !result.IsArray() {
		return nil, false
	}
	for _, value := range result.Array() {
		if value.IsObject() {
			items = append(items, identified(rows.FieldsOf(value)))
		} else if value.Type != gjson.Null {
			items = append(items, identified(Item{rows.Text("text", value.String())}))
		}
	}
	return items, true
}

func itemOf(r schemas.Record) Item {
	text, href := record.Text(r), record.Href(r)
	sum := sha256.Sum256(rows.Encode([]string{text, href}))
	item := Item{rows.Text("id", fmt.Sprintf("%x", sum[:8])), rows.Text("title", r.Title), rows.Text("text", text), rows.Text("url", href)}
	item = append(item, rows.Value("links", r.Links), rows.Value("fields", r.Fields))
	return slices.DeleteFunc(item, func(field rows.Field) bool { return field.Value.String() == "" })
}

func distinct(items []Item) []Item {
	seen := map[string]bool{}
	return slices.DeleteFunc(append([]Item{}, items...), func(item Item) bool {
		id := rows.String(item.get("id"))
		again := seen[id]
		seen[id] = true
		return again
	})
}
