package schemas

// NativeReply is the native host's answer to any message from the extension. The host sends it once a
// service runs, and then exits.
type NativeReply struct {
	// Endpoint is the service's address, such as http://127.0.0.1:4711. Its WebSocket is at /bridge?token=….
	Endpoint string `json:"endpoint,omitempty"`
	Token    string `json:"token,omitempty"`
	// Instance is set in a browser that the service launched, and goes back in Hello.
	Instance string `json:"instance,omitempty"`
	Error    string `json:"error,omitempty"`
}

// Command is a message from the service to the extension. Exactly one of its pointer fields is set.
type Command struct {
	ID   int    `json:"id"`
	Task string `json:"task,omitempty"`
	// Scope is a regular expression that the origin of the tab's top document must match.
	Scope string `json:"scope,omitempty"`
	// Known maps document ids to the versions that the service holds.
	Known map[string]int `json:"known,omitempty"`

	Open    *Open    `json:"open,omitempty"`
	Observe *Observe `json:"observe,omitempty"`
	// Act revalidates, acts, waits for the effect and observes.
	Act     *Action  `json:"act,omitempty"`
	Release *Release `json:"release,omitempty"`
	// Records fails as bad_scope where its selector is malformed or matches nothing visible.
	Records *ReadRecords `json:"records,omitempty"`
	Probe   *Probe       `json:"probe,omitempty"`
	// Halt makes the task's command in flight send no further input and reply at once.
	Halt *Empty `json:"halt,omitempty"`
	// Reload restarts an extension that is older than its files.
	Reload *Empty `json:"reload,omitempty"`
	// Ping is answered with the open tabs' count, and proves the round trip.
	Ping *Empty `json:"ping,omitempty"`
}

// Empty is the body of a command that needs none.
type Empty struct{}

// Open gives a task its tab, and observes. A task that still has a tab keeps it as it is.
type Open struct {
	URL          string `json:"url,omitempty"`
	TabURLPrefix string `json:"tabUrlPrefix,omitempty"`
	// NotPicked leaves the tab that the side panel picked to the next task.
	NotPicked bool `json:"notPicked,omitempty"`
}

// Observe reads the tab.
type Observe struct {
	// Fresh reads every element again, trusting nothing cached.
	Fresh bool `json:"fresh,omitempty"`
	// Focus is the ref of a control that first takes the focus, if it can.
	Focus string `json:"focus,omitempty"`
	// WaitMs, when set, holds the reply until the tab differs from Known, or that long.
	WaitMs int `json:"waitMs,omitempty"`
}

// Release says that the task has stopped acting, so the debugger may leave after an idle time.
type Release struct {
	// Ended frees the tab for other tasks. A task that only waits for its caller keeps it.
	Ended bool `json:"ended,omitempty"`
}

// Message is a message from the extension to the service. One with no field set keeps the worker alive.
type Message struct {
	Hello *Hello `json:"hello,omitempty"`
	Reply *Reply `json:"reply,omitempty"`
	Event *Event `json:"event,omitempty"`
}

// Hello is the first message on a connection.
type Hello struct {
	// Build is the content of the extension's build-id file when the running worker was built.
	Build string `json:"build"`
	// ProfileID is random, and lasts as long as the extension stays installed in the profile.
	ProfileID string `json:"profileId"`
	// Browser is the brand, such as Chrome or Edge.
	Browser  string `json:"browser"`
	Instance string `json:"instance,omitempty"`
}

// Reply answers a Command.
type Reply struct {
	ID int `json:"id"`
	// Failure says that the command failed as a whole. An action's failure is in its Effect.
	Failure     *Failure     `json:"failure,omitempty"`
	Effect      *Effect      `json:"effect,omitempty"`
	Observation *Observation `json:"observation,omitempty"`
	Records     *PageRecords `json:"records,omitempty"`
	Probed      *Probed      `json:"probed,omitempty"`
	// Troubles are those since the last reply.
	Troubles Troubles `json:"troubles,omitzero"`
	// Typed, in the reply to Open, holds the sensitive texts typed into this tab so far by any task.
	Typed []string `json:"typed,omitempty"`
	// Tabs answers Ping.
	Tabs int `json:"tabs,omitempty"`
}

// Event is something that happened to a task's tab outside a command.
type Event struct {
	Task string `json:"task"`
	// Navigated is the address that the tab's top document has committed.
	Navigated string `json:"navigated,omitempty"`
	// Stopped says why the user ended JEV's input: a cancelled debugger, Disconnect, or their own typing.
	Stopped string `json:"stopped,omitempty"`
}
