package recipe_test

import (
	"encoding/json"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/locate/recall"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/host/recipe"
	"jevbrowser/schemas"
)

const shop = `
	textbox "Query:" #query
	textbox "Quantity" #quantity
	combobox "Size" #size options=["S","XL"]
	textbox "PIN" #pin private=code
	textbox "Note" #note
	button "Search" #search
	button "Find" #find
	link "1" #page href=https://shop.test/?page=1
	list
	  listitem
	    link "Red shoes" #shoes href=https://shop.test/p/shoes
	  listitem
	    link "Hats" #hats href=https://shop.test/p/hats
	  listitem
	    link "Socks and more" href=https://shop.test/p/socks`

// ran gives the history of steps on the shop, written as JSON with refs for targets.
func ran(t require.TestingT, decider, steps string) []schemas.HistoryEntry {
	var bound []schemas.Step
	require.NoError(t, json.Unmarshal([]byte("["+steps+"]"), &bound))
	var history []schemas.HistoryEntry
	for _, step := range bound {
		history = append(history, schemas.HistoryEntry{
			Op: step.Op, URL: pagetest.Origin, Outcome: schemas.Executed, Decider: decider,
			Replay: recipe.Record(pagetest.Parse(shop), step),
		})
	}
	return history
}

const (
	fillQuery   = `{"op":"fill","target":{"ref":"query"},"text":"red shoes"}`
	clickSearch = `{"op":"click","target":{"ref":"search"}}`
	clickFind   = `{"op":"click","target":{"ref":"find"}}`
	clickShoes  = `{"op":"click","target":{"ref":"shoes"}}`
)

func search(t require.TestingT) *schemas.Recipe {
	r, err := recipe.From(schemas.Spec{
		Goal: "Look for red shoes", URL: pagetest.Origin + "/?from=red+shoes&page=1",
		Checks: []schemas.Check{{Kind: "url_contains", Value: "q=red+shoes"}, {Kind: "text_contains", Value: "1 result for Red Shoes"}},
	}, ran(t, "steps", fillQuery+","+clickSearch+","+clickShoes))
	require.NoError(t, err)
	return r
}

func apply(t require.TestingT, r *schemas.Recipe, values ...schemas.Value) schemas.Spec {
	spec, err := recipe.Apply(r, schemas.Spec{Recipe: "search", Values: values})
	require.NoError(t, err)
	return spec
}

func found(step schemas.Step) string {
	return pagetest.Refs(recall.Find(pagetest.Parse(shop), *step.Target))
}

func TestAValueBecomesAParameterWhereverItIsRepeated(t *testing.T) {
	r := search(t)
	assert.Equal(t, []schemas.Parameter{{Label: "Query", Default: new("red shoes")}}, r.Parameters)
	assert.Equal(t, "shoes", found(apply(t, r).Steps[2]))

	spec := apply(t, r, schemas.Value{Label: "query", Text: "hats"})
	assert.Equal(t, []schemas.Value{{Label: "Query", Text: "hats"}}, spec.Values)
	assert.Equal(t, "Look for hats", spec.Goal)
	assert.Equal(t, pagetest.Origin+"/?from=hats&page=1", spec.URL)
	assert.Equal(t, "q=hats", spec.Checks[0].Value)
	assert.Equal(t, "1 result for hats", spec.Checks[1].Value)
	assert.Equal(t, "hats", found(spec.Steps[2]))
	assert.Equal(t, search(t), r, "a run leaves the recipe as it is")
}

func TestAnotherValueNeverLeadsToTheRecordedOrASimilarItem(t *testing.T) {
	for _, text := range []string{"Red shoes for kids", "Socks", "Gloves"} {
		assert.Empty(t, found(apply(t, search(t), schemas.Value{Label: "Query", Text: text}).Steps[2]), text)
	}
}

func TestAnEditedFileNeverLeadsToTheRecordedItem(t *testing.T) {
	for name, edit := range map[string]func(*schemas.Recipe){
		"another default": func(r *schemas.Recipe) { r.Parameters[0].Default = new("gloves") },
		"a misspelt slot": func(r *schemas.Recipe) { r.Steps[2].Target.Name = "{{Qeury}}" },
	} {
		r := search(t)
		edit(r)
		assert.Empty(t, found(apply(t, r).Steps[2]), name)
	}
}

func TestASmallNumberIsAParameterOfItsFieldAlone(t *testing.T) {
	r, err := recipe.From(schemas.Spec{Checks: []schemas.Check{{Kind: "field_equals", Name: "Quantity", Value: "1"}}},
		ran(t, "steps", `{"op":"fill","target":{"ref":"note"},"text":"1"},{"op":"fill","target":{"ref":"quantity"},"text":"1"},
			{"op":"select","target":{"ref":"size"},"option":"XL"},{"op":"click","target":{"ref":"page"}}`))
	require.NoError(t, err)
	spec := apply(t, r, schemas.Value{Label: "Quantity", Text: "3"})
	assert.Equal(t, []schemas.Value{{Label: "Note", Text: "1"}, {Label: "Quantity", Text: "3"}, {Label: "Size", Text: "XL"}}, spec.Values)
	assert.Equal(t, "3", spec.Checks[0].Value)
	assert.Equal(t, "page", found(spec.Steps[3]))
	assert.Equal(t, pagetest.Origin, spec.URL, "a task on an open tab starts where its first step did")
}

