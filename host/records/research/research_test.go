package research

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

const usable = `{"queries": ["https://jobs.test/"], "tools": {"list": {"source": "[]", "collect": true}, "apply": {"source": "1"}},
	"followUps": [{"targetField": "url", "tools": ["list"], "allowedHosts": [".Jobs.test"]}],
	"profile": {"name": "mine", "evidenceFields": ["pay.range"], "dimensions": {"fit": {"instructions": "Fit?", "choices": {"yes": "Y", "no": "N"}}},
		"overrides": [{"when": {"field": "title", "matches": "x"}, "set": {"labels": {"fit": "no"}}, "reason": "why"}], "keep": {"dimension": "fit", "choices": ["yes"]}}}`

func load(content string) (*Config, error) {
	return Load("r.json", func(_ string, into any) error { return schemas.Decode([]byte(content), into) })
}

func TestBadFilesNameTheFieldAtFault(t *testing.T) {
	for _, c := range [][3]string{
		{`"https://jobs.test/"`, ``, "at least one address"},
		{`https://jobs.test/`, `jobs.test`, "queries[0]"},
		{`"source": "1"`, `"path": "missing.js"`, "missing.js"},
		{`"source": "1"`, `"description": "d"`, `"apply" has no source`},
		{`["list"]`, `["lists"]`, `no tool "lists"`},
		{`.Jobs.test`, `https://jobs.test`, "bare names"},
		{`, "no": "N"`, ``, "2 to 255 options"},
		{`"x"`, `"("`, "overrides[0].when.matches"},
		{`["yes"]`, `["Yes"]`, `keep names "Yes"`},
		{`"profile"`, `"profiles"`, "give a profile"},
	} {
		_, err := load(strings.Replace(usable, c[0], c[1], 1))
		require.ErrorContains(t, err, c[2])
	}
}

func TestOnlyAllowedHostsAndCollectorsGoUnasked(t *testing.T) {
	config, err := load(usable)
	require.NoError(t, err)
	for _, isolated := range []bool{true, false} {
		require.Equal(t, []schemas.PageTool{{ID: "apply", Source: "1"}, {ID: "list", Source: "[]", ReadOnly: isolated}}, config.pageTools(nil, isolated))
	}
	require.NoError(t, config.checkConfirmed(true))
	require.ErrorContains(t, config.checkConfirmed(false), "--allow-tool list")
	allowed := regexp.MustCompile(config.FollowUps[0].pattern())
	for address, want := range map[string]bool{
		"https://jobs.test": true, "http://EU.jobs.test:8080/a": true, "https://nojobs.test/": false, "https://jobs.test.other.test/": false,
		"https://jobs.test@other.test/": false, "https://other.test/jobs.test": false, `https://other.test\.jobs.test/`: false, "https://jobs-test/": false,
	} {
		require.Equal(t, want, allowed.MatchString(address), address)
	}
}

func TestItemsAreToldApartAndSentWithoutContacts(t *testing.T) {
	items, ok := itemsIn(gjson.Parse(`{"items": [{"id": 1, "text": "a"}, {"id": "1", "text": "b"}, {"company_url": "u", "text": "c"}, {"company_url": "u", "text": "d"}, "e", "e"]}`))
	require.True(t, ok)
	require.JSONEq(t, `["a","c","d","e"]`, gjson.GetBytes(rows.Encode(distinct(items)), "#.text").Raw)

	config, err := load(usable)
	require.NoError(t, err)
	item := Item(rows.FieldsOf(gjson.Parse(`{"text": "By 2027-01-04 write ada@jobs.test, (555) 010-0199 or https://jobs.test/a?b=1.", "pay": {"range": "100 000-120 000"}, "note": "private"}`)))
	require.Equal(t, `{"text":"By 2027-01-04 write [email], [phone] or [address].","pay.range":"100 000-120 000"}`, string(config.Profile.content(item, 100)))
	require.Equal(t, "100 000-120 000", item.get("Pay.Range ").Str)
	require.Equal(t, Contacts{[]string{"ada@jobs.test"}, []string{"(555) 010-0199"}, []string{"https://jobs.test/a?b=1"}}, contactsOf(item))
}
