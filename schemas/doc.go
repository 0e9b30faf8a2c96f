// Package schemas holds the type of every message, task and result. It is the one source: the
// TypeScript types and the JSON Schema of the MCP tools are generated from it.
package schemas

import "github.com/invopop/jsonschema"

// Version is the product's version.
const Version = "0.1.0"

// NativeHostName is the name under which Chrome starts the native host.
const NativeHostName = "jev_browser.host"

func enum[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}
