package loop

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// collect saves a fragment of the page with its address and time. The same fragment counts once.
func (r *run) collect(m move) *halt {
	nodes := r.page.Content()
	if target := r.node(m.Move.Step.Target); target != nil {
		nodes = r.page.Section(target)
	}
	entry := r.entryFor(m)
	evidence := r.evidenceFor(entry)
	digest := sha256.New()
	fmt.Fprint(digest, evidence.URL)
	for _, node := range nodes {
		evidence.Nodes = append(evidence.Nodes, node.Plain())
		fmt.Fprintln(digest, page.Describe(node))
	}
	evidence.Snapshot, _ = page.Outline(nodes, math.MaxInt)
	entry.Context = fmt.Sprintf("saved fragment %x", digest.Sum(nil)[:8])
	if slices.ContainsFunc(r.History, func(earlier schemas.HistoryEntry) bool { return earlier.Context == entry.Context }) {
		entry.Context, entry.NoEffect, entry.Note, evidence = "", true, "this fragment is saved already", nil
	}
	if stop := r.record(m, entry, evidence); stop != nil {
		return stop
	}
	return r.noteProgress(m, entry.NoEffect)
}

// evidenceFor starts the next finding, at the present page.
func (r *run) evidenceFor(entry schemas.HistoryEntry) *schemas.Evidence {
	return &schemas.Evidence{
		ID: fmt.Sprintf("e%d", r.Progress.Collected+1), URL: r.Progress.Page.URL, Title: r.Progress.Page.Title, ObservedAt: entry.At,
	}
}
