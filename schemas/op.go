package schemas

import "github.com/invopop/jsonschema"

// Op is one kind of operation on a page.
type Op string

// The operations that a step may name.
const (
	OpClick       Op = "click"
	OpDoubleClick Op = "double_click"
	OpRightClick  Op = "right_click"
	OpHover       Op = "hover"
	OpFill        Op = "fill"
	OpFillSecret  Op = "fill_secret"
	OpSelect      Op = "select"
	OpSetChecked  Op = "set_checked"
	OpPress       Op = "press"
	OpDrag        Op = "drag"
	OpUpload      Op = "upload"
	OpScroll      Op = "scroll"
	OpNavigate    Op = "navigate"
	OpBack        Op = "back"
	OpReload      Op = "reload"
	OpWaitFor     Op = "wait_for"
	OpViewport    Op = "viewport"
	OpCollect     Op = "collect"
)

// OpAnswerDialog accepts or dismisses a JavaScript dialog. Only a confirmation leads to it.
const OpAnswerDialog Op = "answer_dialog"

// OpRunTool runs one of the task's page tools.
const OpRunTool Op = "run_tool"

// StepOps lists the operations that a step may name.
var StepOps = []Op{
	OpClick, OpDoubleClick, OpRightClick, OpHover, OpFill, OpFillSecret, OpSelect, OpSetChecked, OpPress,
	OpDrag, OpUpload, OpScroll, OpNavigate, OpBack, OpReload, OpWaitFor, OpViewport, OpCollect,
}

// JSONSchema lists the operations.
func (Op) JSONSchema() *jsonschema.Schema {
	return enum(append([]Op{OpAnswerDialog, OpRunTool, OpEvaluate}, StepOps...)...)
}

// Point is a place inside an element's box, as shares of its width and height from the top left.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Action is an operation bound to the nodes of an observation: what the executor carries out.
type Action struct {
	Op Op `json:"op"`
	// Step is its number in the history, to which devtools tie what it causes.
	Step int `json:"step,omitempty"`
	// Ref is the target. Without one, press goes to the focus and scroll moves the page.
	Ref string `json:"ref,omitempty"`
	// ToRef is where a drag ends.
	ToRef string `json:"toRef,omitempty"`
	// At is where in the target the pointer lands; in a drag, where in ToRef it ends. Default: the centre.
	At *Point `json:"at,omitempty"`
	// Text is what fill and fill_secret type, a prompt's answer, or a tool's script. Dates arrive in the input's own format.
	Text string `json:"text,omitempty"`
	// Sensitive marks Text as private: the tab remembers it, and no reply repeats it.
	Sensitive bool `json:"sensitive,omitempty"`
	// Origin, when set, is the only origin whose document may receive Text.
	Origin string `json:"origin,omitempty"`
	// Option is the label that select picks. A multiple select adds it to what is picked.
	Option  string `json:"option,omitempty"`
	Checked bool   `json:"checked,omitempty"`
	// Key is a key or chord such as Enter or Control+a. For a click it names modifiers to hold.
	Key string `json:"key,omitempty"`
	// Direction is up, down, left, right, top or bottom. A scroll with a Ref and none brings it into view.
	Direction string `json:"direction,omitempty"`
	URL       string `json:"url,omitempty"`
	Width     int    `json:"width,omitempty"`
	Height    int    `json:"height,omitempty"`
	// Accept is the answer of answer_dialog.
	Accept bool    `json:"accept,omitempty"`
	File   *Upload `json:"file,omitempty"`
}

// Upload is a file's name and bytes, base64 on the wire.
type Upload struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data"`
}

// Outcome says whether an action's input reached the page.
type Outcome string

// Only an action that was not executed may be tried again.
const (
	Executed    Outcome = "executed"
	NotExecuted Outcome = "not_executed"
	Uncertain   Outcome = "uncertain"
)

// JSONSchema lists the outcomes.
func (Outcome) JSONSchema() *jsonschema.Schema { return enum(Executed, NotExecuted, Uncertain) }

// Effect is what came of an action.
type Effect struct {
	Outcome Outcome `json:"outcome"`
	// Failure can accompany any outcome: a fill that lost characters was executed.
	Failure *Failure `json:"failure,omitempty"`
	// Changed says that the action caused something: a DOM or value change, a request, a navigation, a dialog.
	Changed bool `json:"changed,omitempty"`
	// Rebound is the ref that stood in for a replaced target.
	Rebound   string     `json:"rebound,omitempty"`
	Alerts    []string   `json:"alerts,omitempty"`
	Downloads []Download `json:"downloads,omitempty"`
	// Result is what a tool's script gave, as JSON.
	Result string `json:"result,omitempty"`
}

// Download is a file that the page gave the browser.
type Download struct {
	Path string `json:"path"`
}
