package loop

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

const (
	maxNavigations  = 8
	maxAddressBytes = 8000
	maxTitleBytes   = 200
)

// arrive gives the task its tab and its scope. A task that still has a tab goes on where that is.
func (r *run) arrive(ctx context.Context) *halt {
	if r.Progress.Start == "" {
		return r.arriveFirst(ctx)
	}
	if stop := r.confine(r.Progress.Start); stop != nil {
		return stop
	}
	address := cmp.Or(r.Spec.URL, r.Progress.Start)
	if last := r.Progress.Page; !r.Progress.GoTo && last != nil && r.scope.Allows(last.URL) && !policy.HasPlaceholder(last.URL) {
		address = last.URL
	}
	return r.open(ctx, schemas.Open{URL: address}, nil)
}

// goTo sends the tab to the address that the caller has named. Until that is done, no step runs.
func (r *run) goTo(ctx context.Context) *halt {
	address, before := cmp.Or(r.Spec.URL, r.Progress.Start), len(r.History)
	if r.Progress.GoTo = false; r.page.URL == address {
		return nil
	}
	navigate := certain("caller", schemas.Step{Op: schemas.OpNavigate, URL: r.Redactor.Text(address)})
	navigate.Aside = true
	stop := r.act(ctx, navigate, schemas.Action{Op: schemas.OpNavigate, URL: address})
	r.Progress.GoTo = len(r.History) == before || r.History[before].Outcome == schemas.NotExecuted
	return stop
}

func (r *run) arriveFirst(ctx context.Context) *halt {
	start := r.Spec.URL
	if start == "" {
		r.Surface.Confine(nil)
	} else if stop := r.confine(start); stop != nil {
		return stop
	}
	noTab := advice{schemas.FailTabGone: "Resume once the tab is open, or run the task with a url alone."}
	if stop := r.open(ctx, schemas.Open{URL: start, TabURLPrefix: r.Spec.TabURLPrefix}, noTab); stop != nil {
		return stop
	}
	landed := r.page.URL
	if start == "" {
		if err := policy.CheckURL(landed); err != nil {
			return &halt{reason: schemas.OriginBlocked, message: "The picked tab cannot be used: " + err.Error()}
		}
		start = landed
	}
	r.Progress.Start, r.Progress.GoTo = policy.Origin(start), false
	if !r.page.Outside {
		return nil
	}
	picked := r.Spec.TabURLPrefix != "" && strings.HasPrefix(landed, r.Spec.TabURLPrefix)
	if policy.CheckURL(landed) != nil || !picked && !policy.SameSite(start, landed) {
		return nil
	}
	r.Progress.Granted = append(slices.Clip(r.Progress.Granted), policy.Origin(landed))
	if stop := r.confine(start); stop != nil {
		return stop
	}
	return r.observe(ctx, schemas.Observe{})
}

func (r *run) confine(start string) *halt {
	scope, err := policy.NewScope(start, slices.Concat(r.Allow, r.Progress.Granted))
	if err != nil {
		return &halt{reason: schemas.OriginBlocked, message: err.Error()}
	}
	r.scope = &scope
	r.Surface.Confine(r.scope)
	return nil
}

func (r *run) open(ctx context.Context, what schemas.Open, instead advice) *halt {
	p, err := r.Surface.Open(ctx, what)
	if err != nil {
		return unlessInterrupted(ctx, haltAdvising(err, instead))
	}
	return r.see(p, nil)
}

func (r *run) observe(ctx context.Context, how schemas.Observe) *halt {
	return unlessInterrupted(ctx, r.see(r.Surface.Observe(ctx, how)))
}

// unlessInterrupted names the true cause of a command that failed because it was halted.
func unlessInterrupted(ctx context.Context, stop *halt) *halt {
	if stop != nil && ctx.Err() != nil {
		return haltFor(context.Cause(ctx))
	}
	return stop
}

// see takes a page in, and notes where the task is.
func (r *run) see(p *page.Page, err error) *halt {
	if err != nil {
		return haltFor(err)
	}
	r.page = p
	if p == nil {
		return nil
	}
	progress := &r.Progress
	address := page.Clip(p.URL, maxAddressBytes)
	if progress.Page == nil || progress.Page.URL != address {
		kept := progress.Navigations[max(0, len(progress.Navigations)-maxNavigations+1):]
		progress.Navigations = append(slices.Clip(kept), page.Clip(address, maxTitleBytes))
	}
	progress.Page = &schemas.PageInfo{URL: address, Title: page.Clip(p.Title, maxTitleBytes)}
	progress.Tabs, progress.Nodes, progress.Limitations = p.Tabs, len(p.Nodes), p.Limitations
	return nil
}
