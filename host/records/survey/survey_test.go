package survey_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/host/cli"
	"jevbrowser/host/provider/double"
)

const ticketSpec = `{
	"task": "What do customers write about?", "keep": ["plan"], "group_by": ["topic", "plan"], "examples_per_group": 1,
	"screen": {"instructions": "Is it from a customer?"},
	"questions": {
		"topic": {"type": "choice", "instructions": "Its topic?", "criteria": {"billing": "Money", "login": "Access", "other": null}},
		"mood": {"type": "score", "instructions": "How upset?", "criteria": ["calm", "annoyed", "furious"]},
		"refund": {"type": "noul", "instructions": "Does it ask for a refund?"}}}`

const tickets = "\uFEFFTickets of March\r\n\r\nID;Plan;Text\r\n" +
	"1;pro;billing: refund me!!\r\n2;free;login fails!\r\n;;\r\n3;pro;spam\r\n4;free;=cmd|<script>alert(1)</script>\r\n5; PRO;billing, again\r\n"

// readTicket answers by the words of a ticket, and is unsure of a topic that it does not name.
func readTicket(q double.Question) double.Belief {
	text := q.Instructions.Get("record.text").Str
	holds := map[bool]float64{true: 0.98, false: 0.02}
	switch q.Instructions.Get("question").Str {
	case "Is it from a customer?":
		return double.Yes(holds[!strings.HasPrefix(text, "spam")])
	case "How upset?":
		return double.Level(strings.Count(text, "!"), 1)
	case "Does it ask for a refund?":
		return double.Yes(holds[strings.Contains(text, "refund")])
	}
	for _, option := range q.Options {
		if strings.Contains(text, option.Key) {
			return double.Pick(option.Key, 0.9)
		}
	}
	return double.Pick("other", 0.5)
}

// desk is a user's folder and settings, with a provider.
type desk struct {
	*testing.T
	jev *double.Server
}

func newDesk(t *testing.T) desk {
	d := desk{t, double.New(double.Config{Answer: readTicket})}
	t.Cleanup(d.jev.Close)
	t.Chdir(t.TempDir())
	d.set("HOME="+t.TempDir(), "JEV_DATA_DIR=", "JEV_CONFIG_FILE=", "JEV_MODEL=")
	d.set(d.jev.Env()...)
	d.write("spec.json", ticketSpec)
	d.write("tickets.csv", tickets)
	return d
}

func (d desk) set(variables ...string) {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		d.Setenv(name, value)
	}
}

func (d desk) write(name, content string) {
	require.NoError(d, os.MkdirAll(filepath.Dir(name), 0o700))
	require.NoError(d, os.WriteFile(name, []byte(content), 0o600))
}

func (d desk) run(code int, stdin, line string) (stdout, stderr string) {
	d.Helper()
	var out, problems bytes.Buffer
	require.Equal(d, code, cli.Main(strings.Fields(line), strings.NewReader(stdin), &out, &problems), problems.String())
	return out.String(), problems.String()
}

func (d desk) survey(code int, flags string) gjson.Result {
	d.Helper()
	out, _ := d.run(code, "", "survey --spec spec.json "+flags)
	return gjson.Parse(out)
}

