package loop

import (
	"context"
	"fmt"
	"time"

	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

const staleNotice = "The page changed after the question was put, so the answer was not used. "

// takeAnswer carries out the move that the caller chose or confirmed, if it still means what they were shown.
func (r *run) takeAnswer(ctx context.Context) *halt {
	held := r.Answer.Move
	if held.Step.Op == schemas.OpAnswerDialog {
		if r.page.Dialog == nil || r.page.Dialog.ID != held.Fingerprint {
			r.notice = staleNotice
			if r.Answer.Declined {
				return &halt{reason: schemas.Declined, message: "The dialog was closed by other means, and the task went no further. Inspect the page, then resume or cancel."}
			}
			return nil
		}
		if stop := r.answerDialog(ctx, r.Answer.Confirmed, r.Answer.PromptText); stop != nil || r.Answer.Confirmed {
			return stop
		}
	}
	if r.Answer.Declined {
		return &halt{reason: schemas.Declined, message: "Declined, so it was not done. Resume with other steps or another goal, or cancel."}
	}
	if r.page.Dialog != nil || r.barred() != nil {
		r.notice = staleNotice
		return nil
	}
	if r.Answer.Confirmed {
		step, stop := r.reconfirmed(ctx, held)
		if stop != nil {
			return stop
		}
		if step == nil {
			r.notice = staleNotice
			return nil
		}
		held.Step = *step
	} else if now := r.meaning(held.Step); now != "" && now != held.Fingerprint {
		r.notice = staleNotice
		return nil
	}
	m := certain("caller", held.Step)
	m.Move.Stage, m.given, m.Aside = held.Stage, true, r.gathers() && held.Step.Limit == 0
	m.Irreversible = held.Irreversible
	if r.Answer.Confirmed {
		m.Decider, m.confirmed, m.Irreversible = held.Decider, true, 1
	}
	return r.perform(ctx, m)
}

// meaning gives the words of a step's target and of its row, since a list may reuse a node for another entry.
// Numbers are left out, or a clock would outdate every choice.
func (r *run) meaning(step schemas.Step) string {
	node := r.node(step.Target)
	if node == nil {
		return ""
	}
	return wording(node.Role + " " + node.Name + " " + r.page.Context(node))
}

// named adds to a step's target what it can be found by, should the page draw it again.
func (r *run) named(step schemas.Step) schemas.Step {
	if node := r.node(step.Target); node != nil {
		step.Target = &schemas.Target{Ref: node.Ref, Role: node.Role, Name: node.Name}
	}
	return step
}

// reconfirmed gives the confirmed step once the page has shown that it means what it did, or else nil.
func (r *run) reconfirmed(ctx context.Context, held schemas.HeldMove) (*schemas.Step, *halt) {
	watch, until := policy.NewWatch(held.Fingerprint), time.Now().Add(tickerPatience)
	for {
		step := r.redrawn(held.Step, watch)
		if step == nil || watch.Holds() {
			return step, nil
		}
		if time.Now().After(until) {
			return nil, nil
		}
		if stop := r.awaitChange(ctx, time.Until(until)); stop != nil {
			return nil, stop
		}
	}
}

// redrawn gives the step if the watch accepts it, on the control that has taken its target's place if need be.
func (r *run) redrawn(step schemas.Step, watch *policy.Watch) *schemas.Step {
	const maxTwins = 20
	targets := []*schemas.Target{step.Target}
	if was := step.Target; was != nil && r.node(was) == nil {
		targets = nil
		for _, node := range r.page.Nodes {
			if node.Role == was.Role && node.Name == was.Name && len(targets) < maxTwins {
				targets = append(targets, &schemas.Target{Ref: node.Ref})
			}
		}
	}
	for _, step.Target = range targets {
		if action, stop := r.bind(step); stop == nil && watch.See(r.page, r.redacted(action)) {
			return &step
		}
	}
	return nil
}

// meetDialog leaves a dialog open for the user to answer.
func (r *run) meetDialog(ctx context.Context) *halt {
	if (r.Gates.AcceptDialogs || r.Gates.AllowIrreversible) && !r.Spec.DryRun && !r.page.Outside {
		return r.answerDialog(ctx, true, "")
	}
	dialog := r.page.Dialog
	question := fmt.Sprintf("the page's %s dialog %q", dialog.Type, page.Clip(dialog.Message, 2*maxNoteBytes))
	if dialog.Type == "beforeunload" {
		question = "leaving a page that says it has unsaved changes"
	}
	return &halt{
		reason:  schemas.NeedsConfirmation,
		message: fmt.Sprintf("Waiting for an answer to %s. Ask the user, then answer with jev_confirm and the token.", question),
		pending: schemas.Pending{Action: "Accept " + question, Label: dialog.Type},
		held:    &schemas.HeldMove{Step: schemas.Step{Op: schemas.OpAnswerDialog}, Fingerprint: dialog.ID},
	}
}

func (r *run) answerDialog(ctx context.Context, accept bool, text string) *halt {
	if r.Progress.Asides > r.Spec.MaxSteps+maxAsides {
		return &halt{reason: schemas.Looping, message: "The page opens one dialog after another. Close its tab, or cancel."}
	}
	m := certain("caller", schemas.Step{Op: schemas.OpAnswerDialog, Option: map[bool]string{true: "accept", false: "dismiss"}[accept]})
	m.Aside, m.irreversible = true, accept
	return r.act(ctx, m, schemas.Action{Op: schemas.OpAnswerDialog, Accept: accept, Text: text})
}

// maxAsides is more than any task needs beyond one for each step.
const maxAsides = 200
