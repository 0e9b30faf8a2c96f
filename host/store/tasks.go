package store

import (
	"errors"
	"time"

	"jevbrowser/schemas"
)

// ErrNoTask says that the store holds no such task.
var ErrNoTask = errors.New("no such task")

// Task is a stored task. Its Spec holds no secret and no sensitive text.
type Task struct {
	ID       string
	Session  string
	Spec     schemas.Spec
	Progress schemas.Progress
}

// Put stores a new task, or one whose Spec has changed. The goal is how lists name it.
func (s *Store) Put(task Task, goal string) error {
	return s.transact(
		statement{
			`INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
			SET goal = excluded.goal, status = excluded.status, updated = excluded.updated, progress = excluded.progress`,
			[]any{task.ID, task.Session, goal, task.Progress.Status, time.Now().UnixMilli(), asJSON{task.Progress}},
		},
		statement{"INSERT OR REPLACE INTO specs VALUES (?, ?)", []any{task.ID, asJSON{task.Spec}}},
	)
}

// Save stores a task's progress in one commit with its latest history entry and evidence, if given.
func (s *Store) Save(id string, progress schemas.Progress, entry *schemas.HistoryEntry, evidence *schemas.Evidence) error {
	statements := []statement{{
		"UPDATE tasks SET status = ?, updated = ?, progress = ? WHERE id = ?",
		[]any{progress.Status, time.Now().UnixMilli(), asJSON{progress}, id},
	}}
	if entry != nil {
		statements = append(statements, statement{"INSERT OR REPLACE INTO history VALUES (?, ?, ?)", []any{id, entry.Step, asJSON{entry}}})
	}
	if evidence != nil {
		statements = append(statements, statement{"INSERT OR REPLACE INTO evidence VALUES (?, ?, ?)", []any{id, progress.Collected, asJSON{evidence}}})
	}
	return s.transact(statements...)
}

// Task reads one task.
func (s *Store) Task(id string) (Task, error) {
	found, err := list(s, func(t *Task) []any { return []any{&t.ID, &t.Session, asJSON{&t.Spec}, asJSON{&t.Progress}} },
		"SELECT id, session, spec, progress FROM tasks JOIN specs ON task = id WHERE id = ?", id)
	if err != nil {
		return Task{}, err
	}
	if len(found) == 0 {
		return Task{}, ErrNoTask
	}
	return found[0], nil
}

// History reads a task's first so many entries. A later row is an intent that was withdrawn.
func (s *Store) History(id string, steps int) ([]schemas.HistoryEntry, error) {
	return list(s, jsonField[schemas.HistoryEntry], "SELECT entry FROM history WHERE task = ? AND step <= ? ORDER BY step", id, steps)
}

// Evidence reads all that a task has collected.
func (s *Store) Evidence(id string) ([]schemas.Evidence, error) {
	return list(s, jsonField[schemas.Evidence], "SELECT item FROM evidence WHERE task = ? ORDER BY number", id)
}

// Running lists the tasks that are stored as running.
func (s *Store) Running() ([]string, error) {
	return list(s, textField, "SELECT id FROM tasks WHERE status = ?", schemas.Running)
}

// Awaiting lists the tasks that wait for this confirmation token: one, or none.
func (s *Store) Awaiting(token string) ([]string, error) {
	return list(s, textField, "SELECT id FROM tasks WHERE status = ? AND progress ->> '$.pending.token' = ?", schemas.NeedsReview, token)
}

// Lines lists a session's tasks, or with no session all, newest first.
func (s *Store) Lines(session string, limit, offset int) ([]schemas.TaskLine, error) {
	return s.lines(session, "ORDER BY rowid DESC LIMIT ? OFFSET ?", limit, offset)
}

// CurrentLines is Lines for the tasks that have not ended, followed by those that have ended in the last minutes.
func (s *Store) CurrentLines(session string, limit, offset int) ([]schemas.TaskLine, error) {
	const justEnded = 15 * time.Minute
	return s.lines(session, `AND (status IN ('running', 'paused', 'needs_input', 'needs_review') OR status IN ('completed', 'cancelled') AND updated > ?)
		ORDER BY status IN ('completed', 'cancelled'), rowid DESC LIMIT ? OFFSET ?`, time.Now().Add(-justEnded).UnixMilli(), limit, offset)
}

func (s *Store) lines(session, clauses string, args ...any) ([]schemas.TaskLine, error) {
	type row struct {
		id, goal string
		updated  int64
		progress schemas.Progress
	}
	filter := "session = ? "
	if session == "" {
		filter = "? = '' "
	}
	rows, err := list(s, func(r *row) []any { return []any{&r.id, &r.goal, &r.updated, asJSON{&r.progress}} },
		"SELECT id, goal, updated, progress FROM tasks WHERE "+filter+clauses, append([]any{session}, args...)...)
	lines := make([]schemas.TaskLine, len(rows))
	for i, r := range rows {
		lines[i] = schemas.TaskLine{ID: r.id, Goal: r.goal, UpdatedAt: time.UnixMilli(r.updated).UTC()}.With(r.progress)
	}
	return lines, err
}

// Delete removes a task with its history and evidence, from the disk too.
func (s *Store) Delete(id string) error {
	if err := s.transact(statement{"DELETE FROM tasks WHERE id = ?", []any{id}}); err != nil {
		return err
	}
	return s.Flush()
}
