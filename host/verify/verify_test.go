package verify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/page/pagetest"
	"jevbrowser/host/verify"
	"jevbrowser/schemas"
)

const outline = `
	heading "Order  confirmed" level=1
	"See"
	link "the terms"
	". Thank you"
	"13 results"
	textbox "Note:" value="Shipped"
	textbox "Search products" nameFrom=placeholder
	button "success" nameFrom=icon
	textbox "Arrival" inputType=date value="2027-09-20"
	textbox "Password" private=password filled
	textbox "Street" value="1 High Road"
	textbox "Street" value="2 Low Road"
	checkbox "Gift wrap" checked
	checkbox "Gift wrap everything" checked=false
	button "Pay" disabled
	button "Menu" expanded=false
	tab "Menu" expanded
	textbox "Email" error="Enter an address"`

func TestChecks(t *testing.T) {
	p := pagetest.Parse(outline)
	p.URL = "https://shop.test/orders/42?q=red+shoes&city=Z%C3%BCrich"
	for _, c := range []struct{ kind, name, value, miss string }{
		{"url_contains", "", "/orders/42", ""},
		{"url_contains", "", "q=red shoes", ""},
		{"url_contains", "", "Zürich", ""},
		{"url_contains", "", "/Orders", "the address is"},
		{"url_matches", "", `/orders/\d+`, ""},
		{"url_matches", "", `^/cart`, "the address is"},
		{"text_contains", "", "ORDER CONFIRMED", ""},
		{"text_contains", "", "See the terms. Thank you", ""},
		{"text_contains", "", "Enter an address", ""},
		{"text_contains", "", "13 result", ""},
		{"text_contains", "", "14 results", `the nearest is "13 results"`},
		{"text_contains", "", "Shipped", "does not show"},
		{"text_contains", "", "success", "does not show"},
		{"text_contains", "", "Order cancelled", "the nearest is"},
		{"field_equals", "Note", "Shipped", ""},
		{"field_equals", "Note", "shipped", `holds "Shipped"`},
		{"field_equals", "Search products", "", ""},
		{"field_equals", "Search", "", "no control"},
		{"field_equals", "Arrival", "20 September 2027", ""},
		{"field_equals", "Street", "2 Low Road", ""},
		{"field_equals", "Password", "", "is private"},
		{"control_state", "Gift wrap", "checked", ""},
		{"control_state", "Gift wrap", "Not checked", "found checkbox"},
		{"control_state", "Pay", "disabled", ""},
		{"control_state", "Pay", "not checked", "no control"},
		{"control_state", "Menu", "expanded", "2 controls"},
		{"collected_count", "", "2", ""},
		{"collected_count", "", "3", "2 collected"},
		{"question", "", "Is it done?", "only Jev"},
	} {
		result := verify.Check(p, schemas.Check{Kind: c.kind, Name: c.name, Value: c.value}, 2)
		assert.Equal(t, c.miss == "", result.Passed, "%v: %s", c, result.Detail)
		assert.Contains(t, result.Detail, c.miss, c)
	}
}

func TestNoPageProvesNothing(t *testing.T) {
	assert.False(t, verify.Check(nil, schemas.Check{Kind: schemas.CheckURLMatches, Value: ".*"}, 0).Passed)
}

func TestChecksThatCannotBeTestedAreRefused(t *testing.T) {
	for _, c := range []struct{ kind, name, value, cause string }{
		{"text_equals", "", "x", "no check of kind"},
		{"text_contains", "", " \u200b", "would always pass"},
		{"text_contains", "", strings.Repeat("x", 2001), "shorten"},
		{"url_matches", "", "(?=x)", "RE2"},
		{"collected_count", "", "0", "positive"},
		{"control_state", "Pay", "hidden", "cannot test"},
		{"control_state", "", "checked", "needs the name"},
		{"field_equals", " ", "x", "needs the name"},
	} {
		check := schemas.Check{Kind: c.kind, Name: c.name, Value: c.value}
		assert.ErrorContains(t, verify.Validate(check), c.cause)
		assert.False(t, verify.Check(pagetest.Parse(outline), check, 5).Passed)
	}
}

func TestATextIsFoundWhereverNodesSplitIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-zé0-9]{1,6}`), 1, 8).Draw(t, "words")
		outline := `"`
		for _, word := range words {
			outline += word + rapid.SampledFrom([]string{" ", "\"\n\""}).Draw(t, "gap")
		}
		from := rapid.IntRange(0, len(words)-1).Draw(t, "from")
		wanted := strings.ToUpper(strings.Join(words[from:], " "))
		p := pagetest.Parse(outline + `"`)
		require.True(t, verify.Check(p, schemas.Check{Kind: schemas.CheckTextContains, Value: wanted}, 0).Passed)
		require.False(t, verify.Check(p, schemas.Check{Kind: schemas.CheckTextContains, Value: wanted + " ü"}, 0).Passed)
	})
}
