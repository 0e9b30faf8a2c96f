package jev_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/decide/decidetest"
	"jevbrowser/host/decide/jev"
	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

const people = `
table
  row
    "Ada"
    button "Edit" #ada
  row
    "Grace"
    button "Edit" #grace`

func TestTwinsAreOfferedWithTheirRows(t *testing.T) {
	r := start(t, schemas.Spec{}, people, `click button "Edit" in "Grace"`)
	require.Equal(t, "grace", r.Decide().Move.Step.Target.Ref)
}

func TestDoubtComesWithAlternatives(t *testing.T) {
	r := startWith(t, schemas.LoopOptions{}, schemas.Spec{}, people, func(double.Question) double.Belief {
		return double.Belief{"click_ada": 0.44, "click_grace": 0.46, "true": 0}
	})
	decision := r.Decide()
	require.InDelta(t, 0.02, decision.Lead, 0.001)
	require.Equal(t, "grace", decision.Alternatives[0].Step.Target.Ref)
	require.Equal(t, "ada", decision.Alternatives[1].Step.Target.Ref)
}

func TestLinksToOneAddressAreNoRivals(t *testing.T) {
	r := startWith(t, schemas.LoopOptions{}, schemas.Spec{}, `
link "Photo of boots" #a href="https://shop.test/boots"
link "Boots" #b href="https://shop.test/boots"`, func(double.Question) double.Belief {
		return double.Belief{"click_a": 0.45, "click_b": 0.5, "true": 0}
	})
	require.InDelta(t, 0.95, r.Decide().Move.Probability, 0.001)
}

func TestWhatCannotBeUsedIsNotOffered(t *testing.T) {
	r := start(t, schemas.Spec{}, `
button "Behind"
dialog "Offer" modal
  button "Greyed" disabled
  button "Tried" #tried
  button "Close" #close`, `"Behind"`, `click button "Greyed"`, `"Tried"`, `"Close"`)
	r.Avoid = []string{r.Decide().Move.Key()}
	require.Equal(t, "close", r.Decide().Move.Step.Target.Ref)
}

func TestDoneAndBlocked(t *testing.T) {
	const click, done, blocked = `"Edit" in "Ada"`, "already done => yes", "blocked by => yes"
	require.True(t, start(t, schemas.Spec{}, people, "done:").Decide().Done)
	require.True(t, start(t, schemas.Spec{}, people, done, click).Decide().Done)
	require.NotNil(t, start(t, schemas.Spec{}, people, done+" @0.75", click).Decide().Move)
	requireStop(t, start(t, schemas.Spec{}, people, blocked).Decide(), schemas.Blocked)
	requireStop(t, start(t, schemas.Spec{}, people).Decide(), schemas.LowConfidence)

	r := start(t, schemas.Spec{}, people, done, click)
	r.FailedChecks = []schemas.Check{{Kind: schemas.CheckTextContains, Value: "Saved"}}
	require.NotNil(t, r.Decide().Move, "a failing check outweighs the claim")
}

func TestIrreversibleBelongsToItsOwnAction(t *testing.T) {
	r := start(t, searchSpec, searchForm, append([]string{`irreversible: click button "Search" => yes @0.8`}, searchRules...)...)
	r.Play("click go")
	require.Zero(t, r.Moves[0].Irreversible)
	require.InDelta(t, 0.8, r.Moves[3].Irreversible, 0.001)

	r = start(t, searchSpec, searchForm, "very next action => yes", `"Help"`)
	require.InDelta(t, 0.95, r.Decide().Irreversible, 0.001)
}

func links(count int) string {
	var outline strings.Builder
	for i := range count {
		fmt.Fprintf(&outline, "listitem\n  link \"Chapter %d of the manual\" #l%d href=\"https://shop.test/%d\"\n", i, i, i)
	}
	return outline.String()
}

func TestABigPageIsShortlistedByTheGoal(t *testing.T) {
	r := start(t, schemas.Spec{Goal: "Open chapter 2741"}, links(3000), "Chapter 2741 ")
	require.Equal(t, "l2741", r.Decide().Move.Step.Target.Ref)
	require.Equal(t, 1, r.requests())
	require.Less(t, r.model.Counts().Tokens, 12000)
}

