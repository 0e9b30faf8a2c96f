package policy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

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

func BenchmarkFingerprint(b *testing.B) {
	p, action := parseCase(`:: ` + strings.Repeat(`row | >"Kettle, 2 litres, $20.00" | >button "Edit" | `, 16_000) + `button "Pay"`)
	for b.Loop() {
		Fingerprint(p, action)
	}
}
