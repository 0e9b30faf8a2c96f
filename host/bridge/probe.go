package bridge

import (
	"context"

	"jevbrowser/schemas"
)

// Probe sends a devtools command. Unlike all else, its answer is not redacted yet.
func (t *Tab) Probe(ctx context.Context, probe schemas.Probe) (*schemas.Probed, error) {
	reply, _, err := t.Call(ctx, schemas.Command{Probe: &probe})
	if err != nil {
		return nil, err
	}
	if reply.Probed == nil || probe.Request != 0 && reply.Probed.Failure == nil && reply.Probed.Result.Request == nil {
		return nil, &schemas.Failure{Code: schemas.FailInternal, Message: "the browser sent no answer"}
	}
	return reply.Probed, nil
}

// CountTroubles adds to the errors and failed requests that the task has met.
func (t *Tab) CountTroubles(more schemas.Troubles) {
	t.errors.Add(int64(more.Errors))
	t.failedRequests.Add(int64(more.FailedRequests))
}

// Troubles gives their totals.
func (t *Tab) Troubles() schemas.Troubles {
	return schemas.Troubles{Errors: int(t.errors.Load()), FailedRequests: int(t.failedRequests.Load())}
}

// HoldsSecrets says whether a secret or sensitive text has been typed into the tab.
func (t *Tab) HoldsSecrets() bool { return t.holdsSecrets.Load() }
