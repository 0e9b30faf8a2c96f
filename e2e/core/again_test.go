package core

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

const memberField = `<label>Member <input oninput="report(this.value)"></label>`

func asMember(site *rig.Site, number string, then ...schemas.Step) schemas.Spec {
	return rig.Isolated(schemas.Spec{
		URL: site.URL, Values: []schemas.Value{{Label: "Member", Text: number, Sensitive: true}},
		Steps: append([]schemas.Step{{Op: schemas.OpFill, Target: &schemas.Target{Name: "Member"}, Value: "Member"}}, then...),
	})
}

func TestAForgottenSensitiveTextIsNotTakenForTheSame(t *testing.T) {
	t.Parallel()
	r, site := rig.New(t), rig.Page(t, memberField)
	request := schemas.RunRequest{TaskRequest: rig.Waiting(""), Spec: asMember(site, "M-1001")}
	request.SessionID = "one"
	first, err := r.Run(t.Context(), request)
	require.NoError(t, err)
	rig.Completed(t, first)
	require.NoError(t, r.Stop(t.Context()))

	request.Spec = asMember(site, "M-2002")
	_, err = r.Run(t.Context(), request)
	require.ErrorContains(t, err, "set newTask")
	assert.ErrorContains(t, err, first.ID)
	site.Expect(t, "M-1001")
}

func TestADoneStepRunsAgainWithAnotherValue(t *testing.T) {
	site := rig.Page(t, memberField+`<button>Twin</button><button>Twin</button>`)
	for _, number := range []string{"M-1001", "M-1001", "M-2002"} {
		spec := asMember(site, number, schemas.Step{Op: schemas.OpClick, Target: &schemas.Target{Name: "Twin"}})
		require.Equal(t, schemas.NeedsReview, mustRun(t, spec).Status)
	}
	site.Expect(t, "M-1001", "M-2002")
}

func TestReadersDoNotUndoTheScopeOfAResume(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, counter)
	stopped := r.Finish(t, schemas.Spec{URL: site.URL, Steps: []schemas.Step{{Op: schemas.OpNavigate, URL: site.Other}, rig.Click("One")}})
	rig.Stopped(t, stopped, schemas.OriginBlocked)

	reading, stop := context.WithCancel(t.Context())
	var readers, begun sync.WaitGroup
	defer readers.Wait()
	defer stop()
	for range 4 {
		begun.Add(1)
		readers.Go(func() {
			for readOnce := sync.OnceFunc(begun.Done); reading.Err() == nil; readOnce() {
				_, _ = r.Inspect(t.Context(), schemas.InspectRequest{TaskRequest: schemas.TaskRequest{ID: stopped.ID}})
			}
		})
	}
	begun.Wait()
	rig.Completed(t, r.Patch(t, stopped.ID, schemas.Spec{AllowOrigins: []string{site.Other}}))
	site.Expect(t, "one")
}
