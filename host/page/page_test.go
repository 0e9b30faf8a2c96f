package page_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/page"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/schemas"
)

func TestTheMirrorFollowsEditsAndKeepsEarlierPages(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var mirror page.Mirror
		var want []*schemas.Node
		made := 0
		for version := 1; version < 6; version++ {
			before, kept := mirror.Last(), slices.Clone(want)
			at := rapid.IntRange(0, len(want)).Draw(t, "at")
			edit := schemas.Edit{At: at, Remove: rapid.IntRange(0, len(want)-at).Draw(t, "remove")}
			for range rapid.IntRange(1, 4).Draw(t, "add") {
				made++
				edit.Nodes = append(edit.Nodes, &schemas.Node{Ref: fmt.Sprint(made)})
			}
			want = slices.Replace(want, at, at+edit.Remove, edit.Nodes...)
			p, err := mirror.Apply(&schemas.Observation{Documents: []schemas.Document{{ID: "d", Base: version - 1, Version: version, Edits: []schemas.Edit{edit}}}})
			require.NoError(t, err)
			require.Equal(t, want, p.Nodes)
			if before != nil {
				require.Equal(t, kept, before.Nodes)
			}
		}
	})
}

func TestChangesNameWhatCameChangedAndWent(t *testing.T) {
	before := pagetest.Parse("textbox \"City\" #f\n\"Loading\" #t\nbutton \"Go\" #b")
	after := pagetest.Parse("textbox \"City\" #f value=\"Bern\"\n\"Found\" #u\nbutton \"Go\" #b")
	assert.Equal(t, `now textbox "City" value="Bern"; new "Found"; gone "Loading"`, page.Changes(before, after, 200))
}

func TestAHeadingsSectionEndsAtItsNextPeer(t *testing.T) {
	p := pagetest.Parse("heading \"A\" #a level=2\n\"one\"\nheading \"A.1\" level=3\n\"two\"\nheading \"B\" level=2\n\"three\"")
	assert.Equal(t, "A one A.1 two", page.Text(p.Section(p.Node("a"))))
}