func TestNoControlOfABigPageIsOutOfReach(t *testing.T) {
	for _, wanted := range []int{150, 1500, 2999} {
		for _, otherwise := range []string{"show more", "none of these", "done:"} {
			if wanted != 2999 && otherwise != "show more" {
				continue
			}
			r := start(t, schemas.Spec{Goal: "Open what I read last"}, links(3000), fmt.Sprintf("Chapter %d ", wanted), otherwise, "none of these")
			r.FailedChecks = []schemas.Check{{Kind: schemas.CheckTextContains, Value: "Reading"}}
			decision := r.Decide()
			require.Equal(t, fmt.Sprint("l", wanted), decision.Move.Step.Target.Ref)
			require.Equal(t, r.requests(), decision.Usage.Requests)
			require.LessOrEqual(t, r.requests(), 7)
		}
	}
}

func TestDoubtBetweenTwoLinksStartsNoSearch(t *testing.T) {
	r := startWith(t, schemas.LoopOptions{}, schemas.Spec{}, links(400), func(double.Question) double.Belief {
		return double.Belief{"click_l1": 0.45, "click_l2": 0.4, "true": 0}
	})
	require.Equal(t, 1, r.Decide().Usage.Requests)
}

func TestASearchOfThePageKeepsToTheBudget(t *testing.T) {
	r := start(t, schemas.Spec{Goal: "Open what I read last"}, links(3000), "show more")
	r.RequestsLeft = new(2)
	decision := r.Decide()
	requireStop(t, decision, schemas.Budget)
	require.Equal(t, []int{2, 2}, []int{decision.Usage.Requests, r.requests()})
}

func TestARefusedRequestIsSentAgainSmaller(t *testing.T) {
	r := start(t, schemas.Spec{Goal: "Open chapter 7"}, links(300), "Chapter 7 ")
	r.model.Inject(double.TooManyTokens)
	require.Equal(t, "l7", r.Decide().Move.Step.Target.Ref)
	bodies := r.model.Bodies()
	require.Less(t, len(bodies[1]), len(bodies[0])*2/3)
}

func TestAProviderErrorComesThrough(t *testing.T) {
	r := start(t, schemas.Spec{}, people)
	r.model.Always(double.NoCredit)
	_, err := r.decider.Decide(t.Context(), &r.Situation)
	require.Equal(t, provider.NoCredit, provider.KindOf(err))
}

func TestEveryOperationIsOnOffer(t *testing.T) {
	const other = "another kind"
	for want, rules := range map[string][]string{
		"hover menu":                  {`hover over generic "Menu"`},
		"drag card bin":               {`drag generic "Task"`, `drop it on region "Bin"`},
		"scroll feed=down":            {`scroll down in list "Feed"`},
		"wait_for":                    {"wait:"},
		"collect":                     {"collect this whole page"},
		"collect bin":                 {`collect region "Bin"`, "collect one part", other},
		"double_click note":           {`double-click text "A note"`, "double-click something", other},
		"right_click note":            {`right-click text "A note"`, "right-click something", other},
		"click note":                  {`click text "A note"`, "click a text", other},
		"drag note bin":               {`drop it on region "Bin"`, `drag text "A note"`, "drag something", other},
		"press=Ctrl+K":                {"press Ctrl+K", "press a key or", other},
		"press card=ArrowDown":        {"press ArrowDown", `key in generic "Task"`, "focus a control", other},
		"reload":                      {"reload the page", other},
		"back":                        {"go back", other},
		"navigate=https://b.test/a?b": {"navigate to", other},
		"viewport=390x844":            {"a phone's", other},
	} {
		r := start(t, schemas.Spec{Goal: "Use Ctrl+K, then see https://b.test/a?b."}, `
generic "Menu" #menu ops=["click","hover"]
generic "Task" #card ops=["drag"]
"A note" #note
"See https://elsewhere.test/"
list "Feed" #feed scroll={"down":true}
region "Bin" #bin`, rules...)
		decision := r.Decide()
		require.NotNil(t, decision.Move, want)
		require.Equal(t, want, decidetest.Words(decision.Move.Step))
		require.NotContains(t, r.sent(), "navigate to https://elsewhere")
	}
}

