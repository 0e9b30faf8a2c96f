package schemas

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

const (
	maxTools           = 30
	maxToolBytes       = 200_000
	maxToolDescription = 600
)

// MaxShownScript is as much of a script as a user is shown for a confirmation.
const MaxShownScript = 1200

var toolID = regexp.MustCompile(`^[^\s"]{1,80}$`)

// PageTool is a script of the caller's. A model sees only its id and description, and can only pick it.
type PageTool struct {
	ID          string `json:"id"`
	Description string `json:"description,omitempty"`
	// Source runs in the page. The value of its last expression, awaited, is saved as evidence.
	Source string `json:"source"`
	// Config reaches the script as globalThis.__JEV_TOOL_CONFIG__.
	Config json.RawMessage `json:"config,omitempty"`
	// ReadOnly is the caller's word that it changes nothing. Any other tool waits for a confirmation each time.
	ReadOnly bool `json:"readOnly,omitempty"`
}

// CheckTools refuses tools that break a limit.
func CheckTools(tools []PageTool) error {
	if len(tools) > maxTools {
		return fmt.Errorf("there are %d tools, and a task takes %d", len(tools), maxTools)
	}
	seen := map[string]bool{}
	for _, tool := range tools {
		switch {
		case !toolID.MatchString(tool.ID) || seen[tool.ID]:
			return fmt.Errorf("the tool %.80q needs an id of its own, of up to 80 characters and without spaces", tool.ID)
		case strings.TrimSpace(tool.Source) == "":
			return fmt.Errorf("the tool %q has no source", tool.ID)
		case len(tool.Source)+len(tool.Config) > maxToolBytes || len(tool.Description) > maxToolDescription:
			return fmt.Errorf("the tool %q may have %d bytes of source and config, and %d of description", tool.ID, maxToolBytes, maxToolDescription)
		}
		seen[tool.ID] = true
	}
	return nil
}