func manyTickets(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"id":%d,"plan":"p%d","text":"%s %d"}`+"\n", i, i, []string{"billing", "login", "spam", "hello"}[i%4], i)
	}
	return lines.String()
}

func TestSurveyComputesItsReport(t *testing.T) {
	d := newDesk(t)
	report := d.survey(0, "--input tickets.csv --export out.csv")
	for path, want := range map[string]string{
		"[ok,complete,records,evaluated,screened_out,failed_ids,uncertain_ids,calibrated,requests]": `[true,true,5,4,1,[],["4"],false,2]`,
		"questions.topic.[counts,share,uncertain]":                                                  `[{"billing":2,"login":1,"other":1},{"billing":0.5,"login":0.25,"other":0.25},1]`,
		"questions.mood.[mean,levels.2]":                                                            `[0.75,{"label":"furious","count":1}]`,
		"questions.refund.[yes,yes_share]":                                                          `[1,0.25]`,
		"crosstabs.plan.pro":                                                                        `{"n":2,"topic":{"billing":2,"login":0,"other":0},"mood_mean":1,"refund_yes_share":0.5}`,
		"representatives.topic.billing":                                                             `[{"id":"1","confidence":0.85,"excerpt":"billing: refund me!!"}]`,
		"usage.input_tokens":                                                                        fmt.Sprint(d.jev.Counts().Tokens),
	} {
		require.JSONEq(t, want, report.Get(path).Raw, path)
	}
	require.GreaterOrEqual(t, report.Get("preflight.input_usd_estimate").Num, report.Get("estimated_input_usd").Num)
	require.NotContains(t, d.jev.Bodies()[1], "spam")

	archive, err := os.ReadFile(report.Get("archive").Str)
	require.NoError(t, err)
	require.JSONEq(t, `["evaluated","evaluated","screened_out","uncertain","evaluated"]`, gjson.GetBytes(archive, "..#.status").Raw)
	export, err := os.ReadFile("out.csv")
	require.NoError(t, err)
	require.Contains(t, string(export), "\n4,uncertain,free,other,0.25,0,1,0.02,0.96,'=cmd|")

	page, _ := d.run(0, tickets, "survey --spec spec.json --input - --format html")
	require.Contains(t, page, "&lt;script&gt;")
	require.Contains(t, page, "width: 50.00%")
	markdown, _ := d.run(0, tickets, "survey --spec spec.json --input - --format md")
	require.Contains(t, markdown, "| pro | 2 | billing 100.0% | 1.00 | 50.0% |")
	require.Contains(t, markdown, `=cmd\|\<script\>`)
	require.Equal(t, 2, d.jev.Counts().Calls, "another format costs nothing")
	d.survey(0, "--input tickets.csv --fresh")
	require.Equal(t, 4, d.jev.Counts().Calls)
}

func TestSurveyPlansWithoutAKeyAndKeepsItsBudget(t *testing.T) {
	d := newDesk(t)
	d.write("many.jsonl", manyTickets(1000))
	for _, budget := range []string{"--max-usd 0.001", "--max-requests 31"} {
		require.Equal(t, "budget", d.survey(2, "--input many.jsonl "+budget).Get("refused").Str)
	}
	d.set("TYPESAFE_API_KEY=")
	plan := d.survey(0, "--input many.jsonl --dry-run")
	require.JSONEq(t, "[1000,32]", plan.Get("[records,requests]").Raw)
	require.Positive(t, plan.Get("input_usd_estimate").Num)
	require.Zero(t, d.jev.Counts().Calls)
}

func TestSurveyResumesWithoutPayingTwice(t *testing.T) {
	d := newDesk(t)
	d.write("many.jsonl", manyTickets(1000))
	d.jev.Inject(make([]double.Fault, 12)...)
	d.jev.Always(double.NoCredit)
	_, problem := d.run(1, "", "survey --spec spec.json --input many.jsonl")
	require.Contains(t, problem, "no credit")
	require.Contains(t, problem, "the same command goes on")

	// A killed run can leave half a line.
	journals, _ := filepath.Glob(os.Getenv("HOME") + "/.local/share/jev-browser/surveys/*")
	require.Len(t, journals, 2)
	for _, path := range journals {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		d.write(path, string(content)+string(content[1:36]))
	}
	d.jev.Always(double.None)
	report := d.survey(0, "--input many.jsonl")
	require.Equal(t, 1000+750*3, d.jev.Counts().Questions)
	require.JSONEq(t, `[750,250,{"billing":250,"login":250,"other":250}]`, report.Get("[evaluated,screened_out,questions.topic.counts]").Raw)
	require.EqualValues(t, 750-255, report.Get(`crosstabs.plan.\(other values\).n`).Int())
	require.Contains(t, report.Get("notes").Raw, "too many values")
}

func TestSurveySaysWhatItLeftOut(t *testing.T) {
	d := newDesk(t)
	d.write("in/a.jsonl", `{"id":1,"plan":"x","text":"billing and much more"}`+"\n{oops\n"+`{"id":1,"text":"login"}`+"\n"+`{"id":3,"text":" "}`)
	d.write("in/b/note.txt", "billing")
	d.write("in/c.csv", "id,comment\n7,login\n8,login!\n")
	d.write("in/photo.png", "")
	d.write("in/.hidden/x.txt", "secret")
	d.jev.Inject(double.Firewall, double.Firewall, double.Firewall)
	report := d.survey(2, "--input in --max-records 4 --max-chars 20")
	require.JSONEq(t, `[true,false,4,3,0,["1"]]`, report.Get("[ok,complete,records,evaluated,screened_out,failed_ids]").Raw)
	for _, words := range []string{
		"a.jsonl line 2: it is not valid JSON", "beyond --max-records 4: 1", "no text (the first is a.jsonl line 4)", "cut at --max-chars 20: 1",
		"Repeated ids", "for their type: 1", `c.csv line 2 has "id", "comment"`, "firewall",
	} {
		require.Contains(t, fmt.Sprint(report.Get("notes").Value()), words)
	}
}

func TestSurveyRefusesBadInputBeforeItPays(t *testing.T) {
	d := newDesk(t)
	d.write("labels.csv", "id,topic\n1,sales\n")
	d.write("twice.csv", "id,topic\n1,login\n1,billing\n")
	d.write("strangers.csv", "id,topic\n99,login\n")
	d.write("empty.csv", "id,text\n")
	for _, c := range [][3]string{
		{"", "--text-field body", `no record has the field "body"; the first has "ID", "Plan", "Text"`},
		{"", "--labels labels.csv", `labels.csv line 2: topic is "sales": write one of billing, login, other`},
		{"", "--labels twice.csv --dry-run", `twice.csv line 3: an earlier row gives "1" another topic`},
		{"", "--labels strangers.csv", "labels none of the records"},
		{"", "--export tickets.csv", "would overwrite"},
		{"", "--export missing/out.csv", "cannot write"},
		{"", "--format pdf", "use json, md, html"},
		{"", "--propose-categories mood", "not a choice"},
		{"", "--propose-categories topic", "JEV_TEXT_BASE_URL"},
		{"", "--input missing.csv", "missing.csv"},
		{"{\n\"task\": }", "", "spec.json: it is not valid JSON: line 2"},
		{`{"task": "t", "keep": "plan"}`, "", "keep must be a list"},
		{`{"task": "t"}`, "", "give 1 to 16 questions"},
		{strings.Replace(ticketSpec, `"topic", "plan"`, `"mood"`, 1), "", "not a choice"},
		{strings.Replace(ticketSpec, `"noul"`, `"boolean"`, 1), "", `question "refund": its type`},
	} {
		d.write("spec.json", cmp.Or(c[0], ticketSpec))
		_, problem := d.run(1, "", "survey --spec spec.json --input tickets.csv "+c[1])
		require.Contains(t, problem, c[2])
	}
	require.Zero(t, d.jev.Counts().Calls)
}

func TestLabelsGoByNameAndNoneIsDroppedInSilence(t *testing.T) {
	d := newDesk(t)
	d.write("spec.json", strings.Replace(ticketSpec, `"calm", "annoyed", "furious"`, `"1", "2", "3"`, 1))
	d.write("labels.csv", "id,mood,refund\n1.0,3.0,\n2,2,\n4,1,\n1,,yes\n77,1,\n")
	report := d.survey(0, "--input tickets.csv --labels labels.csv")
	require.JSONEq(t, `[[3,1],1]`, report.Get("[calibration.mood.[n,accuracy],calibration.refund.n]").Raw)
	require.Contains(t, report.Get("notes.0").Str, `no record has their id (such as "77"): 1.`)
}

func TestSurveyCalibratesAgainstLabels(t *testing.T) {
	d := newDesk(t)
	d.write("many.jsonl", manyTickets(80))
	labels := "ID;Topic;Refund;Mood\n"
	for i := range 80 {
		labels += fmt.Sprintf("%d;%s;FALSE;calm\n", i, []string{"Billing", "login", "", "login"}[i%4])
	}
	d.write("labels.csv", labels)
	report := d.survey(0, "--input many.jsonl --labels labels.csv")
	require.JSONEq(t, `[true,1,1]`, report.Get("[calibrated,calibration.refund.accuracy,calibration.mood.accuracy]").Raw)
	require.JSONEq(t, `[60,0.6667,0.5,{"0.0-0.5":{"n":20,"accuracy":0},"0.7-0.9":{"n":40,"accuracy":1}}]`,
		report.Get("calibration.topic.[n,accuracy,suggested_confidence_floor,by_confidence]").Raw)
}

func TestSurveyProposesCategoriesOnce(t *testing.T) {
	d := newDesk(t)
	var asked atomic.Int32
	model := double.NewText(func(_ string, input gjson.Result) string {
		asked.Add(1)
		return fmt.Sprintf(`{"categories": {"fails": "Of %d", "again": "Repeats"}}`, input.Get("records.#").Int())
	})
	defer model.Close()
	d.set(model.Env()...)
	d.write("spec.json", `{"task": "t", "questions": {"topic": {"type": "choice", "instructions": "Its topic?"}}}`)
	d.survey(0, "--input tickets.csv --propose-categories topic --dry-run")
	require.Zero(t, asked.Load())
	for range 2 {
		report := d.survey(0, "--input tickets.csv --propose-categories topic")
		require.JSONEq(t, `["Of 5",{"again":1,"fails":1,"other":3}]`, report.Get("[category_proposal.criteria.fails,questions.topic.counts]").Raw)
	}
	require.Equal(t, []int{1, 1}, []int{int(asked.Load()), d.jev.Counts().Calls})
}

func TestCalibrateSuggestsTheLowestSafeThreshold(t *testing.T) {
	d := newDesk(t)
	decisions := "Confidence;Correct\n0,9;\n" + strings.Repeat("0,6;no\n62%;yes\n0,7;yes\n0.95;TRUE\n", 10)
	out, _ := d.run(0, decisions, "calibrate -")
	require.JSONEq(t, `[40,0.75,0.65,1]`, gjson.Get(out, "[n,accuracy,suggested_confidence_floor,unlabelled]").Raw)
	out, _ = d.run(2, `{"confidence":0.9,"correct":true}`, "calibrate --input -")
	require.Contains(t, out, "label more")
	_, problem := d.run(1, "confidence,correct\n90,yes\n", "calibrate -")
	require.Contains(t, problem, `stdin line 2: confidence is "90"`)
}
