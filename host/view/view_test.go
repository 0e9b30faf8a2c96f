package view_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/decide"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

func situation(goal, outline string) *decide.Situation {
	return &decide.Situation{Spec: &schemas.Spec{Goal: goal}, Page: pagetest.Parse(outline)}
}

func rows(count int) string {
	var outline strings.Builder
	for i := range count {
		fmt.Fprintf(&outline, "row #row%d\n  \"Customer%d\"\n  button \"Edit\" #edit%d\n", i, i, i)
	}
	return outline.String()
}

func TestASmallPageIsShownWhole(t *testing.T) {
	v := view.Of(situation("Edit", rows(1)), view.Usual, view.Focus{})
	require.Equal(t, "[row0] row\n \"Customer0\"\n [edit0] button \"Edit\"\n", v.State.Page.Content)
	require.Empty(t, v.Hidden)
}

func TestWhatMattersSurvivesOnALongPage(t *testing.T) {
	s := situation("Edit customer1999", rows(2500)+`
link "東京の天気" #tokyo
textbox "Note" #note
link "Focused" #focus
alert
  "Could not save"`)
	s.Page.Focus, s.Spec.Plan = "focus", []string{"東京を開く"}
	content := view.Of(s, view.Usual, view.Focus{}).State.Page.Content
	for _, kept := range []string{"\"Customer1999\"\n [edit1999]", "[tokyo]", "[note]", "[focus]", "Could not save", " left out)"} {
		require.Contains(t, content, kept)
	}
	require.Less(t, len(content), 16000)
}

func TestAModalIsAllThatIsShown(t *testing.T) {
	v := view.Of(situation("Edit", rows(3)+"dialog \"Sure?\" #ask modal\n  button \"Yes\" #yes"), view.Usual, view.Focus{})
	require.Equal(t, "ask yes", pagetest.Refs(v.Nodes))
}

func TestTheMemoryIsBoundedAndKeepsTheClicks(t *testing.T) {
	s := situation("Order", "")
	s.History = []schemas.HistoryEntry{{Step: 1, Op: schemas.OpClick, Label: `click link "Checkout"`, Outcome: schemas.Executed}}
	for i := range 200 {
		s.History = append(s.History, schemas.HistoryEntry{Step: i + 2, Op: schemas.OpFill, Label: "fill a field", Outcome: schemas.Executed})
	}
	memory := view.Of(s, view.Usual, view.Focus{}).State.History
	require.Len(t, memory, 13)
	require.Equal(t, `1. click link "Checkout"`, memory[0])
}

func TestEachControlIsShownOrListedAsHidden(t *testing.T) {
	rapid.Check(t, func(draw *rapid.T) {
		count := rapid.IntRange(0, 60).Draw(draw, "rows")
		budget := view.Budget{Controls: rapid.IntRange(0, 40).Draw(draw, "controls"), TextBytes: rapid.IntRange(0, 900).Draw(draw, "text")}
		v := view.Of(situation("Edit customer7", rows(count)), budget, view.Focus{})
		shown := strings.Count(v.State.Page.Content, "[edit")
		require.Equal(draw, min(count, budget.Controls), shown)
		require.Len(draw, v.Hidden, count-shown)
	})
}

func BenchmarkView(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		s := situation("Edit customer77", rows(count))
		b.Run(fmt.Sprint(3*count, " nodes"), func(b *testing.B) {
			for b.Loop() {
				view.Of(s, view.Usual, view.Focus{})
			}
		})
	}
}
