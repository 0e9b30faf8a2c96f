package store

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/schemas"
)

func TestCurrentLinesKeepAnOldTaskThatWaits(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "tasks.db"))
	require.NoError(t, err)
	defer s.Close()
	put := func(id string, status schemas.Status) {
		require.NoError(t, s.Put(Task{ID: id, Progress: schemas.Progress{Status: status}}, id))
	}
	put("old waiting", schemas.NeedsReview)
	put("old done", schemas.Completed)
	require.NoError(t, s.transact(statement{"UPDATE tasks SET updated = 1", nil}))
	put("running", schemas.Running)
	put("done", schemas.Completed)

	lines, err := s.CurrentLines("", 10, 0)
	require.NoError(t, err)
	var ids []string
	for _, line := range lines {
		ids = append(ids, line.ID)
	}
	require.Equal(t, []string{"running", "old waiting", "done"}, ids)
}
