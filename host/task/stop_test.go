package task

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/notify"
	"jevbrowser/host/store"
	"jevbrowser/schemas"
)

func TestACancelThatCameTooLateLeavesLaterRunsAlone(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "tasks.db"))
	require.NoError(t, err)
	defer db.Close()
	m, running := &Manager{Options: Options{Store: db, Changed: new(notify.Signal)}}, newTask("id", "")
	running.progress.Status = schemas.Running
	require.NoError(t, m.cancel(running))
	for _, status := range []schemas.Status{schemas.Completed, schemas.NeedsReview} {
		m.finish(running, schemas.Spec{}, schemas.Progress{Status: status})
		require.Equal(t, status, running.state().Status)
	}
}
