package extract_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
	"jevbrowser/host/records/extract"
	"jevbrowser/host/records/record"
	"jevbrowser/schemas"
)

var shop = &schemas.PageRecords{
	Headers: [][]string{{"Name", "Stars"}},
	Records: []schemas.PageRecord{
		{Kind: schemas.RecordRow, Section: "Tea", Cells: []string{"red tea", "*"}},
		{Kind: schemas.RecordRow, Section: "Tea", Cells: []string{"red | chai", "**"}, Links: []schemas.RecordLink{{Href: "https://shop.test/chai"}}},
		{Kind: schemas.RecordCard, Section: "Cups", Title: "Blue", Text: "blue cup\n<b>"},
		{Kind: schemas.RecordText, Section: "Cups", Text: "# maybe red"},
	},
}

// literal says yes to what is red, is torn about a maybe, and counts stars.
func literal(q double.Question) double.Belief {
	text := q.Instructions.Get("record.text").Str
	switch red := strings.Contains(text, "red"); {
	case q.ID == "target":
		return q.Containing(0.9, q.State.Get("task").Str)
	case q.Type == provider.Score:
		return double.Level(strings.Count(text, "*"), 1)
	case strings.Contains(text, "maybe"):
		return double.Belief{q.Options[0].Key: 0.5, q.Options[1].Key: 0.45}
	case red:
		return double.Pick(q.Options[0].Key, 0.9)
	}
	return double.Pick(q.Options[1].Key, 0.9)
}

func finish(t *testing.T, request schemas.ExtractRequest, format string, faults ...double.Fault) string {
	model := double.New(double.Config{Answer: func(q double.Question) double.Belief {
		if q.Type == provider.Noul {
			q.Options = []double.Option{{Key: "true"}, {Key: "false"}}
		}
		return literal(q)
	}})
	defer model.Close()
	model.Inject(faults...)
	if request.Task != "no key" {
		request.Caller.Provider = model.Settings()
	}
	job, err := extract.NewJob(request)
	require.NoError(t, err)
	result := job.Unready()
	if result == nil {
		result = &schemas.Extraction{Complete: true, Records: record.Of(shop)}
		require.NoError(t, job.Finish(t.Context(), result))
	}
	var out strings.Builder
	require.NoError(t, extract.Write(&out, result, format))
	return out.String()
}

const starred = `"questions": {"red": {"type": "noul", "instructions": "Red?"}, "stars": {"type": "score", "instructions": "Stars?", "criteria": ["0", "1", "2"]}}`

func TestSpecsSortRecordsIntoSelectedAndReview(t *testing.T) {
	for _, c := range [][3]string{
		{"Red things", ``, `[["r1","r2"],["r4"],1,false]`},
		{"no key", ``, `[[],["r1","r2","r3","r4"],0,false]`},
		{"", `{` + starred + `, "filter": {"question": "red", "min": 0.7}, "order": {"question": "stars"}}`, `[["r2","r1"],["r4"],1,false]`},
		{"", `{` + starred + `, "filter": {"question": "red", "min": 0.7}, "uncertainty": {}}`, `[["r1","r2"],[],2,true]`},
		{"", `{` + starred + `, "mode": "analyze", "review": {"question": "stars", "in": [2]}, "uncertainty": {}, "order": {"question": "stars", "descending": false}}`, `[["r3","r4","r1"],["r2"],0,false]`},
		{"", `{` + starred + `, "uncertainty": {"questions": {"red": {"min_top_probability": 0.95}}}}`, `[[],["r1","r2","r3","r4"],0,false]`},
		{"", `{"requirements": [{"id": "red", "statement": "It is red", "expected": false}]}`, `[["r3"],["r4"],2,false]`},
		{"Red things", `{"required_record_fields": ["source.href"]}`, `[["r2"],["r1","r3","r4"],0,false]`},
		{"Red things", `{"context": {"a": {"b": " "}}, "required_context": ["a.b"]}`, `[[],[],0,false]`},
		{"blue cup", `{"mode": "choose"}`, `[["r3"],[],3,true]`},
		{"No record fits", `{"mode": "choose"}`, `[[],[],4,true]`},
		{"nothing known", `{"mode": "choose"}`, `[[],["r1","r2","r3","r4"],0,false]`},
		{"", `{"mode": "passthrough"}`, `[[],["r1","r2","r3","r4"],0,false]`},
	} {
		out := finish(t, schemas.ExtractRequest{Task: c[0], Analysis: json.RawMessage(c[1])}, "json")
		require.JSONEq(t, c[2], gjson.Get(out, "[selected_ids,review_ids,excluded_count,complete]").Raw, c)
	}
}

