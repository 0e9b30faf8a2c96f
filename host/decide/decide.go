// Package decide holds what all deciders share: the situation they are shown and the decision they give.
// The deciders themselves are its subpackages.
package decide

import (
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Situation is all that a decider knows. It holds no secret and no sensitive text: there, and wherever the
// page repeats one, a placeholder stands.
type Situation struct {
	Spec *schemas.Spec
	Page *page.Page
	// Previous is the page before the last action, or nil.
	Previous *page.Page
	// History is the task's whole history, earlier runs included.
	History     []schemas.HistoryEntry
	Navigations []string
	// MinConfidence is the probability that a move needs to pass the gate.
	MinConfidence float64
	// RequestsLeft is how many model requests the task may still make. Nil sets no limit.
	RequestsLeft *int
	// StepsDone counts the steps of Spec that are carried out.
	StepsDone int
	// Waited says that the loop has already waited out a Patient stop on this step.
	Waited bool
	// Collected counts the fragments saved so far.
	Collected int
	// Avoid lists moves, by their Key, that changed nothing on this page or could not be made.
	Avoid []string
	// FailedChecks are the checks that do not hold yet. The loop ends the task by itself once all hold.
	FailedChecks []schemas.Check
}

// Move is a step whose targets are refs of the situation's page, with the belief in it. It names a value,
// secret or file by its label.
type Move struct {
	Step        schemas.Step
	Probability float64
	// Stage is the part of the goal or plan that the move serves. The history keeps it.
	Stage string
}

// Key tells a move from the others on the same page.
func (m Move) Key() string {
	step := m.Step
	key := string(step.Op)
	for _, target := range []*schemas.Target{step.Target, step.To} {
		if target != nil {
			key += " " + target.Ref
		}
	}
	if step.Text != nil {
		key += " " + *step.Text
	}
	return key + " " + step.Value + step.Secret + step.Option + step.Key + step.File + step.URL + step.Direction + step.Tool
}

// Decision is a decider's answer. Exactly one of Move, Focus, Done and Stop is set.
type Decision struct {
	// Decider is the name that the history gives to whoever decided.
	Decider string
	Move    *Move
	// Aside marks a move that only prepares the current step, such as a scroll in search of its target.
	Aside bool
	// Lead is how far Move is ahead of the next best; 1 where nothing competes.
	Lead float64
	// Alternatives are up to five moves, best first and Move among them, for the caller to choose from.
	Alternatives []Move
	// Irreversible is a model's belief that Move cannot be undone.
	Irreversible float64
	// Focus asks to see the page once the control with this ref has the focus.
	Focus string
	// Done claims that the goal is met, which the checks then test.
	Done bool
	Stop *Stop
	// Usage counts this decision's model requests. It is set beside an error too.
	Usage schemas.Usage
}

// Stop hands the task back.
type Stop struct {
	Reason  schemas.Reason
	Message string
	// Ref and Label name the field, and the value or secret that it lacks.
	Ref   string
	Label string
	// Patient says that the page may still be getting there: the loop asks again as it changes, for a few seconds.
	Patient bool
}
