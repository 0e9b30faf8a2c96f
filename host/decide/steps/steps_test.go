package steps_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/steps"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/schemas"
)

const outline = `
	heading "Checkout" level=1 #title
	row
	  "Ada"
	  button "Edit" #ada
	row
	  "Grace"
	  button "Edit" #grace
	button "Pay" #pay disabled
	checkbox "Terms" #terms checked disabled
	generic "Card 7" #card ops=["drag"]
	region "Done" #done`

func parse(t *testing.T, step string) []schemas.Step {
	var list []schemas.Step
	require.NoError(t, json.Unmarshal([]byte("["+step+"]"), &list))
	return list
}

func situation(t *testing.T, outline, step string) *decide.Situation {
	return &decide.Situation{Spec: &schemas.Spec{Steps: parse(t, step)}, Page: pagetest.Parse(outline)}
}

func next(t *testing.T, s *decide.Situation) decide.Decision {
	decision, err := steps.New(nil).Decide(t.Context(), s)
	require.NoError(t, err)
	return decision
}

func TestAStepIsBoundToRefs(t *testing.T) {
	for step, want := range map[string]string{
		`{"op":"click","target":{"name":"Edit","within":"Grace"}}`:           `{"op":"click","target":{"ref":"grace"}}`,
		`{"op":"drag","target":{"name":"Card 7"},"to":{"name":"Done"}}`:      `{"op":"drag","target":{"ref":"card"},"to":{"ref":"done"}}`,
		`{"op":"wait_for","target":{"name":"Edit"}}`:                         `{"op":"wait_for","target":{"ref":"ada"}}`,
		`{"op":"hover","target":{"name":"Pay"}}`:                             `{"op":"hover","target":{"ref":"pay"}}`,
		`{"op":"set_checked","target":{"name":"Terms"},"checked":true}`:      `{"op":"set_checked","target":{"ref":"terms"},"checked":true}`,
		`{"op":"scroll","target":{"name":"Grace"},"direction":"down"}`:       `{"op":"scroll","target":{"ref":"n6"}}`,
		`{"op":"press","key":"Enter"}`:                                       `{"op":"press","key":"Enter"}`,
		`{"op":"wait_for","check":{"kind":"text_contains","value":"Grace"}}`: `{"op":"wait_for","check":{"kind":"text_contains","value":"Grace"}}`,
	} {
		s := situation(t, outline, step)
		decision := next(t, s)
		require.NotNil(t, decision.Move, step)
		assert.Equal(t, parse(t, want)[0], decision.Move.Step)
		assert.Equal(t, "steps", decision.Decider)
		assert.Equal(t, parse(t, step), s.Spec.Steps, "the caller's steps stay as they are")
		s.StepsDone = 1
		assert.True(t, next(t, s).Done)
	}
}

func TestStops(t *testing.T) {
	for _, c := range []struct {
		step    string
		reason  schemas.Reason
		patient bool
		first   string
	}{
		{`{"op":"click","target":{"name":"Edit"}}`, schemas.TargetAmbiguous, false, "ada"},
		{`{"op":"click","target":{"name":"Edti","within":"Grace"}}`, schemas.TargetNotFound, true, "grace"},
		{`{"op":"click","target":{"name":"Pay"}}`, schemas.TargetDisabled, true, ""},
		{`{"op":"click","target":{"name":"Checkout"}}`, schemas.TargetNotFound, true, ""},
		{`{"op":"drag","target":{"name":"Card 9"},"to":{"name":"Later"}}`, schemas.TargetNotFound, true, ""},
		{`{"op":"wait_for","check":{"kind":"text_contains","value":"Paid"}}`, schemas.ChecksFailed, true, ""},
	} {
		decision := next(t, situation(t, outline, c.step))
		require.NotNil(t, decision.Stop, c.step)
		assert.Equal(t, c.reason, decision.Stop.Reason, c.step)
		assert.Equal(t, c.patient, decision.Stop.Patient, c.step)
		assert.Contains(t, decision.Stop.Message, "Step 1")
		if c.first == "" {
			assert.Empty(t, decision.Alternatives, c.step)
		} else {
			assert.Equal(t, c.first, decision.Alternatives[0].Step.Target.Ref, c.step)
		}
	}
}

func TestAVirtualListIsSearchedFromItsTop(t *testing.T) {
	s := situation(t, `list #list partial scroll={"up":true,"down":true}`, `{"op":"click","target":{"name":"Row 90"}}`)
	assert.True(t, next(t, s).Stop.Patient, "the row may still be on its way")
	s.Waited = true
	for _, direction := range []string{"top", "down"} {
		decision := next(t, s)
		assert.True(t, decision.Aside)
		assert.Equal(t, direction, decision.Move.Step.Direction)
		s.History = append(s.History, schemas.HistoryEntry{Op: schemas.OpScroll, Target: "list"})
	}
	s.Page.Nodes[0].Scroll.Down = false
	assert.Equal(t, schemas.TargetNotFound, next(t, s).Stop.Reason)
}

