// Package store keeps tasks with their history and evidence in SQLite. Only the service opens it.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	_ "modernc.org/sqlite" // the driver
)

// migrations[i] brings a database from version i to version i+1. A released one is never edited.
var migrations = []string{`
CREATE TABLE tasks (
	id TEXT PRIMARY KEY, session TEXT NOT NULL, goal TEXT NOT NULL, status TEXT NOT NULL,
	updated INTEGER NOT NULL, progress TEXT NOT NULL
);
CREATE INDEX tasks_by_session ON tasks (session);
CREATE INDEX tasks_by_status ON tasks (status, updated);
CREATE TABLE specs (task TEXT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE, spec TEXT NOT NULL);
CREATE TABLE history (
	task TEXT REFERENCES tasks ON DELETE CASCADE, step INTEGER, entry TEXT NOT NULL, PRIMARY KEY (task, step)
) WITHOUT ROWID;
CREATE TABLE evidence (
	task TEXT REFERENCES tasks ON DELETE CASCADE, number INTEGER, item TEXT NOT NULL, PRIMARY KEY (task, number)
);
CREATE TABLE sites (site TEXT PRIMARY KEY);
CREATE TABLE profiles (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE);
`}

// Store is an open database.
type Store struct {
	db *sql.DB
	// prepared maps queries to their *sql.Stmt, since parsing one takes as long as running it.
	prepared sync.Map
}

// Open opens the database at path, making or upgrading it as needed.
func Open(path string) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// SQLite gives its side files the mode of this one.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	_ = file.Close()
	// With NORMAL a commit outlasts the process. Flush makes it outlast the machine.
	pragmas := url.Values{"_pragma": {
		"busy_timeout(5000)", "journal_mode(WAL)", "synchronous(NORMAL)", "foreign_keys(ON)", "secure_delete(ON)",
	}}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: pragmas.Encode()}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	store := &Store{db: db}
	if err := store.migrate(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the task store %s: %w", path, err), db.Close())
	}
	return store, nil
}

func (s *Store) migrate() error {
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("a newer JEV wrote it (format %d, and this one reads %d): run `jev update`", version, len(migrations))
	}
	for ; version < len(migrations); version++ {
		if _, err := s.db.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", migrations[version], version+1)); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Flush forces all commits onto the disk, and empties the log that held them.
func (s *Store) Flush() error {
	_, err := s.db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}

type statement struct {
	query string
	args  []any
}

func (s *Store) prepare(query string) (*sql.Stmt, error) {
	if known, ok := s.prepared.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	prepared, err := s.db.Prepare(query)
	if err == nil {
		s.prepared.Store(query, prepared)
	}
	return prepared, err
}

func (s *Store) transact(statements ...statement) (err error) {
	// They are prepared first, since the transaction takes the only connection.
	prepared := make([]*sql.Stmt, len(statements))
	for i, each := range statements {
		if prepared[i], err = s.prepare(each.query); err != nil {
			return err
		}
	}
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	for i, each := range statements {
		if _, err := tx.Stmt(prepared[i]).Exec(each.args...); err != nil {
			_ = tx.Rollback() // SQLite has often done so by itself
			return err
		}
	}
	return tx.Commit()
}

// list runs a query, and reads each row into the places that fields gives.
func list[Row any](s *Store, fields func(*Row) []any, query string, args ...any) ([]Row, error) {
	rows, err := s.db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []Row{}
	for rows.Next() {
		var row Row
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