func TestARecordThatFailsGoesToReview(t *testing.T) {
	out := finish(t, schemas.ExtractRequest{Task: "Red things"}, "json", double.Firewall, double.Firewall, double.Firewall)
	require.JSONEq(t, `[true,["r2"],["r4","r1"]]`, gjson.Get(out, "[ok,selected_ids,review_ids]").Raw)
	require.Contains(t, gjson.Get(out, `records.#(id=="r1").review_reasons.0`).Str, "firewall")
}

func TestBadSpecsNameTheFieldAtFault(t *testing.T) {
	for spec, want := range map[string]string{
		`{"filters": {}}`:  `unknown field "filters"`,
		`{"mode": "sort"}`: "use filter, analyze",
		`{}`:               "give a task",
		`{"filter": {"question": "relevance", "in": ["yes"]}}`:               "not an option",
		`{"filter": {"question": "relevance", "min": 1}}`:                    "is a choice",
		`{` + starred + `, "filter": {"question": "red", "in": [true]}}`:     "use min or max",
		`{` + starred + `, "order": {"question": "price"}}`:                  "not one of the questions",
		`{` + starred + `, "output": {"a": {"b": "price.net"}}}`:             `no field "price"`,
		`{` + starred + `, "uncertainty": {"min_margin": 2}}`:                "from 0 to 1",
		`{"requirements": [{"id": "a", "statement": "It is red"}]}`:          "expected",
		`{"mode": "choose", "requirements": [{"id": "a", "statement": ""}]}`: "goes by the task",
	} {
		_, err := extract.NewJob(schemas.ExtractRequest{Analysis: json.RawMessage(spec)})
		require.ErrorContains(t, err, want, spec)
	}
}

func TestExcerptsFollowTheSpecAndTheBudget(t *testing.T) {
	request := schemas.ExtractRequest{Task: "Red things", ExcerptChars: 30}
	out := finish(t, request, "json")
	require.JSONEq(t, `[{"source_id":"r2","text":"Name: ","status":"OK","answers":{"relevance":"RELEVANT"},"start":0,"end":6,"display_truncated":true,
		"source":{"kind":"row","section":"Tea","href":"https://shop.test/chai"},"decision":"MATCH"},2]`, gjson.Get(out, "[excerpts.1,excerpts.#]").Raw)
	require.Contains(t, out, "Only 2 of the 3 records")

	request.Analysis = json.RawMessage(`{"output": {"name": "fields.Name", "sure": {"p": "answers.relevance.probabilities.RELEVANT"}, "link": "source.href"}}`)
	lines := strings.Split(finish(t, request, "jsonl"), "\n")
	require.True(t, gjson.Get(lines[0], "meta.ok").Bool())
	require.Equal(t, `{"name":"red tea","sure":{"p":0.9},"link":null,"source_id":"r1","decision":"MATCH"}`, lines[1])
	require.Contains(t, finish(t, request, "text"), "\nname: red tea\nsure: {\"p\":0.9}\n")
}

func TestTablesAndMarkdownKeepTextAsText(t *testing.T) {
	require.Equal(t, `## Tea

| Name | Stars | href |
|---|---|---|
| red tea | \* |  |
| red \| chai | \*\* | https://shop.test/chai |

## Cups

- blue cup · \<b\>

\# maybe red

`, finish(t, schemas.ExtractRequest{}, "md"))
	require.Equal(t, `Name,Stars,section,kind,href,text,decision,answer relevance
red tea,*,Tea,row,,,MATCH,RELEVANT
red | chai,**,Tea,row,https://shop.test/chai,,MATCH,RELEVANT
,,Cups,text,,# maybe red,REVIEW,RELEVANT
`, finish(t, schemas.ExtractRequest{Task: "Red things"}, "csv"))
}

func TestPagesFitAReplyAndHoldEveryRecord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		awkward := func() string {
			return strings.Repeat(rapid.SampledFrom([]string{"a", `"<`}).Draw(t, "unit"), rapid.SampledFrom([]int{1, 1, 1, 1, 200, 1500}).Draw(t, "length"))
		}
		whole := &schemas.Extraction{URL: awkward(), Title: awkward(), Notes: []string{awkward(), awkward(), awkward(), awkward()}, Selection: &schemas.Selection{}}
		var want, got []string
		for i := range rapid.IntRange(0, 6).Draw(t, "records") {
			want = append(want, fmt.Sprint("r", i))
			whole.Records = append(whole.Records, schemas.Record{ID: want[i], Decision: "MATCH", Title: awkward(), Text: awkward(), Links: []schemas.RecordLink{{Href: awkward()}}})
		}
		var shelf extract.Shelf
		for part := shelf.First("mine", whole); ; {
			require.LessOrEqual(t, schemas.ReplyCost(part), schemas.MaxReplyCost)
			if got = append(got, part.SelectedIDs...); part.Cursor == "" {
				break
			}
			_, err := shelf.Next("another", part.Cursor)
			require.Error(t, err)
			part, err = shelf.Next("mine", part.Cursor)
			require.NoError(t, err)
		}
		require.Equal(t, want, got)
	})
}
