package loop

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxExcerptBytes = 1400
	maxMessageBytes = 600
)

// halt is how a run ends. With no reason, the task is complete.
type halt struct {
	reason  schemas.Reason
	message string
	pending schemas.Pending
	offered []decide.Move
	decider string
	// risks holds a model's belief, by the key of an offered move, that it cannot be undone.
	risks map[string]float64
	held  *schemas.HeldMove
}

func spent(what, limit string) *Interrupt {
	return &Interrupt{schemas.Budget, fmt.Sprintf("The budget of %s is spent. Resume with a higher %s to go on.", what, limit)}
}

// failureHalts gives the reason for each failure of the surface, and the way on.
var failureHalts = map[schemas.FailureCode]Interrupt{
	schemas.FailStale:         {schemas.TargetNotFound, "Resume to look for it again."},
	schemas.FailCovered:       {schemas.TargetCovered, "Resume with a step that deals with the cover first."},
	schemas.FailDisabled:      {schemas.TargetDisabled, "The page may need something else first."},
	schemas.FailValueRejected: {schemas.ValueRejected, "Resume with another value."},
	schemas.FailUnsupported:   {schemas.PageError, "Resume with another step."},
	schemas.FailWrongOrigin:   {schemas.NeedsSecret, "Resume with a secret for this origin."},
	schemas.FailOutOfScope:    {schemas.OriginBlocked, "Resume with the site in allowOrigins, or with a back step."},
	schemas.FailUnreachable:   {schemas.PageError, "Check the address and the network, then resume."},
	schemas.FailTabGone:       {schemas.TabClosed, "Resume to open the page again."},
	schemas.FailTabBusy:       {schemas.Blocked, "Cancel the other task or wait for it, then resume."},
	schemas.FailUnresponsive:  {schemas.PageError, "Resume once the page answers, or close its tab and resume."},
	schemas.FailStopped:       {schemas.Requested, "Resume when the user is ready."},
	schemas.FailDisconnected:  {schemas.BrowserDisconnected, "Resume once the browser is back."},
	schemas.FailNoBrowser:     {schemas.BrowserNotConnected, "Then resume."},
}

func haltFor(err error) *halt { return haltAdvising(err, nil) }

// advice gives a way on in place of the usual one.
type advice map[schemas.FailureCode]string

func haltAdvising(err error, instead advice) *halt {
	if interrupt, ok := errors.AsType[*Interrupt](err); ok {
		return &halt{reason: interrupt.Reason, message: interrupt.Message}
	}
	failure, ok := errors.AsType[*schemas.Failure](err)
	if !ok {
		failure = &schemas.Failure{Message: err.Error()}
	}
	known := cmp.Or(failureHalts[failure.Code], Interrupt{schemas.PageError, "Resume to try again."})
	wayOn := cmp.Or(instead[failure.Code], known.Message)
	return &halt{reason: known.Reason, message: sentence(failure.Message) + " " + wayOn, pending: schemas.Pending{Target: failure.Ref}}
}

func providerHalt(ctx context.Context, err error) *halt {
	if ctx.Err() != nil {
		return haltFor(context.Cause(ctx))
	}
	return &halt{reason: schemas.ProviderError, message: sentence(err.Error()) + " Resume to ask again."}
}

func storeHalt(err error) *halt {
	return &halt{reason: schemas.StoreFailed, message: fmt.Sprintf("The task cannot be recorded (%v), so it does not act. Free some disk space, then resume.", err)}
}

func sentence(text string) string {
	text = strings.TrimRight(page.Clip(text, maxMessageBytes), ". ")
	if text != "" && text[0] >= 'a' && text[0] <= 'z' && !strings.HasPrefix(text, "http") {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text + "."
}

// end writes a halt into the progress, with what the caller needs to answer it.
func (r *run) end(stop *halt) {
	progress := &r.Progress
	progress.Status, progress.Reason = stop.reason.Status(), stop.reason
	progress.Message = r.Redactor.Text(r.notice + stop.message)
	if progress.Status == schemas.Completed || progress.Status == schemas.Paused {
		return
	}
	pending := stop.pending
	pending.Kind = pendingKind(stop.reason)
	if r.page != nil {
		pending.Version, pending.Context = r.page.Version, r.page.Excerpt(pending.Target, maxExcerptBytes)
		pending.Candidates = r.alternatives(stop.offered)
		if field := r.page.Node(pending.Target); field != nil && stop.reason == schemas.NeedsSecret {
			pending.Origin = r.page.OriginOf(field)
		}
	}
	for _, offer := range stop.offered[:len(pending.Candidates)] {
		progress.Offered = append(progress.Offered, schemas.HeldMove{
			Step: offer.Step, Decider: stop.decider, Stage: offer.Stage, Irreversible: stop.risks[offer.Key()], Fingerprint: r.meaning(offer.Step),
		})
	}
	if progress.Held = stop.held; stop.held != nil {
		pending.Token = NewToken()
	}
	progress.Pending = &pending
}

// NewToken gives the token with which one confirmation is answered.
func NewToken() string { return strings.ToLower(rand.Text()) }

func pendingKind(reason schemas.Reason) string {
	switch {
	case reason == schemas.NeedsValue:
		return "text"
	case reason == schemas.NeedsSecret:
		return "secret"
	case reason.Status() == schemas.NeedsInput:
		return "blocked"
	}
	return "review"
}

func (r *run) alternatives(moves []decide.Move) []schemas.Alternative {
	var offered []schemas.Alternative
	for i, offer := range moves[:min(len(moves), decide.MaxAlternatives)] {
		alternative := schemas.Alternative{ID: strconv.Itoa(i + 1), Action: r.label(offer.Step), Probability: offer.Probability}
		if node := r.node(offer.Step.Target); node != nil {
			alternative.Ref = node.Ref
			if around := r.page.Context(node); around != "" {
				alternative.Action += " in " + strconv.Quote(around)
			}
		}
		offered = append(offered, alternative)
	}
	return offered
}

func (r *run) node(target *schemas.Target) *schemas.Node {
	if target == nil {
		return nil
	}
	return r.page.Node(target.Ref)
}

// label says in a few words what a bound step does.
func (r *run) label(step schemas.Step) string {
	const maxArgumentBytes = 60
	words := []string{string(step.Op)}
	node := r.node(step.Target)
	if node != nil {
		words = append(words, page.Label(node))
	}
	if end := r.node(step.To); end != nil {
		words = append(words, "to", page.Label(end))
	}
	if step.Text != nil && (node == nil || node.Private == "") {
		words = append(words, "with", strconv.Quote(page.Clip(*step.Text, maxArgumentBytes)))
	}
	if given := step.Value + step.Secret + step.File; given != "" {
		words = append(words, "with", "<"+page.Clip(given, maxArgumentBytes)+">")
	}
	if step.Checked != nil {
		words = append(words, map[bool]string{true: "on", false: "off"}[*step.Checked])
	}
	if step.Check != nil {
		words = append(words, step.Check.Kind, strconv.Quote(page.Clip(step.Check.Value, maxArgumentBytes)))
	}
	if argument := step.Option + step.Key + step.URL + step.Direction + step.Tool; argument != "" {
		words = append(words, strconv.Quote(page.Clip(argument, 2*maxArgumentBytes)))
	}
	return strings.Join(words, " ")
}
