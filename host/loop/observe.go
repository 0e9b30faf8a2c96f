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
	goTo, address := r.Progress.GoTo, cmp.Or(r.Spec.URL, r.Progress.Start)
	if last := r.Progress.Page; !goTo && last != nil && r.scope.Allows(last.URL) && !strings.Contains(last.URL, "[hidden:") {
		address = last.URL
	}
	if stop := r.see(r.Surface.Open(ctx, schemas.Open{URL: address})); stop != nil || !goTo {
		return stop
	}
	r.Progress.GoTo = false
	if r.page.URL == address {
		return nil
	}
	navigate := certain("caller", schemas.Step{Op: schemas.OpNavigate, URL: r.Redactor.Text(address)})
	navigate.Aside = true
	return r.act(ctx, navigate, schemas.Action{Op: schemas.OpNavigate, URL: address})
}

func (r *run) arriveFirst(ctx context.Context) *halt {
	start := r.Spec.URL
	if start == "" {
		r.Surface.Confine(nil)
	} else if stop := r.confine(start); stop != nil {
		return stop
	}
	if stop := r.see(r.Surface.Open(ctx, schemas.Open{URL: start, TabURLPrefix: r.Spec.TabURLPrefix})); stop != nil {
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

func (r *run) observe(ctx context.Context, how schemas.Observe) *halt {
	stop := r.see(r.Surface.Observe(ctx, how))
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
