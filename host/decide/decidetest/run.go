// Package decidetest runs a decider on outlined pages, for tests that need no browser.
package decidetest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/host/recipe"
	"jevbrowser/schemas"
)

const maxMoves = 100

// Decider is any of the deciders.
type Decider interface {
	Decide(ctx context.Context, s *decide.Situation) (decide.Decision, error)
}

// Run plays the loop and the browser. Fields take what is entered; all else happens through Then.
type Run struct {
	decide.Situation
	// Then gives, for a move as Play words it, the outline of the page that follows. A field whose ref is in
	// both keeps its content, unless the new outline gives it one.
	Then map[string]string
	// Moves holds the decisions that were carried out, and Last the one that ended the play.
	Moves []decide.Decision
	Last  decide.Decision

	t       testing.TB
	decider Decider
}

// New starts a run on a page.
func New(t testing.TB, decider Decider, spec schemas.Spec, outline string) *Run {
	return &Run{
		Situation: decide.Situation{Spec: &spec, Page: pagetest.Parse(outline), MinConfidence: 0.55},
		Then:      map[string]string{}, t: t, decider: decider,
	}
}

// Decide asks for one decision.
func (r *Run) Decide() decide.Decision {
	r.t.Helper()
	decision, err := r.decider.Decide(r.t.Context(), &r.Situation)
	require.NoError(r.t, err)
	return decision
}

// Play carries out confident moves, up to the one worded as until if that is given, and words them.
func (r *Run) Play(until ...string) []string {
	r.t.Helper()
	var played []string
	for range maxMoves {
		r.Last = r.Decide()
		if r.Last.Focus != "" {
			r.Page = &page.Page{URL: r.Page.URL, Origin: r.Page.Origin, Nodes: r.Page.Nodes, Focus: r.Last.Focus}
			continue
		}
		if r.Last.Move == nil || r.Last.Move.Probability < r.MinConfidence {
			return played
		}
		words := Words(r.Last.Move.Step)
		r.carryOut(words)
		if played = append(played, words); slices.Contains(until, words) {
			return played
		}
	}
	require.FailNow(r.t, "the decider does not stop", "%q", played)
	return nil
}

// Words gives a step as its operation, its refs and its argument, such as "fill q=shoes".
func Words(step schemas.Step) string {
	words := string(step.Op)
	for _, target := range []*schemas.Target{step.Target, step.To} {
		if target != nil {
			words += " " + target.Ref
		}
	}
	argument := step.Option + step.Key + step.URL + step.Direction
	switch label := step.Value + step.Secret + step.File; {
	case label != "":
		argument = "$" + label
	case step.Text != nil:
		argument = *step.Text
	case step.Checked != nil:
		argument = fmt.Sprint(*step.Checked)
	case step.Width > 0:
		argument = fmt.Sprint(step.Width, "x", step.Height)
	}
	return strings.TrimSuffix(words+"="+argument, "=")
}

func (r *Run) carryOut(words string) {
	move := r.Last.Move
	entry := schemas.HistoryEntry{
		Step: len(r.History) + 1, Op: move.Step.Op, Label: words, Outcome: schemas.Executed,
		Decider: r.Last.Decider, Stage: move.Stage, Replay: recipe.Record(r.Page, move.Step), URL: r.Page.URL,
	}
	require.NotNil(r.t, entry.Replay, "%s is aimed at no node", words)
	next := &page.Page{URL: r.Page.URL, Origin: r.Page.Origin, Nodes: slices.Clone(r.Page.Nodes)}
	if target := move.Step.Target; target != nil {
		entry.Target, next.Focus = target.Ref, target.Ref
		next.Nodes[r.Page.Position(target.Ref)] = r.edited(*r.Page.Node(target.Ref), move.Step)
	}
	if outline, ok := r.Then[words]; ok {
		before := next
		next = pagetest.Parse(outline)
		for _, node := range next.Nodes {
			if old := before.Node(node.Ref); old != nil && old.Name == node.Name && node.Value == "" {
				node.Value, node.Checked, node.Filled = old.Value, old.Checked, old.Filled
			}
		}
	}
	r.Moves, r.History = append(r.Moves, r.Last), append(r.History, entry)
	r.Previous, r.Page = r.Page, next
}

func (r *Run) edited(node schemas.Node, step schemas.Step) *schemas.Node {
	text := cmp.Or(step.Option, step.File, step.Secret)
	if step.Text != nil {
		text = *step.Text
	}
	for _, value := range r.Spec.Values {
		if value.Label == step.Value {
			text = value.Text
		}
	}
	switch {
	case step.Checked != nil:
		node.Checked = step.Checked
	case decide.Edits(step.Op) && node.Private != "":
		node.Filled = true
	case decide.Edits(step.Op):
		node.Value = text
	}
	return &node
}
