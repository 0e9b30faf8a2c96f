package policy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"jevbrowser/host/page"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/schemas"
)

const transferPage = `
banner
  "12:00:01"
  "3 unread"
  "Balance $900.00"
timer
  "599"
"Updated 5 seconds ago"
"Held for 09:59"
"Time left: 41 / 60 sec"
"Paying Bob"
"Fee: 2"
form form={"method":"post","action":"https://shop.test/pay"}
  textbox "Amount" value="20"
  checkbox "Monthly" checked=false
  button "Pay" #it
  button "Pay" #twin`

func TestFingerprint(t *testing.T) {
	click := schemas.Action{Op: schemas.OpClick, Ref: "it"}
	before := Fingerprint(pagetest.Parse(transferPage), click)
	edited := func(old, replacement string) string {
		return Fingerprint(pagetest.Parse(strings.Replace(transferPage, old, replacement, 1)), click)
	}
	for old, replacement := range map[string]string{"12:00:01": "12:00:02", "3 unread": "4 unread", "599": "598", "5 seconds": "1 minute", "09:59": "9:58", "41 /": "40 /"} {
		assert.Equal(t, before, edited(old, replacement), replacement)
	}
	for old, replacement := range map[string]string{
		"$900.00": "$9.00", "Bob": "Eve", "Fee: 2": "Fee: 20", `"20"`: `"200"`, "checked=false": "checked", "/pay": "/pay2", `"Pay" #it`: `"Pay all" #it`,
	} {
		assert.NotEqual(t, before, edited(old, replacement), replacement)
	}

	p := pagetest.Parse(transferPage)
	assert.NotEqual(t, before, Fingerprint(p, schemas.Action{Op: schemas.OpClick, Ref: "twin"}))
	assert.NotEqual(t, before, Fingerprint(p, schemas.Action{Op: schemas.OpDoubleClick, Ref: "it"}))
	p.URL += "?to=eve"
	assert.NotEqual(t, before, Fingerprint(p, click))

	redrawn := pagetest.Parse(strings.Replace(transferPage, "#it", "#again", 1))
	assert.Equal(t, before, Fingerprint(redrawn, schemas.Action{Op: schemas.OpClick, Ref: "again"}))
}

func TestAWatchWaivesOnlyFarNumbersThatNeverRest(t *testing.T) {
	const order = "\nform\n \"Total $20.00\"\n button \"Place order\" #it"
	for name, c := range map[string]struct {
		outline string
		holds   bool
	}{
		"a ticker in the banner":      {"banner\n \"Gold $N.00\"" + order, true},
		"a count outside the form":    {"\"N people are looking\"" + order, true},
		"another row":                 {"table\n row\n  \"Oil $N.00\"\n row\n  \"Gas $3.00\"\n  button \"Buy now\" #it", true},
		"a price far from a deletion": {"\"Gold $N.00\"\ncard\n \"Old list\"\n button \"Delete\" #it", true},
		"its own row":                 {"table\n row\n  \"Oil $N.00\"\n  button \"Buy now\" #it", false},
		"a price before the button":   {"\"Gold $N.00\"\nbutton \"Buy now\" #it", false},
		"a price before the form":     {"\"Gold $N.00\"\nform\n \"Fee $1.00\"\n button \"Buy now\" #it", false},
		"the only price":              {"banner\n \"Gold $N.00\"\nform\n button \"Buy now\" #it", false},
		"a total in a side column":    {"complementary\n \"Total\"\n \"$N.00\"" + order, false},
	} {
		t.Run(name, func(t *testing.T) {
			click := schemas.Action{Op: schemas.OpClick, Ref: "it"}
			at := func(n string) *page.Page { return pagetest.Parse(strings.Replace(c.outline, "N", n, 1)) }
			watch := NewWatch(Fingerprint(at("9"), click))
			assert.True(t, watch.See(at("9"), click) && watch.Holds(), "unchanged")
			assert.False(t, watch.See(at("10"), click) && watch.Holds(), "changed once")
			assert.False(t, watch.See(at("10"), click) && watch.Holds(), "at rest")
			assert.Equal(t, c.holds, watch.See(at("11"), click) && watch.Holds(), "changed again")
		})
	}
}

func BenchmarkFingerprint(b *testing.B) {
	p, action := parseCase(`:: ` + strings.Repeat(`row | >"Kettle, 2 litres, $20.00" | >button "Edit" | `, 16_000) + `button "Pay"`)
	for b.Loop() {
		Fingerprint(p, action)
	}
}
