package safety

import (
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func TestNothingIsDoneThatCannotBeRecorded(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, heldPage)
	hold := newGate(site, "/hold")
	id := begin(t, r, steps(site.URL, heldSteps...))
	hold.await(t)
	free, err := r.FillDisk(t.Context())
	require.NoError(t, err)
	defer func() { require.NoError(t, free()) }()
	hold.open()

	rig.Stopped(t, await(t, r, id), schemas.StoreFailed)
	_, err = r.Resume(t.Context(), schemas.ResumeRequest{TaskRequest: rig.Waiting(id)})
	require.ErrorContains(t, err, "disk")
	_, err = r.Do(t.Context(), rig.Isolated(steps(site.URL, heldSteps...)))
	require.ErrorContains(t, err, "disk")
	require.Equal(t, []string{"first", "second"}, site.Reports())

	require.NoError(t, free())
	done := resume(t, r, id)
	rig.Completed(t, done)
	require.Len(t, done.History, len(heldSteps))
	site.Expect(t, "first", "second", "third")
}
