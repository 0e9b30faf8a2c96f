package schemas

import (
	"encoding/json"
	"time"
)

// MaxWait is the longest that one call waits for a task.
const MaxWait = 45 * time.Second

// Endpoint is the content of an endpoint file: where the service listens, and the token for one role.
type Endpoint struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	PID   int    `json:"pid"`
}

// Owner is the content of the lock file.
type Owner struct {
	PID int `json:"pid"`
}

// APIError is the body of a refused call.
type APIError struct {
	Message string `json:"error"`
}

func (e *APIError) Error() string { return e.Message }

// Caller is what a client brings to a task from its own settings. It stays in memory.
type Caller struct {
	Provider ProviderSettings `json:"provider,omitzero"`
	Loop     LoopOptions      `json:"loop,omitzero"`
	// MinConfidence is the threshold for a task that names none.
	MinConfidence *float64 `json:"minConfidence,omitempty"`
	// BrowserExecutable, BrowserChannel and BrowserEnv are for launching an isolated browser.
	BrowserExecutable string   `json:"browserExecutable,omitempty"`
	BrowserChannel    string   `json:"browserChannel,omitempty"`
	BrowserEnv        []string `json:"browserEnv,omitempty"`
	// StopFile is the one that the caller knows. Every client sets it, so it also tells that settings were sent.
	StopFile string `json:"stopFile,omitempty"`
	Gates    Gates  `json:"gates,omitzero"`
}

// Gates are what the command line and Go programs may change about the gates. No MCP argument leads here.
type Gates struct {
	AllowIrreversible     bool     `json:"allowIrreversible,omitempty"`
	AcceptDialogs         bool     `json:"acceptDialogs,omitempty"`
	MinLead               *float64 `json:"minLead,omitempty"`
	IrreversibleThreshold *float64 `json:"irreversibleThreshold,omitempty"`
	MaxRequests           int      `json:"maxRequests,omitempty"`
}

// The views in which a task can be returned.
const (
	// ViewWhole holds everything, however long.
	ViewWhole = ""
	// ViewPaged holds every field, and as much history and evidence as fits a reply.
	ViewPaged = "paged"
	// ViewBrief is ViewPaged without the browser context and with a shorter history.
	ViewBrief = "brief"
	// ViewShown is ViewWhole with the evidence as text, for a person to read. An outline keeps its first node, which marks it as one.
	ViewShown = "shown"
)

// TaskRequest names a task, and says how to return it.
type TaskRequest struct {
	// SessionID confines the call to one conversation. Without it the caller is the user, who sees all.
	SessionID string `json:"sessionId,omitempty"`
	ID        string `json:"id,omitempty"`
	// WaitMs holds the reply while the task runs, for at most this long.
	WaitMs int `json:"waitMs,omitempty"`
	// AfterSteps also ends the wait once the history is longer than this.
	AfterSteps *int   `json:"afterSteps,omitempty"`
	View       string `json:"view,omitempty"`
	// Index is the page of ViewPaged.
	Index int `json:"index,omitempty"`
}

// RunRequest starts a task, or continues the session's current one or the one with ID.
type RunRequest struct {
	TaskRequest
	Spec    Spec   `json:"spec"`
	NewTask bool   `json:"newTask,omitempty"`
	Caller  Caller `json:"caller,omitzero"`
}

// ResumeRequest continues a stopped task.
type ResumeRequest struct {
	TaskRequest
	// Patch holds fields of Spec, each of which replaces the task's own.
	Patch json.RawMessage `json:"patch,omitempty"`
	// Choose is the ID of an offered alternative.
	Choose string `json:"choose,omitempty"`
	// Value and Secret are added to those that the task has.
	Value  *Value  `json:"value,omitempty"`
	Secret *Secret `json:"secret,omitempty"`
	Caller Caller  `json:"caller,omitzero"`
}

// ConfirmRequest answers needs_confirmation. Without an ID, the token finds the task.
type ConfirmRequest struct {
	TaskRequest
	Token      string `json:"token"`
	Decline    bool   `json:"decline,omitempty"`
	PromptText string `json:"promptText,omitempty"`
	Caller     Caller `json:"caller,omitzero"`
}

// GrantRequest lets a task go on to the site that it was stopped at.
type GrantRequest struct {
	TaskRequest
	// Origin must be the pending one, so that what is granted is what was shown.
	Origin string `json:"origin"`
	// Forever grants the site to every later task too.
	Forever bool `json:"forever,omitempty"`
}

