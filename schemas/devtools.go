package schemas

// What devtools can show or do.
const (
	ShowConsole    = "console"
	ShowNetwork    = "network"
	ShowRequest    = "request"
	ShowScreenshot = "screenshot"
	DoEvaluate     = "evaluate"
)

// OpEvaluate runs the caller's script. Only devtools lead to it.
const OpEvaluate Op = "evaluate"

// DevtoolsArguments say what to show of a task's tab.
type DevtoolsArguments struct {
	Action      string `json:"action" jsonschema:"enum=console,enum=network,enum=request,enum=screenshot,enum=evaluate"`
	Filter      string `json:"filter,omitempty" jsonschema_description:"Text in the message or address"`
	ErrorsOnly  bool   `json:"errorsOnly,omitempty"`
	Step        *int   `json:"step,omitempty" jsonschema_description:"0 is the first load"`
	Request     int    `json:"request,omitempty" jsonschema_description:"Id from network, for headers and bodies"`
	Target      string `json:"target,omitempty" jsonschema_description:"Ref or name of the element to picture"`
	Width       int    `json:"width,omitempty"`
	Height      int    `json:"height,omitempty"`
	FullPage    bool   `json:"fullPage,omitempty"`
	ColorScheme string `json:"colorScheme,omitempty" jsonschema:"enum=light,enum=dark"`
	Script      string `json:"script,omitempty" jsonschema_description:"JavaScript expression. Needs jev_confirm except on localhost"`
}

// DevtoolsRequest is DevtoolsArguments for one task.
type DevtoolsRequest struct {
	TaskRequest
	DevtoolsArguments
}

// DevtoolsResult holds the fields that go with the action.
type DevtoolsResult struct {
	Console  []ConsoleEntry `json:"console,omitzero"`
	Requests []RequestEntry `json:"requests,omitzero"`
	Request  *RequestDetail `json:"request,omitempty"`
	// Image is a PNG.
	Image []byte `json:"image,omitempty"`
	// Value is what a script gave, as JSON.
	Value string `json:"value,omitempty"`
	// Task is set when the script waits for a confirmation.
	Task *Summary `json:"task,omitempty"`
	// Total counts the entries that match, and Dropped the older ones that the browser no longer keeps.
	Total     int    `json:"total,omitempty"`
	Dropped   int    `json:"dropped,omitempty"`
	More      string `json:"more,omitempty"`
	Untrusted string `json:"untrusted,omitempty"`
}

// ConsoleEntry is a console message or an uncaught error.
type ConsoleEntry struct {
	// Step is the history entry whose action came last before it.
	Step int `json:"step"`
	// Level is debug, log, info, warning, error or uncaught.
	Level  string `json:"level"`
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`
}

// RequestEntry is a network request. With neither status nor failure it is still under way.
type RequestEntry struct {
	ID      int     `json:"id"`
	Step    int     `json:"step"`
	Method  string  `json:"method"`
	URL     string  `json:"url"`
	Type    string  `json:"type"`
	Status  int     `json:"status,omitempty"`
	Failure string  `json:"failure,omitempty"`
	Ms      float64 `json:"ms,omitempty"`
	Bytes   int     `json:"bytes,omitempty"`
	// Failed marks an error status, or a failure other than the page's own cancelling.
	Failed bool `json:"failed,omitempty"`
}

// RequestDetail is a request with its headers and bodies.
type RequestDetail struct {
	RequestEntry
	RequestHeaders  map[string]string `json:"requestHeaders,omitempty"`
	RequestBody     string            `json:"requestBody,omitempty"`
	ResponseHeaders map[string]string `json:"responseHeaders,omitempty"`
	Body            string            `json:"body,omitempty"`
	// Note says why the body is missing or cut.
	Note string `json:"note,omitempty"`
}

// Troubles counts the console errors and failed requests that a task has met.
type Troubles struct {
	Errors         int `json:"errors,omitempty"`
	FailedRequests int `json:"failedRequests,omitempty"`
}

// Probe is a devtools command to the extension. Exactly one field is set.
type Probe struct {
	// List is console or network.
	List       string      `json:"list,omitempty"`
	Request    int         `json:"request,omitempty"`
	Screenshot *Screenshot `json:"screenshot,omitempty"`
	// Script runs in the top document's own world. A promise is awaited.
	Script *Script `json:"script,omitempty"`
}

// Script is code for the page.
type Script struct {
	Source string `json:"source"`
	// Origin is the only one that it may run in.
	Origin string `json:"origin"`
	Step   int    `json:"step,omitempty"`
}

// Screenshot says what to picture, and how.
type Screenshot struct {
	Ref         string `json:"ref,omitempty"`
	Width       int    `json:"width,omitempty"`
	Height      int    `json:"height,omitempty"`
	FullPage    bool   `json:"fullPage,omitempty"`
	ColorScheme string `json:"colorScheme,omitempty"`
}

// Probed answers a Probe.
type Probed struct {
	Result DevtoolsResult `json:"result"`
	// Failure is a script's, whose words need the same masking as its value.
	Failure *Failure `json:"failure,omitempty"`
	// Cookies are the values of the page's cookies, so that they can be masked wherever they show.
	Cookies []string `json:"cookies,omitempty"`
}