func TestLocateFindsARewordedTarget(t *testing.T) {
	step := schemas.Step{Op: schemas.OpClick, Target: &schemas.Target{Name: "Change", Role: "button", Within: "Grace"}}
	r := start(t, schemas.Spec{}, people, `"Change" within "Grace" => record "Grace"`)
	decision, err := r.decider.Locate(t.Context(), &r.Situation, step)
	require.NoError(t, err)
	require.Equal(t, "click grace", decidetest.Words(decision.Move.Step))

	r = start(t, schemas.Spec{}, people)
	decision, err = r.decider.Locate(t.Context(), &r.Situation, step)
	require.NoError(t, err)
	requireStop(t, decision, schemas.TargetNotFound)
}

func TestHoldsAsksAboutThePageAlone(t *testing.T) {
	r := start(t, schemas.Spec{}, people, "on Grace: Is she listed? => yes @0.8")
	belief, usage, err := r.decider.Holds(t.Context(), r.Page, "Is she listed?")
	require.NoError(t, err)
	require.InDelta(t, 0.8, belief, 0.001)
	require.Equal(t, 1, usage.Requests)
}

// Whatever the page and the answers, each request passes the double's checks and each decision is well formed.
func TestAnyAnswersGiveASoundDecision(t *testing.T) {
	shapes := []string{
		`button %q`, `button %q submits`, `link %q href="https://shop.test/a"`, `textbox %q`, `textbox %q value=x required`,
		`searchbox %q`, `textbox %q private=password`, `checkbox %q checked=false`, `radio %q checked=false`, `radio %q checked=true`,
		`combobox %q`, `combobox %q value=a options=["a"]`, `combobox %q options=["a","a","b"]`, `button %q inputType=file`,
		`generic %q ops=["drag","hover"]`, `%q`, `form %q`, `row %q`, `dialog %q modal`, `list %q scroll={"down":true}`,
	}
	names := rapid.SampledFrom([]string{"", "Name", "Search", "Password", "名前", strings.Repeat("long ", 400)})
	var seed int
	model := double.New(double.Config{Forget: true, Answer: func(q double.Question) double.Belief {
		mix := seed + len(q.Instructions.Raw) + len(q.State.Raw)
		if q.Type == provider.Noul {
			return double.Yes(0.1)
		}
		return double.Pick(q.Options[mix%len(q.Options)].Key, []float64{0.95, 0.95, 0.4}[mix/7%3])
	}})
	defer model.Close()
	rapid.Check(t, func(draw *rapid.T) {
		seed = rapid.IntRange(0, 1000).Draw(draw, "seed")
		var outline string
		for range rapid.IntRange(0, 14).Draw(draw, "nodes") {
			outline += strings.Repeat(" ", rapid.IntRange(0, 2).Draw(draw, "depth")) +
				fmt.Sprintf(rapid.SampledFrom(shapes).Draw(draw, "shape"), names.Draw(draw, "name")) + "\n"
		}
		spec := schemas.Spec{Goal: `Search for "hats" and collect them`, Secrets: []schemas.Secret{{Label: "Password"}}}
		if rapid.Bool().Draw(draw, "values") {
			spec.Values = values("Name", "Ada", "Town", "a")
		}
		decider := jev.New(model.Client(), schemas.LoopOptions{})
		r := decidetest.New(t, decider, spec, outline)
		decision, err := decider.Decide(t.Context(), &r.Situation)
		require.NoError(draw, err)
		require.Equal(draw, 1, strings.Count(fmt.Sprint(decision.Move != nil, decision.Stop != nil, decision.Done), "true"))
		require.LessOrEqual(draw, len(decision.Alternatives), 5)
		if decision.Move != nil {
			decision.Alternatives = append(decision.Alternatives, *decision.Move)
		}
		for _, move := range decision.Alternatives {
			require.NotEmpty(draw, move.Step.Op)
			require.Equal(draw, move.Step.Op == schemas.OpDrag, move.Step.To != nil)
			if move.Step.Target != nil {
				require.NotNil(draw, r.Page.Node(move.Step.Target.Ref))
			}
		}
	})
}
