package schemas

// RetireRequest asks the service to end for a newer release. It refuses while that would disturb a task.
type RetireRequest struct {
	// Unasked marks an automatic update, which also leaves a task that has just ended its page.
	Unasked bool `json:"unasked,omitempty"`
}
