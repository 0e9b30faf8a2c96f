package collector

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/schemas"
)

func TestRecordsInAScope(t *testing.T) {
	b := openHTML(t, `<nav><a href="/help">Help</a></nav>
		<table aria-label="People"><tr><th>Name<th>Born<tr><td>Ada<td>1815<tr class="late"><td>Grace<td>1906</table>
		<div class="offer"><p>Tea</p><p>costs <b>3</b></p></div><hr><span class="offer"><p>Jam</p><p>costs <b>4</b></p></span>
		<div id="framed"><iframe srcdoc="<p class=inner>Framed</p>"></iframe></div><p class="unseen" hidden>UNSEEN</p>`)
	read := func(request schemas.ReadRecords) (lines []string) {
		got, err := b.Records(t.Context(), request)
		require.NoError(t, err, request.Scope)
		for _, record := range got.Records {
			text := record.Text
			if record.Kind == schemas.RecordRow {
				text = strings.Join(got.Headers[record.Table], ",") + "=" + strings.Join(record.Cells, ",")
			}
			lines = append(lines, string(record.Kind)+" "+text)
		}
		return lines
	}
	for scope, want := range map[string][]string{
		"nav":     {"item Help"},
		"tr.late": {"row Name,Born=Grace,1906"},
		".offer":  {"card Tea\ncosts 3", "card Jam\ncosts 4"},
		"b":       {"text 3", "text 4"},
		"#framed": {"text Framed"},
		".inner":  {"text Framed"},
	} {
		assert.Equal(t, want, read(schemas.ReadRecords{Scope: scope}), scope)
	}
	assert.Equal(t, []string{"row Name,Born=Ada,1815", "row Name,Born=Grace,1906"}, read(schemas.ReadRecords{Ref: b.node("People").Ref}))

	for scope, cause := range map[string]string{"p[[": "not a CSS selector", "#absent": "matches nothing", ".unseen": "matches nothing"} {
		_, err := b.Records(t.Context(), schemas.ReadRecords{Scope: scope})
		var failure *schemas.Failure
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, schemas.FailBadScope, failure.Code)
		assert.Contains(t, failure.Message, cause)
	}
}

func TestRecordsPastTheLimitAreCounted(t *testing.T) {
	b := openHTML(t, repeated("<table><tr><th>Id<th>Name", "<tr><td>#<td>Name #", 700)+`</table><iframe srcdoc="<p>One<p>Two"></iframe>`)
	for limit, omitted := range map[int]int{0: 0, 500: 202, 700: 2, 701: 1} {
		got, err := b.Records(t.Context(), schemas.ReadRecords{Limit: limit})
		require.NoError(t, err)
		assert.Equal(t, omitted, got.Omitted)
		require.Len(t, got.Records, cmp.Or(limit, 702))
		assert.Equal(t, []string{"499", "Name 499"}, got.Records[499].Cells)
	}
}

func TestRecordsHideSecrets(t *testing.T) {
	b := openHTML(t, `<title>hunter2x</title><h1>hunter2x</h1><p><a href="/?key=hunter2x">hunter2x</a> is the key</p>
		<table><tr><th>hunter2x<th>B<tr><td>hunter2x<td>b</table>`)
	b.Redactor.Add("key", "hunter2x")
	got, err := b.Records(t.Context(), schemas.ReadRecords{})
	require.NoError(t, err)
	assert.Len(t, got.Records, 2)
	assert.NotContains(t, fields(got), "hunter2x")
}
