package jev

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/host/provider"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

const (
	// maxRounds bounds how often one decision starts over, after a search of the page or a contradiction.
	maxRounds = 3
	// A yes/no answer above likely counts unless a confident action speaks against it, and above certain always.
	likely  = 0.7
	certain = 0.85
)

// turn is the work of one decision.
type turn struct {
	*Decider
	*decide.Situation
	view  *view.View
	focus view.Focus
	// ruledOut holds the keys of offers that led nowhere in an earlier round.
	ruledOut map[string]bool
	swept    bool
	// brief is all that the caller wrote about the task, and orders its clauses that forbid nothing.
	brief  string
	orders []goal.Clause

	mu    sync.Mutex
	usage schemas.Usage
	// sent counts the requests begun, some of which may be in flight.
	sent int
}

func (d *Decider) newTurn(s *decide.Situation) *turn {
	focus := view.Focus{Pinned: map[*schemas.Node]bool{}, Dropped: map[*schemas.Node]bool{}}
	t := &turn{Decider: d, Situation: s, ruledOut: map[string]bool{}, focus: focus}
	t.brief = strings.Join(append([]string{s.Spec.Goal}, s.Spec.Plan...), "\n")
	t.orders = slices.DeleteFunc(goal.Parse(t.brief), func(c goal.Clause) bool { return c.Mood == goal.Negated })
	return t
}

func (t *turn) signed(decision decide.Decision, err error) (decide.Decision, error) {
	if errors.Is(err, errSpent) {
		decision, err = decide.Decision{Stop: &decide.Stop{Reason: schemas.Budget, Message: "The budget of model requests is spent. Resume with a higher maxSteps to go on."}}, nil
	}
	decision.Decider, decision.Usage = Name, t.usage
	return decision, err
}

func (t *turn) sure(r ranking) bool {
	return len(r) > 0 && r[0].probability >= t.MinConfidence
}

func (t *turn) decide(ctx context.Context) (decide.Decision, error) {
	if t.options.CheckActions {
		if stop, err := t.recheck(ctx); stop != nil || err != nil {
			return decide.Decision{Stop: stop}, err
		}
	}
	if decision, ok := t.queue.next(t.Situation); ok {
		return decision, nil
	}
	t.queue = nil
	if t.options.Sieve {
		if err := t.sieve(ctx); err != nil {
			return decide.Decision{}, err
		}
	}
	var latest *round
	for range maxRounds {
		var err error
		if latest, err = t.askRound(ctx); err != nil {
			return decide.Decision{}, err
		}
		decision, err := latest.conclude(ctx)
		if err != nil || decision.Move != nil || decision.Stop != nil || decision.Done {
			return decision, err
		}
		t.ruledOut[latest.next[0].key] = latest.next[0].means != nothing && latest.next[0].means != finished && !latest.searched
	}
	return latest.handBack(), nil
}

// conclude reads a round's answers. An empty decision calls for another round.
func (r *round) conclude(ctx context.Context) (decide.Decision, error) {
	top, sure := r.next[0], r.sure(r.next)
	acts := sure && top.means != nothing && top.means != finished
	done, blocked := r.answers["done"].Noul, r.answers["blocked"].Noul
	disproved := slices.ContainsFunc(r.FailedChecks, func(c schemas.Check) bool { return c.Kind != schemas.CheckQuestion })
	claimsDone := sure && top.means == finished || done >= likely && !acts || done >= certain && !disproved
	plan := r.planForm()
	if plan != nil {
		acts = plan.probability >= r.MinConfidence
	}
	switch {
	case !claimsDone && (blocked >= likely && !acts || blocked >= certain):
		return r.blocked(), nil
	case len(r.view.Hidden) > 0 && !r.swept && (!acts && !r.next.torn() || top.means == unlisted) && (!claimsDone || disproved):
		r.searched = true
		return decide.Decision{}, r.searchHidden(ctx)
	case claimsDone:
		return decide.Decision{Done: true}, nil
	case plan != nil:
		return plan.start(ctx)
	}
	switch top.means {
	case act:
		return r.withRisk(r.next.decision(), top.offer), nil
	case incomplete, rare:
		decision, err := r.complete(ctx, top.offer)
		return r.withRisk(after(decision, top.probability, r.next.lead()), top.offer), err
	}
	return r.handBack(), nil
}

func (r *round) withRisk(decision decide.Decision, o offer) decide.Decision {
	switch risk, asked := r.answers[riskID(o)]; {
	case asked:
		decision.Irreversible = risk.Noul
	case decision.Move != nil && !slices.Contains(harmless, decision.Move.Step.Op):
		decision.Irreversible = r.answers["irreversible"].Noul
	}
	return decision
}

var harmless = []schemas.Op{
	schemas.OpScroll, schemas.OpCollect, schemas.OpHover, schemas.OpBack, schemas.OpViewport, schemas.OpFill, schemas.OpFillSecret,
	schemas.OpWaitFor,
}

func (r *round) handBack() decide.Decision {
	stop := &decide.Stop{
		Reason:  schemas.LowConfidence,
		Message: "Jev found no action on this page that clearly serves the goal. Choose a candidate, or resume with a plan or steps.",
	}
	if len(r.Avoid) > 0 {
		stop.Reason, stop.Message = schemas.NoProgress, "What Jev tried here had no effect, and it sees no other way. Choose a candidate, or resume with steps."
	}
	return decide.Decision{Stop: stop, Alternatives: r.alternatives()}
}

func (r *round) blocked() decide.Decision {
	stop := &decide.Stop{Reason: schemas.Blocked, Message: "Jev judges that this page blocks the way to the goal. Look at the page, then resume."}
	return decide.Decision{Stop: stop, Alternatives: r.alternatives()}
}

var errSpent = errors.New("the budget of model requests is spent")

// maySend takes one request from the task's budget.
func (t *turn) maySend() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sent++
	return t.RequestsLeft == nil || t.sent <= *t.RequestsLeft
}

func (t *turn) ask(ctx context.Context, request provider.Request) (map[string]provider.Answer, error) {
	if !t.maySend() {
		return nil, errSpent
	}
	response, err := t.asker.Ask(ctx, request)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.usage.Add(response.Usage)
	return response.Answers, err
}

// askAboutPage makes the view and sends the request that build makes of it. While that is too large, by our
// estimate or the provider's word, the view shrinks.
func (t *turn) askAboutPage(ctx context.Context, build func() provider.Request) (map[string]provider.Answer, error) {
	const fewestControls = 8
	for budget := t.budget; ; budget = budget.Halved() {
		t.view = view.Of(t.Situation, budget, t.focus)
		request, smallest := build(), budget.Halved().Controls < fewestControls
		if request.Tokens() > provider.MaxTokens && !smallest {
			continue
		}
		answers, err := t.ask(ctx, request)
		if provider.KindOf(err) != provider.TooLarge || smallest {
			return answers, err
		}
		t.budget = budget.Halved()
	}
}