func TestNothingPrivateIsKept(t *testing.T) {
	r, err := recipe.From(schemas.Spec{
		Goal: "Use hunter2! and ID-7788 and 90417", URL: pagetest.Origin,
		Secrets: []schemas.Secret{{Label: "Login", Text: "hunter2!"}},
		Values:  []schemas.Value{{Label: "ID", Text: "ID-7788", Sensitive: true}, {Label: "Unused", Text: "spare"}},
		Checks:  []schemas.Check{{Kind: "text_contains", Value: "Saved ID-7788"}},
	}, ran(t, "steps", `{"op":"fill_secret","target":{"ref":"pin"},"secret":"Login"},{"op":"fill","target":{"ref":"query"},"value":"ID"},
		{"op":"fill","target":{"ref":"pin"},"text":"90417"},{"op":"fill","target":{"ref":"note"},"text":"it is hunter2!"}`))
	require.NoError(t, err)
	file, err := recipe.Encode(r)
	require.NoError(t, err)
	assert.NotRegexp(t, "hunter2|7788|90417|spare", string(file))
	_, err = recipe.Apply(r, schemas.Spec{})
	assert.ErrorContains(t, err, `needs a value for ["ID" "PIN" "Note"]`)
	spec := apply(t, r, schemas.Value{Label: "ID", Text: "a"}, schemas.Value{Label: "PIN", Text: "b"}, schemas.Value{Label: "Note", Text: "c"})
	assert.True(t, spec.Values[0].Sensitive)
}

func TestOnlyStepsThatLedSomewhereAreKept(t *testing.T) {
	history := ran(t, "jev", clickFind+","+clickFind+","+clickSearch)
	history[0].Outcome, history[1].NoEffect = schemas.NotExecuted, true
	r, err := recipe.From(schemas.Spec{}, history)
	require.NoError(t, err)
	require.Len(t, r.Steps, 1)
	assert.Equal(t, "Search", r.Steps[0].Target.Name)
	_, err = recipe.From(schemas.Spec{}, history[:2])
	assert.ErrorContains(t, err, "nothing to save")
}

func TestTheControlThatTurnsPagesIsKeptByName(t *testing.T) {
	for _, entry := range ran(t, "steps", `{"op":"collect","limit":9,"next":{"ref":"find"}},{"op":"collect","limit":9,"next":{"name":"Find"}}`) {
		assert.Equal(t, "Find", entry.Replay.Next.Name)
		assert.Empty(t, entry.Replay.Next.Ref)
	}
}

func TestApplyRefusesWhatItWouldIgnore(t *testing.T) {
	_, err := recipe.Apply(search(t), schemas.Spec{Values: []schemas.Value{{Label: "Qeury", Text: "hats"}}})
	assert.ErrorContains(t, err, `no parameter "Qeury"; its parameters are ["Query"]`)
	_, err = recipe.Apply(search(t), schemas.Spec{Values: []schemas.Value{{Label: "Query", Text: " "}}})
	assert.ErrorContains(t, err, "step 3 finds its target by a value")
	_, err = recipe.Apply(search(t), schemas.Spec{Steps: []schemas.Step{{Op: schemas.OpBack}}})
	assert.ErrorContains(t, err, "its own steps")
}

func TestAnyValueStaysText(t *testing.T) {
	r := search(t)
	rapid.Check(t, func(t *rapid.T) {
		text := "a" + rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"{{Query}}", "a&page=2#x", "$1"})).Draw(t, "text")
		spec := apply(t, r, schemas.Value{Label: "Query", Text: text})
		address, err := url.Parse(spec.URL)
		require.NoError(t, err)
		require.Equal(t, url.Values{"from": {text}, "page": {"1"}}, address.Query())
		require.Equal(t, text, spec.Steps[2].Target.Name)
	})
}

func TestMend(t *testing.T) {
	replay := func(values ...schemas.Value) (schemas.Spec, []schemas.HistoryEntry) {
		history := ran(t, "recipe", fillQuery+","+clickFind+","+clickShoes)
		history[1].Decider = "caller"
		return apply(t, search(t), values...), history
	}
	t.Run("takes the decided step and keeps the rest", func(t *testing.T) {
		spec, history := replay(schemas.Value{Label: "Query", Text: "hats"})
		history[2].Decider = "jev"
		want := search(t)
		want.Steps[1] = *history[1].Replay
		assert.Equal(t, want, recipe.Mend(search(t), spec, history))
	})
	t.Run("takes the caller's own steps", func(t *testing.T) {
		spec, _ := replay()
		spec.Steps = append([]schemas.Step{{Op: schemas.OpFill, Target: &schemas.Target{Name: "Note"}, Text: new("gift")}}, spec.Steps...)
		history := ran(t, "recipe", `{"op":"fill","target":{"ref":"note"},"text":"gift"},`+fillQuery+","+clickSearch+","+clickShoes)
		mended := recipe.Mend(search(t), spec, history)
		require.NotNil(t, mended)
		assert.Equal(t, search(t).Steps, mended.Steps[1:])
		assert.Equal(t, schemas.Value{Label: "Note", Text: "gift"}, apply(t, mended).Values[1])
	})
	for name, change := range map[string]func(*schemas.Spec, []schemas.HistoryEntry){
		"every step held": func(_ *schemas.Spec, history []schemas.HistoryEntry) { history[1].Decider = "recipe" },
		"weaker checks":   func(spec *schemas.Spec, _ []schemas.HistoryEntry) { spec.Checks = spec.Checks[:1] },
		"another site":    func(spec *schemas.Spec, _ []schemas.HistoryEntry) { spec.URL = "https://staging.test/" },
	} {
		t.Run("learns nothing when "+name, func(t *testing.T) {
			spec, history := replay()
			change(&spec, history)
			assert.Nil(t, recipe.Mend(search(t), spec, history))
		})
	}
}
