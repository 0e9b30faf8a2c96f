package schemas

import "github.com/invopop/jsonschema"

// FailureCode names a cause, so that no code matches on a message's text.
type FailureCode string

// Failures of the browser side.
const (
	// FailStale: the target is gone or has changed, with no single equivalent.
	FailStale FailureCode = "stale"
	// FailCovered: another element would take the input.
	FailCovered FailureCode = "covered"
	// FailDisabled: the target is disabled or read-only.
	FailDisabled FailureCode = "disabled"
	// FailValueRejected: the control did not take the text, option or state.
	FailValueRejected FailureCode = "value_rejected"
	// FailUnsupported: the operation does not apply to the target, or an argument is wrong.
	FailUnsupported FailureCode = "unsupported"
	// FailWrongOrigin: the focus is not in a document of the secret's origin.
	FailWrongOrigin FailureCode = "wrong_origin"
	// FailOutOfScope: the tab shows a page outside the task's scope.
	FailOutOfScope FailureCode = "out_of_scope"
	// FailBadScope: the selector that limits a reading is malformed, or matches nothing visible.
	FailBadScope FailureCode = "bad_scope"
	// FailUnreachable: the address did not load.
	FailUnreachable FailureCode = "unreachable"
	// FailTabGone: the tab was closed or crashed, or none matches.
	FailTabGone FailureCode = "tab_gone"
	// FailTabBusy: another task has the tab.
	FailTabBusy FailureCode = "tab_busy"
	// FailUnresponsive: the page is stuck in a script.
	FailUnresponsive FailureCode = "unresponsive"
	// FailStopped: the user disconnected, cancelled debugging or took over the tab.
	FailStopped FailureCode = "stopped"
	// FailDisconnected: the link to the extension broke.
	FailDisconnected FailureCode = "disconnected"
	// FailNoBrowser: no suitable browser is connected or can be launched.
	FailNoBrowser FailureCode = "no_browser"
	// FailInternal: anything else.
	FailInternal FailureCode = "internal"
)

// JSONSchema lists the codes.
func (FailureCode) JSONSchema() *jsonschema.Schema {
	return enum(FailStale, FailCovered, FailDisabled, FailValueRejected, FailUnsupported, FailWrongOrigin,
		FailOutOfScope, FailBadScope, FailUnreachable, FailTabGone, FailTabBusy, FailUnresponsive, FailStopped,
		FailDisconnected, FailNoBrowser, FailInternal)
}

// Failure is a cause with its evidence.
type Failure struct {
	Code    FailureCode `json:"code"`
	Message string      `json:"message"`
	// Ref is the node that the message speaks of, such as the one that covers the target.
	Ref string `json:"ref,omitempty"`
}

func (f *Failure) Error() string { return f.Message }