// SitesRequest changes the sites that are granted for good, and lists them.
type SitesRequest struct {
	Add    string `json:"add,omitempty"`
	Remove string `json:"remove,omitempty"`
}

// InspectRequest reads a slice of a task's page.
type InspectRequest struct {
	TaskRequest
	Region string `json:"region,omitempty"`
}

// Slice is part of a page.
type Slice struct {
	Version int       `json:"version"`
	Page    *PageInfo `json:"page"`
	Tabs    []Tab     `json:"tabs"`
	// Regions are the page's largest parts, and Groups those that hold this slice's first node.
	Regions   []Region      `json:"regions"`
	Groups    []Region      `json:"groups"`
	Changes   string        `json:"changes"`
	Nodes     []*Node       `json:"nodes"`
	Actions   []SliceAction `json:"actions"`
	Dialog    *Dialog       `json:"dialog,omitempty"`
	Coverage  Coverage      `json:"coverage"`
	Untrusted string        `json:"untrusted,omitempty"`
}

// Region is a group that can be inspected by itself.
type Region struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Nodes int    `json:"nodes"`
}

// SliceAction is an operation that a node of the slice offers.
type SliceAction struct {
	ID     string `json:"id"`
	Op     Op     `json:"op"`
	Label  string `json:"label"`
	Target string `json:"target"`
}

// StatusRequest asks for the service's state.
type StatusRequest struct {
	SessionID string `json:"sessionId,omitempty"`
	Caller    Caller `json:"caller,omitzero"`
	// After, when it is the current Revision, holds the reply until something changes or WaitMs pass.
	After  int `json:"after,omitempty"`
	WaitMs int `json:"waitMs,omitempty"`
	// Limit and Offset page the tasks, newest first.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
	// Current lists only the tasks that have not ended, however old, and after them those that just have.
	Current bool `json:"current,omitempty"`
}

// ServiceStatus is the service's state, with the tasks that the caller may see.
type ServiceStatus struct {
	Configured    bool            `json:"configured"`
	Model         string          `json:"model"`
	Tasks         []TaskLine      `json:"tasks"`
	SessionID     string          `json:"sessionId,omitempty"`
	CurrentTaskID *string         `json:"currentTaskId"`
	Defaults      Defaults        `json:"defaults"`
	Extension     ExtensionStatus `json:"extension"`
	Dashboard     string          `json:"dashboard"`
	Service       ServiceInfo     `json:"service"`
	Revision      int             `json:"revision"`
}

// TaskLine is a task in a list.
type TaskLine struct {
	ID            string    `json:"id"`
	Goal          string    `json:"goal"`
	Status        Status    `json:"status"`
	Reason        Reason    `json:"reason,omitempty"`
	Steps         int       `json:"steps"`
	Message       string    `json:"message"`
	UpdatedAt     time.Time `json:"updatedAt"`
	EvidenceCount int       `json:"evidenceCount"`
	// ProfileID is the browser profile that the task runs in.
	ProfileID string `json:"profileId,omitempty"`
}

// Defaults are what a task gets when it does not say.
type Defaults struct {
	Browser       string  `json:"browser"`
	MinConfidence float64 `json:"minConfidence"`
}

// ExtensionStatus is the state of the user's own browsers.
type ExtensionStatus struct {
	Connected bool `json:"connected"`
	Busy      bool `json:"busy"`
	// Tabs counts the running tasks in them, and Pending the commands that await a reply.
	Tabs     int       `json:"tabs"`
	Pending  int       `json:"pending"`
	Profiles []Profile `json:"profiles"`
}

// Profile is a connected browser profile.
type Profile struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Outdated says that its extension differs from the service's even after a reload.
	Outdated bool `json:"outdated,omitempty"`
}

// ServiceInfo identifies the running service.
type ServiceInfo struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	// Program is the file that it was started from.
	Program string `json:"program"`
	// Running counts the running tasks of every session.
	Running int `json:"running"`
	// PanelOnly says that only the side panel can confirm, widen a scope or release a file.
	PanelOnly bool `json:"panelOnly,omitempty"`
}

// Pong is one profile's answer to a round trip.
type Pong struct {
	Profile Profile `json:"profile"`
	Ms      float64 `json:"ms"`
	Error   string  `json:"error,omitempty"`
}