type model struct{}

func (model) Locate(context.Context, *decide.Situation, schemas.Step) (decide.Decision, error) {
	return decide.Decision{Decider: "jev"}, nil
}

func TestOnlyARecipesLostStepGoesToTheModel(t *testing.T) {
	for _, c := range []struct {
		recipe, step string
		waited       bool
		want         string
	}{
		{"", `{"op":"click","target":{"name":"Rename"}}`, true, "steps"},
		{"r", `{"op":"click","target":{"name":"Rename"}}`, false, "recipe"},
		{"r", `{"op":"click","target":{"name":"Edit"}}`, true, "recipe"},
		{"r", `{"op":"wait_for","target":{"name":"Rename"}}`, true, "recipe"},
		{"r", `{"op":"click","target":{"name":"Rename"}}`, true, "jev"},
	} {
		s := situation(t, outline, c.step)
		s.Spec.Recipe, s.Waited = c.recipe, c.waited
		decision, err := steps.New(model{}).Decide(t.Context(), s)
		require.NoError(t, err)
		assert.Equal(t, c.want, decision.Decider, c)
	}
}

func TestValidateNamesTheStepAndTheFix(t *testing.T) {
	for step, cause := range map[string]string{
		`{"op":"tap"}`:                        `no op "tap"`,
		`{"op":"answer_dialog"}`:              "no op",
		`{"op":"click"}`:                      "add `target`",
		`{"op":"click","target":{}}`:          "is empty",
		`{"op":"fill","target":{"name":"a"}}`: "add `text` or `value`",
		`{"op":"fill","target":{"name":"a"},"text":"","value":"v"}`:    "not both",
		`{"op":"back","url":"/x"}`:                                     "does not take `url`",
		`{"op":"navigate","url":"javascript:alert(1)"}`:                "http or https",
		`{"op":"navigate","url":"//me:pw@shop.test"}`:                  "no user name",
		`{"op":"scroll","direction":"far"}`:                            "`direction`",
		`{"op":"hover","target":{"name":"a"},"at":{"x":40,"y":0}}`:     "from 0 to 1",
		`{"op":"viewport","width":-1,"height":600}`:                    "pixels",
		`{"op":"wait_for","check":{"kind":"question","value":"ok"}}`:   "cannot wait for a question",
		`{"op":"wait_for","check":{"kind":"url_matches","value":"("}}`: "regular expression",
	} {
		err := steps.Validate(parse(t, `{"op":"reload"},`+step))
		assert.ErrorContains(t, err, cause, step)
		assert.ErrorContains(t, err, "step 2", step)
	}
	assert.ErrorContains(t, steps.Validate(make([]schemas.Step, steps.MaxSteps+1)), "split")
	assert.NoError(t, steps.Validate(parse(t, `{"op":"fill","target":{"name":"a"},"text":""},{"op":"navigate","url":"/cart"}`)))
}

func TestADecisionIsOneMoveOnThePageOrOneStop(t *testing.T) {
	p := pagetest.Parse(outline)
	words := rapid.SampledFrom([]string{"", "Edit", "Grace", "Pay", "Checkout", "Done", "Card", "nothing"})
	target := rapid.Custom(func(t *rapid.T) *schemas.Target {
		return &schemas.Target{Name: words.Draw(t, "name"), Within: words.Draw(t, "within")}
	})
	rapid.Check(t, func(t *rapid.T) {
		step := schemas.Step{Op: rapid.SampledFrom(schemas.StepOps).Draw(t, "op"), Target: target.Draw(t, "target")}
		if step.Op == schemas.OpDrag {
			step.To = target.Draw(t, "to")
		}
		s := &decide.Situation{Spec: &schemas.Spec{Steps: []schemas.Step{step}}, Page: p, Waited: rapid.Bool().Draw(t, "waited")}
		decision, err := steps.New(nil).Decide(t.Context(), s)
		require.NoError(t, err)
		require.NotEqual(t, decision.Move == nil, decision.Stop == nil)
		moves := decision.Alternatives
		if decision.Move != nil {
			moves = append(moves, *decision.Move)
		}
		for _, move := range moves {
			require.NotNil(t, p.Node(move.Step.Target.Ref))
			require.True(t, move.Step.To == nil || p.Node(move.Step.To.Ref) != nil)
		}
	})
}

func TestARowIsHoveredOverOnceInSearchOfItsControl(t *testing.T) {
	s := situation(t, "row ops=[\"hover\"]\n \"Ada\" #ada", `{"op":"click","target":{"name":"Edit","within":"Ada"}}`)
	decision := next(t, s)
	assert.True(t, decision.Aside)
	assert.Equal(t, schemas.Step{Op: schemas.OpHover, Target: &schemas.Target{Ref: "ada"}}, decision.Move.Step)

	s.History = []schemas.HistoryEntry{{Op: schemas.OpHover, Target: "redrawn"}}
	assert.Equal(t, schemas.TargetNotFound, next(t, s).Stop.Reason)
}
