package jev

import (
	"context"
	"fmt"

	"jevbrowser/host/decide"
	"jevbrowser/host/provider"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

// recheck asks whether the last move of this run did what it was meant to, and gives the stop if it did not.
func (t *turn) recheck(ctx context.Context) (*decide.Stop, error) {
	if t.awaited == 0 || len(t.History) < t.awaited {
		return nil, nil
	}
	entry := t.History[t.awaited-1]
	if entry.Outcome != schemas.Executed || entry.Op == schemas.OpCollect || entry.Op == schemas.OpWaitFor {
		return nil, nil
	}
	answers, err := t.askAboutPage(ctx, func() provider.Request {
		return provider.Request{State: t.view.State, Questions: []provider.Question{
			yesNo("worked", fmt.Sprintf(askWorked, view.Step(entry)), "It did what it was meant to", "It failed, or did something else"),
		}}
	})
	if err != nil || answers["worked"].Noul >= 1-likely {
		return nil, err
	}
	return &decide.Stop{
		Reason: schemas.ActionCheckFailed, Ref: entry.Target,
		Message: fmt.Sprintf("Jev judges that step %d (%s) did not do what it was meant to. Look at the page, then resume.", entry.Step, entry.Label),
	}, nil
}
