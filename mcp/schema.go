package mcp

import (
	"encoding/json"
	"slices"

	"github.com/invopop/jsonschema"

	"jevbrowser/schemas"
)

// schemaOf gives the JSON Schema of a tool's arguments. Every byte of it is spent from the calling agent's
// context, so it leaves out what the service checks anyway.
func schemaOf[Arguments any]() json.RawMessage {
	reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true, AllowAdditionalProperties: true}
	schema := reflector.Reflect(new(Arguments))
	schema.Version = ""
	trim(schema, true)
	encoded, _ := json.Marshal(schema) // A schema always encodes.
	return encoded
}

// sameAs names the fields of a step whose shape is spelled out beside them.
var sameAs = map[string]string{"to": "A target", "next": "A target", "check": "As in checks"}

// trim keeps one description of each field: a patch repeats the arguments of jev_run.
func trim(schema *jsonschema.Schema, described bool) {
	if schema == nil {
		return
	}
	if !described {
		schema.Description = ""
	}
	if slices.Contains(schema.Enum, any(string(schemas.OpClick))) {
		schema.Enum = slices.DeleteFunc(schema.Enum, func(op any) bool { return !slices.Contains(schemas.StepOps, schemas.Op(op.(string))) })
	}
	trim(schema.Items, described)
	for pair := schema.Properties.Oldest(); pair != nil; pair = pair.Next() {
		if shape, repeats := sameAs[pair.Key]; repeats {
			pair.Value = &jsonschema.Schema{Type: "object", Description: shape}
		} else {
			trim(pair.Value, described && pair.Key != "patch")
		}
	}
}
