// Command generate prints the JSON Schema from which the TypeScript types are made.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/invopop/jsonschema"

	"jevbrowser/schemas"
)

// shared reaches every type that TypeScript code uses.
type shared struct {
	NativeReply schemas.NativeReply
	Command     schemas.Command
	Message     schemas.Message
	Spec        schemas.Spec
	Summary     schemas.Summary
	Status      schemas.ServiceStatus
}

func main() {
	reflector := jsonschema.Reflector{ExpandedStruct: true}
	if err := json.NewEncoder(os.Stdout).Encode(reflector.Reflect(shared{})); err != nil {
		log.Fatal(err)
	}
}
