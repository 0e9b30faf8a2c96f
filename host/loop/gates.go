package loop

import (
	"cmp"
	"fmt"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

const (
	defaultMinLead      = 0.10
	defaultIrreversible = 0.5
	requestsPerStep     = 3
)

func orDefault(set *float64, otherwise float64) float64 {
	if set != nil {
		return *set
	}
	return otherwise
}

func (r *run) maxRequests() int { return cmp.Or(r.Gates.MaxRequests, requestsPerStep*r.Spec.MaxSteps) }

// barred stops a task on a page that is not JEV's to work on, unless its next step leads away.
func (r *run) barred() *halt {
	if next := r.Progress.StepsDone; next < len(r.Spec.Steps) {
		if op := r.Spec.Steps[next].Op; op == schemas.OpNavigate || op == schemas.OpBack {
			return nil
		}
	}
	switch {
	case r.page.Outside && policy.LooksLikeSignIn(r.page.URL):
		origin := policy.Origin(r.page.URL)
		return &halt{
			reason: schemas.LoginRequired, pending: schemas.Pending{Origin: origin},
			message: fmt.Sprintf("The tab was sent to sign in at %s. Have the user sign in there; the task goes on when the tab returns.", origin),
		}
	case r.page.Outside:
		return outOfScope("The tab is at", r.page.URL)
	case r.page.Challenge:
		return &halt{reason: schemas.Challenge, message: "The page shows a bot challenge, which JEV never solves. Have the user solve it in this tab, then resume."}
	}
	return nil
}

func outOfScope(what, address string) *halt {
	if err := policy.CheckURL(address); err != nil {
		return &halt{reason: schemas.OriginBlocked, message: fmt.Sprintf("%s an address that JEV does not use: %v. Resume with other steps.", what, err)}
	}
	origin := policy.Origin(address)
	return &halt{
		reason: schemas.OriginBlocked, pending: schemas.Pending{Origin: origin},
		message: fmt.Sprintf("%s %s, outside the task's scope. If the user wants that site, resume with it in allowOrigins.", what, origin),
	}
}

func (r *run) gateConfidence(decision decide.Decision) *halt {
	belief, minLead := decision.Move.Probability, orDefault(r.Gates.MinLead, defaultMinLead)
	if len(decision.Alternatives) > 0 || belief < 1 {
		r.Progress.LastDecision = &schemas.LastDecision{
			Action: r.label(decision.Move.Step), Confidence: belief, Threshold: r.MinConfidence, Alternatives: r.alternatives(decision.Alternatives),
		}
	}
	// The margin keeps a lead of exactly the threshold, as floats give it, from failing.
	if belief >= r.MinConfidence && decision.Lead >= minLead-1e-9 {
		return nil
	}
	stop := &halt{
		reason: schemas.LowConfidence, offered: decision.Alternatives, decider: decision.Decider,
		risks: map[string]float64{decision.Move.Key(): decision.Irreversible},
		message: fmt.Sprintf("The best move, %s, has confidence %.2f and a lead of %.2f; %.2f and %.2f are needed. Choose a candidate, or resume with a clearer goal or steps.",
			r.label(decision.Move.Step), belief, decision.Lead, r.MinConfidence, minLead),
	}
	if len(stop.offered) == 0 {
		stop.offered = []decide.Move{*decision.Move}
	}
	return r.unlessSignedOut(stop)
}

// gate gives the reason not to carry out an action, or nil. It is the same whoever decided.
func (r *run) gate(m *move, action schemas.Action) *halt {
	if !m.Aside && r.Progress.Steps-r.Progress.Asides >= r.Spec.MaxSteps {
		return haltFor(spent("steps", "maxSteps"))
	}
	if address := r.destination(action); address != "" && (policy.CheckURL(address) != nil || !r.scope.Allows(address)) {
		stop := outOfScope(sentence(r.label(m.Move.Step))+" That leads to", r.Redactor.Text(address))
		stop.pending.Target = action.Ref
		return stop
	}
	why := r.irreversible(m, action)
	m.irreversible = why != ""
	if r.Spec.DryRun {
		message := "Dry run, so nothing was done. The next action would be: " + sentence(r.label(m.Move.Step))
		if m.irreversible {
			message += " It would need a confirmation."
		}
		return &halt{reason: schemas.DryRun, message: message, pending: schemas.Pending{Target: action.Ref, Action: r.label(m.Move.Step)}}
	}
	if m.irreversible && !m.confirmed && !r.Gates.AllowIrreversible {
		return &halt{
			reason:  schemas.NeedsConfirmation,
			message: fmt.Sprintf("Not done yet: %s. %s Ask the user, then answer with jev_confirm and the token.", r.label(m.Move.Step), sentence(why)),
			pending: schemas.Pending{Target: action.Ref, Action: r.Redactor.Text(r.stakes(m.Move.Step, action))},
			held:    &schemas.HeldMove{Step: r.named(m.Move.Step), Decider: m.Decider, Stage: m.Move.Stage, Fingerprint: policy.Fingerprint(r.page, r.redacted(action))},
		}
	}
	if r.followsGoal() && !m.given {
		return r.stalls.gateCycle(r.page, r.label(m.Move.Step), action)
	}
	return nil
}

// redacted keeps a sensitive text out of a fingerprint, which is stored.
func (r *run) redacted(action schemas.Action) schemas.Action {
	action.Text = r.Redactor.Text(action.Text)
	return action
}

func (r *run) irreversible(m *move, action schemas.Action) string {
	if action.Op == schemas.OpCollect || action.Op == schemas.OpWaitFor {
		return ""
	}
	if action.Op == schemas.OpRunTool {
		return r.toolRisk(m.Move.Step.Tool)
	}
	if r.GuardFiles && action.File != nil {
		return "the user's settings release a file only in the side panel"
	}
	why := policy.Irreversible(r.page, action)
	if why == "" && m.Irreversible > 0 && m.Irreversible >= orDefault(r.Gates.IrreversibleThreshold, defaultIrreversible) {
		return "Jev judges that it cannot be undone"
	}
	return why
}

// destination gives the address that an action is known to send the tab to, or "". Frames may go where
// their page sends them.
func (r *run) destination(action schemas.Action) string {
	if action.Op == schemas.OpNavigate {
		return action.URL
	}
	node := r.page.Node(cmp.Or(action.Ref, r.page.Focus))
	enter := action.Op == schemas.OpPress && strings.HasSuffix(page.Fold(action.Key), "enter")
	if node == nil || r.page.Closest(node, "frame") != nil || !enter && action.Op != schemas.OpClick && action.Op != schemas.OpDoubleClick {
		return ""
	}
	address := node.Href
	if form := r.page.FormOf(node); form != nil && (node.Submits || enter && node.InputType != "") {
		address = form.Action
	}
	// These run the page's own code or give a download, and load no other site.
	for _, scheme := range []string{"javascript:", "blob:", "data:"} {
		if strings.HasPrefix(address, scheme) {
			return ""
		}
	}
	return address
}
