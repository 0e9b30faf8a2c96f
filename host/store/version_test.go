package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/schemas"
)

// A service wrote version-1.db, and was killed during a click of its third task. A fourth has made-up
// values in every field of that version.
func openVersion1(t *testing.T) (*Store, string) {
	content, err := os.ReadFile("../../testdata/stores/version-1.db")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "tasks.db")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	db, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db, path
}

func TestVersion1Opens(t *testing.T) {
	db, _ := openVersion1(t)
	read := func(session string) (Task, []schemas.HistoryEntry) {
		lines, err := db.Lines(session, 10, 0)
		require.NoError(t, err)
		require.Len(t, lines, 1)
		task, err := db.Task(lines[0].ID)
		require.NoError(t, err)
		history, err := db.History(task.ID, task.Progress.Steps)
		require.NoError(t, err)
		return task, history
	}

	completed, history := read("completed")
	assert.Equal(t, schemas.Completed, completed.Progress.Status)
	assert.True(t, completed.Progress.Verification.Passed)
	assert.Equal(t, "Password", completed.Spec.Secrets[0].Label)
	require.Len(t, history, 3)
	assert.Equal(t, "First", history[1].Replay.Target.Name)
	evidence, err := db.Evidence(completed.ID)
	require.NoError(t, err)
	assert.Contains(t, evidence[0].Snapshot, "Total: 59.00")

	waiting, _ := read("waiting")
	assert.Equal(t, schemas.OpClick, waiting.Progress.Held.Step.Op)
	awaiting, err := db.Awaiting(waiting.Progress.Pending.Token)
	require.NoError(t, err)
	assert.Equal(t, []string{waiting.ID}, awaiting)

	killed, history := read("killed")
	assert.True(t, killed.Progress.InFlight)
	assert.Equal(t, 2, killed.Progress.StepsDone)
	assert.Equal(t, schemas.Uncertain, history[1].Outcome)

	sites, err := db.Sites()
	require.NoError(t, err)
	assert.Equal(t, []string{"*.example.com"}, sites)
	name, err := db.ProfileName("profile-2", "Chrome")
	require.NoError(t, err)
	assert.Equal(t, "Chrome 2", name)
}

// A field that is renamed, removed or given another type would be lost from the tasks that users have.
func TestVersion1LosesNoField(t *testing.T) {
	db, _ := openVersion1(t)
	for query, fresh := range map[string]func() any{
		"SELECT spec FROM specs":     func() any { return new(schemas.Spec) },
		"SELECT progress FROM tasks": func() any { return new(schemas.Progress) },
		"SELECT entry FROM history":  func() any { return new(schemas.HistoryEntry) },
		"SELECT item FROM evidence":  func() any { return new(schemas.Evidence) },
	} {
		rows, err := list(db, textField, query)
		require.NoError(t, err)
		require.NotEmpty(t, rows)
		for _, stored := range rows {
			column := asJSON{fresh()}
			require.NoError(t, column.Scan(stored))
			read, err := column.Value()
			require.NoError(t, err)
			assert.JSONEq(t, stored, read.(string))
		}
	}
}

// This fails when a released migration is edited and no new one is added.
func TestVersion1UpgradesToTheTablesOfANewStore(t *testing.T) {
	tables := func(db *Store) []string {
		found, err := list(db, textField, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name")
		require.NoError(t, err)
		return found
	}
	fresh, err := Open(filepath.Join(t.TempDir(), "tasks.db"))
	require.NoError(t, err)
	defer fresh.Close()
	upgraded, _ := openVersion1(t)
	require.Equal(t, tables(fresh), tables(upgraded))
}

func TestANewerVersionIsRefused(t *testing.T) {
	db, path := openVersion1(t)
	require.NoError(t, db.transact(statement{query: fmt.Sprint("PRAGMA user_version = ", len(migrations)+1)}))
	_, err := Open(path)
	require.ErrorContains(t, err, "a newer JEV wrote it")
}
