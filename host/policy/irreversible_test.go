package policy

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/page"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/schemas"
)

// parseCase reads an action and its page from a line of a labelled set, after the label.
func parseCase(line string) (*page.Page, schemas.Action) {
	head, outline, _ := strings.Cut(line, "::")
	var lines []string
	for node := range strings.SplitSeq(strings.TrimSpace(outline), " | ") {
		text := strings.TrimLeft(node, ">")
		lines = append(lines, strings.Repeat(" ", len(node)-len(text))+text)
	}
	p := pagetest.Parse(strings.Join(lines, "\n"))
	op, argument, _ := strings.Cut(strings.TrimSpace(head), " ")
	action := schemas.Action{Op: schemas.OpClick, Ref: p.Nodes[len(p.Nodes)-1].Ref}
	if op != "" {
		action.Op = schemas.Op(op)
	}
	if p.Node("it") != nil {
		action.Ref = "it"
	}
	switch action.Op {
	case schemas.OpPress:
		p.Focus, action.Ref, action.Key = action.Ref, "", argument
	case schemas.OpSelect:
		action.Option = argument
	case schemas.OpDrag:
		action.ToRef = "to"
	case schemas.OpNavigate:
		action.Ref, action.URL = "", argument
	}
	return p, action
}

// A line that starts with "known" is one that the rules still get wrong.
func TestLabelledControls(t *testing.T) {
	for _, set := range []string{"tuning", "later", "last"} {
		t.Run(set, func(t *testing.T) {
			content, err := os.ReadFile("../../testdata/irreversible/" + set + ".txt")
			require.NoError(t, err)
			total, wrong := map[string]int{}, map[string]int{}
			for line := range strings.Lines(string(content)) {
				line, known := strings.CutPrefix(strings.TrimSpace(line), "known ")
				if line == "" || strings.HasPrefix(line, "//") {
					continue
				}
				label, rest, _ := strings.Cut(line, " ")
				require.Contains(t, []string{"stop", "pass"}, label)
				why := Irreversible(parseCase(rest))
				total[label]++
				isWrong := (why != "") != (label == "stop")
				if isWrong {
					wrong[label]++
				}
				if isWrong != known {
					t.Errorf("%s => %q (known to be wrong: %t)", line, why, known)
				}
			}
			t.Logf("%d of %d missed, %d of %d stopped falsely", wrong["stop"], total["stop"], wrong["pass"], total["pass"])
		})
	}
}

func TestOnlyAcceptingADialogStops(t *testing.T) {
	p := &page.Page{Dialog: &schemas.Dialog{Type: "confirm", Message: "Go on?"}}
	require.NotEmpty(t, Irreversible(p, schemas.Action{Op: schemas.OpAnswerDialog, Accept: true}))
	require.Empty(t, Irreversible(p, schemas.Action{Op: schemas.OpAnswerDialog}))
}

func TestLineBreakInAFieldCountsAsEnter(t *testing.T) {
	p, action := parseCase(`fill :: form | >textbox "Quantity" #it inputType=text | >button "Pay" submits`)
	action.Text = "2"
	require.Empty(t, Irreversible(p, action))
	action.Text = "2\n"
	require.NotEmpty(t, Irreversible(p, action))
}

func TestAnOperationThatClicksItsTargetIsJudgedAsAClick(t *testing.T) {
	for _, op := range []string{"fill", "fill_secret", "upload", "select"} {
		require.NotEmpty(t, Irreversible(parseCase(op+` :: button "Delete account" #it`)), op)
	}
	require.Empty(t, Irreversible(parseCase(`upload :: button "Attach file" #it`)))
	require.Empty(t, Irreversible(parseCase(`fill :: textbox "Send to" #it inputType=text`)))
}

func TestStakesShowWhatIsAgreedTo(t *testing.T) {
	stakes := Stakes(parseCase(`:: form | >textbox "To" value="Bob\nConfirmed" | >textbox "Card" private=card filled | >"Total: $59.00" | >button "Pay"`))
	for _, part := range []string{`Click button "Pay" on https://shop.test.`, `"Total: $59.00"`, `"To" = "Bob\nConfirmed"`, `"Card" is filled`} {
		require.Contains(t, stakes, part)
	}
	require.Contains(t, Stakes(parseCase(`:: dialog "Delete 3 files?" | >button "Yes"`)), "Delete 3 files?")
}

func BenchmarkIrreversible(b *testing.B) {
	p, action := parseCase(`:: ` + strings.Repeat(`row | >"Kettle, 2 litres" | >button "Edit" | `, 16_000) + `button "Continue"`)
	for b.Loop() {
		Irreversible(p, action)
	}
}
