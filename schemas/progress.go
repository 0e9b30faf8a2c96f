package schemas

// Progress is how far a task has come. With its Spec, history and evidence it is all that the store keeps.
// Its slices and pointers are replaced or appended to and never changed in place, so a copy is cheap and safe.
type Progress struct {
	Status  Status `json:"status"`
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`

	// Steps is the length of the history, of which Asides do not count against the budget.
	Steps  int `json:"steps,omitempty"`
	Asides int `json:"asides,omitempty"`
	// StepsDone counts the steps of the Spec that are carried out.
	StepsDone int `json:"stepsDone,omitempty"`
	// GoalStart is the length that the history had when the present goal was set.
	GoalStart int `json:"goalStart,omitempty"`
	// Unmet is a digest of the goal and checks that were seen to fail. Once those hold, in this run or a later
	// one, the goal is met and no decider is asked again.
	Unmet string `json:"unmet,omitempty"`
	// InFlight says that the last history entry is an intent whose outcome is not known yet.
	InFlight  bool `json:"inFlight,omitempty"`
	Collected int  `json:"collected,omitempty"`
	// Gathered counts the records of the collect step that is under way.
	Gathered  int      `json:"gathered,omitempty"`
	ElapsedMs int64    `json:"elapsedMs,omitempty"`
	Usage     Usage    `json:"usage,omitzero"`
	Troubles  Troubles `json:"troubles,omitzero"`

	// Input is a digest of what the latest run request asked for.
	Input string `json:"input,omitempty"`
	// ProfileID is the user's browser profile that the task runs in.
	ProfileID string `json:"profileId,omitempty"`
	// Start is the address that the scope grows from, once the task has had a tab.
	Start string `json:"start,omitempty"`
	// Granted are further sites in scope: the first redirect's, and those that the user granted.
	Granted []string `json:"granted,omitempty"`
	// GoTo says that the caller has named a new address, to which the tab has yet to go.
	GoTo bool `json:"goTo,omitempty"`

	Pending *Pending `json:"pending,omitempty"`
	// Offered are the moves behind Pending.Candidates, and Held the one behind Pending.Token.
	Offered []HeldMove `json:"offered,omitempty"`
	Held    *HeldMove  `json:"held,omitempty"`
	// BeforeScript is how the task stood before a script came to wait for its confirmation.
	BeforeScript *Progress `json:"beforeScript,omitempty"`

	Verification *Verification `json:"verification,omitempty"`
	LastDecision *LastDecision `json:"lastDecision,omitempty"`
	Downloads    []Download    `json:"downloads,omitempty"`
	Page         *PageInfo     `json:"page,omitempty"`
	Tabs         []Tab         `json:"tabs,omitempty"`
	Navigations  []string      `json:"navigations,omitempty"`
	Nodes        int           `json:"nodes,omitempty"`
	Limitations  []string      `json:"limitations,omitempty"`
}

// HeldMove is a move that waits for the caller's word.
type HeldMove struct {
	Step    Step   `json:"step"`
	Decider string `json:"decider,omitempty"`
	Stage   string `json:"stage,omitempty"`
	// Irreversible is a model's belief that an offered move cannot be undone.
	Irreversible float64 `json:"irreversible,omitempty"`
	// Fingerprint binds a confirmation to the action and its page, or to one dialog; and an offer to its target's words.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// With gives the line with the progress filled in.
func (l TaskLine) With(p Progress) TaskLine {
	l.Status, l.Reason, l.Message = p.Status, p.Reason, p.Message
	l.Steps, l.EvidenceCount, l.ProfileID = p.Steps, p.Collected, p.ProfileID
	return l
}
