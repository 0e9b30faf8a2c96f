package schemas

import "github.com/invopop/jsonschema"

// Kind sorts nodes by what one does with them.
type Kind string

// The kinds of node.
const (
	// KindControl is something to act on.
	KindControl Kind = "control"
	// KindText is visible text, a heading or an image. Its words are in Name.
	KindText Kind = "text"
	// KindGroup keeps nodes together: a form, dialog, card, list item, row, section, scroll area or frame.
	KindGroup Kind = "group"
)

// JSONSchema lists the kinds.
func (Kind) JSONSchema() *jsonschema.Schema { return enum(KindControl, KindText, KindGroup) }

// Node is one visible thing in a document. Nodes come as a flat list in reading order, each after its parent.
type Node struct {
	// Ref lasts while the element, its role and its name stay the same, and for a button or link the first
	// words of its row or card. No two documents of a task share one.
	Ref string `json:"ref"`
	// Parent is the nearest reported ancestor.
	Parent string `json:"parent,omitempty"`
	Kind   Kind   `json:"kind"`
	// Role is the ARIA role, or text, card, frame, canvas or generic.
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// NameFrom is empty for the accessible name or own text, else placeholder, nearby or icon.
	NameFrom string `json:"nameFrom,omitempty"`
	// Text is a control's visible text where it differs from Name.
	Text        string `json:"text,omitempty"`
	Description string `json:"description,omitempty"`
	Value       string `json:"value,omitempty"`
	// Error is the field's validation message, once the page shows it.
	Error string `json:"error,omitempty"`
	// Href is a link's absolute address.
	Href string `json:"href,omitempty"`
	// InputType is the type of an input element, such as date or password.
	InputType string `json:"inputType,omitempty"`
	// Private is password, code or card for a field whose value is never read.
	Private string `json:"private,omitempty"`
	// Filled says that a private field holds something.
	Filled bool `json:"filled,omitempty"`
	// Options are the labels of a native select's enabled options.
	Options []string `json:"options,omitempty"`
	// Ops are the operations that the page gives evidence for. Any node can be clicked on request.
	Ops []Op `json:"ops,omitempty"`
	// Evidence is listener, delegated, pointer, tabindex or hover for a control that has no role to vouch for it.
	Evidence string `json:"evidence,omitempty"`
	// Look holds colour, shape or position, where nothing else tells twins apart.
	Look string `json:"look,omitempty"`

	Checked  *bool `json:"checked,omitempty"`
	Expanded *bool `json:"expanded,omitempty"`
	Selected *bool `json:"selected,omitempty"`
	Pressed  *bool `json:"pressed,omitempty"`
	Disabled bool  `json:"disabled,omitempty"`
	ReadOnly bool  `json:"readOnly,omitempty"`
	Required bool  `json:"required,omitempty"`
	// Modal marks a dialog that shuts out the rest of its document.
	Modal bool `json:"modal,omitempty"`
	// Submits marks a button that submits its form.
	Submits bool `json:"submits,omitempty"`
	// Partial marks a node that is cut short, or a list that shows only some of its items.
	Partial bool `json:"partial,omitempty"`
	// Level is a heading's level.
	Level int `json:"level,omitempty"`

	Form   *Form       `json:"form,omitempty"`
	Range  *Range      `json:"range,omitempty"`
	Scroll *ScrollRoom `json:"scroll,omitempty"`
	Hints  *Hints      `json:"hints,omitempty"`
}

// Form says where a form sends its fields. A submit button has one where it names its own form or address.
type Form struct {
	Method string `json:"method"`
	Action string `json:"action"`
}

// Range is the span of a slider or number field.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// ScrollRoom lists the directions in which a scroll area has more to show.
type ScrollRoom struct {
	Up    bool `json:"up,omitempty"`
	Down  bool `json:"down,omitempty"`
	Left  bool `json:"left,omitempty"`
	Right bool `json:"right,omitempty"`
}

// Hints are a control's markup, which helps a recipe to find it again. They never reach a model.
type Hints struct {
	Tag    string `json:"tag,omitempty"`
	ID     string `json:"id,omitempty"`
	Field  string `json:"field,omitempty"`
	TestID string `json:"testId,omitempty"`
	Class  string `json:"class,omitempty"`
}

// Plain gives a copy of the node without what only JEV's own code reads.
func (n *Node) Plain() *Node {
	plain := *n
	plain.Hints, plain.Ops = nil, nil
	return &plain
}
