package extract

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"jevbrowser/host/page"
	"jevbrowser/host/records/record"
	"jevbrowser/schemas"
)

const (
	keptResults = 8
	keepFor     = 10 * time.Minute
	maxNotes    = 4
	// maxRecordCost leaves room for the head of any page.
	maxRecordCost = schemas.MaxReplyCost / 2
)

// Shelf keeps the latest results that did not fit one reply, so that their later pages read no page again and
// cost nothing. The zero value is ready.
type Shelf struct {
	mu      sync.Mutex
	results []*shelved
}

type shelved struct {
	id, session string
	result      *schemas.Extraction
}

// First gives a result's first page, and keeps the result if it has more.
func (s *Shelf) First(session string, result *schemas.Extraction) *schemas.Extraction {
	item := &shelved{strings.ToLower(rand.Text()[:10]), session, result}
	first := item.from(0)
	if first.Cursor != "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.results = append(slices.Delete(s.results, 0, max(0, len(s.results)+1-keptResults)), item)
		id := item.id
		time.AfterFunc(keepFor, func() { s.drop(id) })
	}
	return first
}

func (s *Shelf) drop(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.results = slices.DeleteFunc(s.results, func(item *shelved) bool { return item.id == id })
}

// Next gives the page that a cursor names.
func (s *Shelf) Next(session, cursor string) (*schemas.Extraction, error) {
	id, place, _ := strings.Cut(cursor, ":")
	start, err := strconv.Atoi(place)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, item := range s.results {
		if err == nil && item.id == id && item.session == session && start >= 0 && start < len(item.result.Records) {
			return item.from(start), nil
		}
	}
	return nil, errors.New("that cursor is unknown or has expired: extract again without it")
}

func (item *shelved) from(start int) *schemas.Extraction {
	const cursorCost = 100
	part := head(item.result)
	room := schemas.MaxReplyCost - schemas.ReplyCost(part) - cursorCost
	for i, r := range item.result.Records[start:] {
		r = bounded(r)
		if room -= schemas.ReplyCost(r); part.Selection != nil {
			room -= schemas.ReplyCost(r.ID)
		}
		if room < 0 && i > 0 {
			part.Cursor = fmt.Sprint(item.id, ":", start+i)
			break
		}
		part.Records = append(part.Records, r)
	}
	if part.Selection != nil {
		listIDs(&part)
	}
	return &part
}

// head gives what each page repeats, shortened to leave room for records.
func head(whole *schemas.Extraction) schemas.Extraction {
	part := *whole
	part.Records, part.Notes = []schemas.Record{}, slices.Clone(part.Notes[max(0, len(part.Notes)-maxNotes):])
	if part.Selection != nil {
		part.Selection = new(*part.Selection)
		listIDs(&part)
	}
	const textCost = 600
	part.URL, part.Title = schemas.Fit(part.URL, textCost), schemas.Fit(part.Title, textCost)
	for i := range part.Notes {
		part.Notes[i] = schemas.Fit(part.Notes[i], textCost)
	}
	return part
}

// bounded gives a record that fits a reply, marked as partial if it had to be cut.
func bounded(r schemas.Record) schemas.Record {
	for limit := maxRecordCost / 2; limit > 10 && schemas.ReplyCost(r) > maxRecordCost; limit = limit * 3 / 4 {
		r.Partial, r.Text, r.Fields = true, page.Clip(record.Text(r), limit), nil
		r.Title, r.Section = page.Clip(r.Title, limit), page.Clip(r.Section, limit)
		// A cut address would lead elsewhere, so a long one is left out.
		r.Links = slices.DeleteFunc(slices.Clone(r.Links[:min(len(r.Links), limit/200)]), func(link schemas.RecordLink) bool {
			return len(link.Href)+len(link.Text) > limit
		})
		if len(r.Answers) > limit {
			r.Answers = nil
		}
		r.ReviewReasons = r.ReviewReasons[:min(len(r.ReviewReasons), limit/400)]
	}
	return r
}
