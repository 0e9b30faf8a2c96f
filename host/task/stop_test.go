package task

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/notify"
	"jevbrowser/host/store"
	"jevbrowser/schemas"
)

func withCompletedTask(t *testing.T) (*Manager, *task) {
	db, err := store.Open(filepath.Join(t.TempDir(), "tasks.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	done := newTask("id", "")
	done.spec.MinConfidence, done.progress.Status = new(0.5), schemas.Completed
	m := &Manager{Options: Options{Store: db, Changed: new(notify.Signal)}, tasks: map[string]*task{done.id: done}}
	require.NoError(t, m.put(done, done.spec, done.progress))
	return m, done
}

func TestAResumeThatLostToARemovalBringsNothingBack(t *testing.T) {
	m, found := withCompletedTask(t)
	_, err := m.Delete(t.Context(), schemas.TaskRequest{ID: found.id})
	require.NoError(t, err)
	require.ErrorIs(t, m.relaunch(t.Context(), found, func(*task, *launch) error { return nil }), errRemoved)
	_, err = m.Store.Task(found.id)
	require.ErrorIs(t, err, store.ErrNoTask)
}

func TestACancelThatCameTooLateLeavesLaterRunsAlone(t *testing.T) {
	m, running := withCompletedTask(t)
	running.progress.Status = schemas.Running
	require.NoError(t, m.cancel(running))
	for _, status := range []schemas.Status{schemas.Completed, schemas.NeedsReview} {
		m.finish(running, schemas.Spec{}, schemas.Progress{Status: status})
		require.Equal(t, status, running.state().Status)
	}
}
