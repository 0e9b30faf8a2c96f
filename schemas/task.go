package schemas

// The browsers that a task can run in.
const (
	BrowserExtension = "extension"
	BrowserIsolated  = "isolated"
)

// Spec is what a caller asks for.
type Spec struct {
	Goal          string   `json:"goal,omitempty" jsonschema_description:"What to achieve. Optional with steps or recipe"`
	URL           string   `json:"url,omitempty" jsonschema_description:"HTTP(S) start address"`
	Browser       string   `json:"browser,omitempty" jsonschema:"enum=extension,enum=isolated" jsonschema_description:"extension (default): the user's Chrome"`
	Profile       string   `json:"profile,omitempty" jsonschema_description:"Name from jev_status, when several are connected"`
	Plan          []string `json:"plan,omitempty" jsonschema_description:"Stages, one visible outcome each"`
	Values        []Value  `json:"values,omitempty" jsonschema_description:"Exact texts to type"`
	Checks        []Check  `json:"checks,omitempty" jsonschema_description:"What proves success"`
	Secrets       []Secret `json:"secrets,omitempty" jsonschema_description:"Typed only into their origin; never stored"`
	Steps         []Step   `json:"steps,omitempty" jsonschema_description:"Run in order with no model"`
	Files         []File   `json:"files,omitempty" jsonschema_description:"The only files that can be uploaded"`
	Recipe        string   `json:"recipe,omitempty" jsonschema_description:"Saved recipe to replay"`
	SaveAs        string   `json:"saveAs,omitempty" jsonschema_description:"Save as this recipe once completed"`
	AllowOrigins  []string `json:"allowOrigins,omitempty" jsonschema_description:"More sites; *.example.com works"`
	TabURLPrefix  string   `json:"tabUrlPrefix,omitempty" jsonschema_description:"Use the open tab at this address"`
	MaxSteps      int      `json:"maxSteps,omitempty"`
	MaxSeconds    int      `json:"maxSeconds,omitempty"`
	MinConfidence *float64 `json:"minConfidence,omitempty"`
	Headless      bool     `json:"headless,omitempty"`
	DryRun        bool     `json:"dryRun,omitempty"`
	// Tools are described in jev_run's words, which take less room than their schema.
	Tools []PageTool `json:"tools,omitempty" jsonschema:"-"`
}

// Value is a text that the task may type.
type Value struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	// Sensitive keeps the text from the model and the store.
	Sensitive bool `json:"sensitive,omitempty"`
}

// Secret is a text that lives in memory only and goes into one origin only.
type Secret struct {
	Label  string `json:"label"`
	Text   string `json:"text"`
	Origin string `json:"origin"`
}

// File is a file that the task may upload.
type File struct {
	Label string `json:"label"`
	Path  string `json:"path"`
}

// The kinds of check.
const (
	CheckURLContains    = "url_contains"
	CheckURLMatches     = "url_matches"
	CheckTextContains   = "text_contains"
	CheckFieldEquals    = "field_equals"
	CheckControlState   = "control_state"
	CheckCollectedCount = "collected_count"
	CheckQuestion       = "question"
)

// Check is a condition that a fresh observation must meet.
type Check struct {
	Kind  string `json:"kind" jsonschema:"enum=url_contains,enum=url_matches,enum=text_contains,enum=field_equals,enum=control_state,enum=collected_count,enum=question"`
	Value string `json:"value" jsonschema_description:"For control_state: checked, pressed, selected, expanded or disabled, or 'not' before one"`
	Name  string `json:"name,omitempty"`
	Role  string `json:"role,omitempty"`
}

// Target names a node as a person would, or by the ref of an observation.
type Target struct {
	Name   string `json:"name,omitempty"`
	Role   string `json:"role,omitempty"`
	Within string `json:"within,omitempty" jsonschema_description:"Text of its row, card or section"`
	Ref    string `json:"ref,omitempty"`
	// Traits, in a recipe, are further properties by which the node is found again.
	Traits *Traits `json:"traits,omitempty" jsonschema:"-"`
}

// Step is one operation that the caller or a recipe prescribes.
type Step struct {
	Op        Op      `json:"op"`
	Target    *Target `json:"target,omitempty"`
	Text      *string `json:"text,omitempty"`
	Value     string  `json:"value,omitempty" jsonschema_description:"A value's label, in place of text or option"`
	Secret    string  `json:"secret,omitempty"`
	Option    string  `json:"option,omitempty"`
	Checked   *bool   `json:"checked,omitempty"`
	Key       string  `json:"key,omitempty"`
	To        *Target `json:"to,omitempty"`
	At        *Point  `json:"at,omitempty" jsonschema_description:"Place in the target (drag: in to), each 0-1"`
	File      string  `json:"file,omitempty"`
	URL       string  `json:"url,omitempty"`
	Direction string  `json:"direction,omitempty" jsonschema:"enum=up,enum=down,enum=left,enum=right,enum=top,enum=bottom"`
	Width     int     `json:"width,omitempty"`
	Height    int     `json:"height,omitempty"`
	Check     *Check  `json:"check,omitempty"`
	Tool      string  `json:"tool,omitempty" jsonschema:"-"`
	// Limit makes collect gather so many records of the page's list. It gets more by clicking Next, else by scrolling.
	Limit int     `json:"limit,omitempty"`
	Next  *Target `json:"next,omitempty"`
}
