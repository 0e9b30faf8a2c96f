package jev_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

func TestTheSieveKeepsWhatMattersAndErrors(t *testing.T) {
	outline := `button "Go" #go` + "\n"
	for i := range 60 {
		outline += fmt.Sprintf("heading \"Part %d\" level=2\n\"Passage%d %s\"\n", i, i, strings.Repeat("filler ", 40))
	}
	outline += "\"The upload failed\"\n"
	r := startWith(t, schemas.LoopOptions{Sieve: true}, schemas.Spec{}, outline, jevtest.Script("Passage57 => yes", `"Go"`))
	r.Decide()
	content := gjson.Get(r.model.Bodies()[1], "state.page.content").Str
	for _, kept := range []string{"Passage57 ", "The upload failed", "Part 3", "(1 left out)"} {
		require.Contains(t, content, kept)
	}
	require.Equal(t, 1, strings.Count(content, "Passage"))
	r.Decide()
	require.Equal(t, 3, r.requests(), "no block is judged twice")
}

func TestTheSieveLeavesAShortPageAlone(t *testing.T) {
	r := startWith(t, schemas.LoopOptions{Sieve: true}, schemas.Spec{}, people, jevtest.Script(`"Ada"`))
	require.Equal(t, 1, r.Decide().Usage.Requests)
}

func TestEachActionCanBeChecked(t *testing.T) {
	rules := append([]string{"was: 2. => yes @0.1", "was: => yes"}, searchRules...)
	r := startWith(t, schemas.LoopOptions{CheckActions: true}, searchSpec, searchForm, jevtest.Script(rules...))
	require.Equal(t, searchMoves[:2], r.Play())
	requireStop(t, r.Last, schemas.ActionCheckFailed)
	require.Equal(t, 3, r.requests())
}

func TestTheTextModelWritesOnlyWhatIsNotPersonal(t *testing.T) {
	for _, c := range []struct {
		field, reply, want string
		asked              bool
	}{
		{`textbox "Destination"`, `{"text":"Paris"}`, "fill f=Paris", true},
		{`textbox "Destination"`, `{"text":""}`, "", true},
		{`textbox "Nachname"`, `{"text":"Meier","personal":true}`, "", true},
		{`textbox "Contact"`, `{"text":"made.up@example.com"}`, "", true},
		{`textbox "Last name"`, `{"text":"Smith"}`, "", false},
		{`textbox "Reach me at" inputType=tel`, `{"text":"1"}`, "", false},
		{`textbox "Strasse" hints={"field":"billing_street"}`, `{"text":"1"}`, "", false},
		{`textbox "Word" private=password`, `{"text":"1"}`, "", false},
	} {
		var input string
		writer := double.NewText(func(_ string, sent gjson.Result) string { input = sent.Raw; return c.reply })
		spec := schemas.Spec{Goal: "Plan a trip to the capital of France", Values: values("Voucher", "SAVE10")}
		r := startWith(t, schemas.LoopOptions{TextModel: writer.Settings()}, spec, c.field+" #f\n\"Balance: 12\"", jevtest.Script("nothing listed", "fill in"))
		moves := r.Play(c.want)
		writer.Close()
		require.Equal(t, c.want, strings.Join(moves, ""), c.field)
		require.Equal(t, c.asked, input != "", c.field)
		require.NotRegexp(t, "SAVE10|Balance", input)
		if c.want == "" {
			require.Equal(t, schemas.NeedsInput, r.Last.Stop.Reason.Status())
		}
	}
}
