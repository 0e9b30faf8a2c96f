package task

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// awkward draws texts up to the length that their field allows, of the characters that cost most in JSON.
func awkward(t *rapid.T, most int) string {
	unit := rapid.SampledFrom([]string{"plain ", `"<`, "é\\"}).Draw(t, "unit")
	return strings.Repeat(unit, rapid.SampledFrom([]int{0, 3, most / len(unit)}).Draw(t, "length"))
}

func someSummary(t *rapid.T) *schemas.Summary {
	s := &schemas.Summary{
		Goal: awkward(t, 8000), Message: awkward(t, 1000), Page: &schemas.PageInfo{URL: awkward(t, 8000), Title: awkward(t, 200)},
		Pending: &schemas.Pending{Context: awkward(t, 1400), Action: awkward(t, 1000)}, Verification: &schemas.Verification{},
	}
	for range rapid.IntRange(0, 5).Draw(t, "candidates") {
		s.Pending.Candidates = append(s.Pending.Candidates, schemas.Alternative{Action: awkward(t, 300)})
	}
	for range rapid.SampledFrom([]int{0, 2, 30}).Draw(t, "checks") {
		s.Verification.Checks = append(s.Verification.Checks, schemas.CheckResult{Check: schemas.Check{Kind: "text_contains", Value: awkward(t, 2000)}})
	}
	for step := range rapid.IntRange(0, 15).Draw(t, "steps") {
		s.History = append(s.History, schemas.HistoryEntry{Step: step + 1, Label: awkward(t, 200), Note: awkward(t, 400)})
	}
	for number := range rapid.IntRange(0, 3).Draw(t, "fragments") {
		evidence := schemas.Evidence{ID: fmt.Sprint("e", number), URL: awkward(t, 600)}
		for i := range rapid.IntRange(0, 8).Draw(t, "nodes") {
			evidence.Nodes = append(evidence.Nodes, &schemas.Node{Ref: fmt.Sprint(number, "-", i), Kind: schemas.KindText, Role: "text", Name: awkward(t, 4000)})
		}
		evidence.Snapshot, _ = page.Outline(evidence.Nodes, math.MaxInt)
		s.Evidence = append(s.Evidence, evidence)
	}
	return s
}

func contents(pages ...*schemas.Summary) (steps []int, refs []string) {
	for _, s := range pages {
		for _, entry := range s.History {
			steps = append(steps, entry.Step)
		}
		for _, evidence := range s.Evidence {
			for _, node := range evidence.Nodes {
				refs = append(refs, node.Ref)
			}
		}
	}
	slices.Sort(steps)
	return steps, refs
}

func TestEveryReplyFitsAndPagesHoldEverything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := someSummary(t)
		pages := paged(whole)
		for _, reply := range append(pages, brief(whole, time.Time{})) {
			require.Less(t, schemas.ReplyCost(reply), 15600)
		}
		wantSteps, wantRefs := contents(whole)
		steps, refs := contents(pages...)
		require.Equal(t, wantSteps, steps)
		require.Equal(t, wantRefs, refs)
	})
}

func TestTheQuickCostOfANodeIsNeverTooLow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		node := rapid.Make[schemas.Node]().Draw(t, "node")
		node.Level, node.Options, node.Form, node.Range, node.Scroll = rapid.IntRange(0, 6).Draw(t, "level"), nil, nil, nil, nil
		require.GreaterOrEqual(t, nodeCost(&node), schemas.ReplyCost(node.Plain()))
	})
}

func TestEarlierFindingsDoNotCrowdOutTheLatest(t *testing.T) {
	began := time.Now()
	for earlier, want := range map[int]int{1: 2, 5000: 1} {
		reply := brief(&schemas.Summary{Evidence: []schemas.Evidence{
			{Snapshot: strings.Repeat("an old line\n", earlier), ObservedAt: began.Add(-time.Minute)},
			{Snapshot: "the answer\n", ObservedAt: began},
		}}, began)
		require.Len(t, reply.Evidence, want)
		require.Equal(t, "the answer\n", reply.Evidence[want-1].Snapshot)
	}
}

func TestPagesAreLaidOutOnceUntilTheTaskChanges(t *testing.T) {
	m, done := withCompletedTask(t)
	collect := func(snapshot string) {
		progress := done.state()
		progress.Collected++
		require.NoError(t, journal{m, done}.Save(progress, nil, &schemas.Evidence{Snapshot: snapshot}))
	}
	read := func() (text string, pages int) {
		for more := true; more; pages++ {
			reply, err := m.Task(t.Context(), schemas.TaskRequest{ID: done.id, View: schemas.ViewPaged, Index: pages})
			require.NoError(t, err)
			for _, evidence := range reply.Evidence {
				text += evidence.Snapshot
			}
			more = reply.More != ""
		}
		return text, pages
	}
	long := strings.Repeat("a line of the finding\n", 2000)
	collect(long)
	text, pages := read()
	require.Equal(t, long, text)
	require.Greater(t, pages, 3)
	laidOut := done.book
	read()
	require.Same(t, laidOut, done.book)

	collect("one more\n")
	text, _ = read()
	require.Equal(t, long+"one more\n", text)
}
