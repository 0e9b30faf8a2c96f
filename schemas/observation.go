package schemas

// Observation is a task's current tab at one moment.
type Observation struct {
	TabID int    `json:"tabId"`
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Outside says that the address is outside the scope. Nothing else was read, not even the title.
	Outside bool `json:"outside,omitempty"`
	// Documents holds the top document first, then each visible frame's after its parent's. It is
	// empty while a dialog blocks the page.
	Documents []Document `json:"documents,omitempty"`
	Dialog    *Dialog    `json:"dialog,omitempty"`
	// Tabs are the task's own: its first tab and the popups opened from it.
	Tabs []Tab `json:"tabs,omitempty"`
}

// Document is one frame's content, as edits to the version that the service already has.
type Document struct {
	ID  string `json:"id"`
	URL string `json:"url"`
	// Origin is the document's own, which an about:blank frame inherits.
	Origin string `json:"origin"`
	// Host is the ref of the frame node that shows this document.
	Host string `json:"host,omitempty"`
	// Base is the version that Edits apply to; 0 is the empty list.
	Base    int `json:"base"`
	Version int `json:"version"`
	// Edits are in ascending order of At and do not overlap.
	Edits []Edit `json:"edits,omitempty"`
	// Focus is the ref of the focused node.
	Focus  string      `json:"focus,omitempty"`
	Scroll *ScrollRoom `json:"scroll,omitempty"`
	// Challenge says that the markup shows an unsolved bot challenge.
	Challenge bool `json:"challenge,omitempty"`
	// Limitations name what could not be read.
	Limitations []string `json:"limitations,omitempty"`
}

// Edit replaces Remove nodes, from index At of the base list, with Nodes.
type Edit struct {
	At     int     `json:"at"`
	Remove int     `json:"remove,omitempty"`
	Nodes  []*Node `json:"nodes,omitempty"`
	// Packed stands for Nodes until the observation is unpacked.
	Packed *Packed `json:"packed,omitempty"`
}

// Dialog is an open confirm, prompt or beforeunload dialog.
type Dialog struct {
	// ID tells one dialog from a later one with the same words.
	ID      string `json:"id"`
	Type    string `json:"type"`
	Message string `json:"message,omitempty"`
}

// Tab is a browser tab.
type Tab struct {
	ID    int    `json:"id"`
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}
