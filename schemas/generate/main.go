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
	Ask         schemas.StatusRequest
	Run         schemas.RunRequest
	Resume      schemas.ResumeRequest
	Confirm     schemas.ConfirmRequest
	Grant       schemas.GrantRequest
	Sites       schemas.SitesRequest
	Task        schemas.TaskRequest
	Export      schemas.ExportRequest
	Exported    schemas.Exported
	SaveRecipe  schemas.SaveRecipeRequest
	SavedRecipe schemas.SavedRecipe
}

func main() {
	reflector := jsonschema.Reflector{ExpandedStruct: true}
	if err := json.NewEncoder(os.Stdout).Encode(reflector.Reflect(shared{})); err != nil {
		log.Fatal(err)
	}
}
