package recall_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/locate/recall"
	"jevbrowser/host/page/pagetest"
)

func again(before, after string) string {
	p := pagetest.Parse(before)
	return pagetest.Refs(recall.Find(pagetest.Parse(after), *recall.Describe(p, p.Node("x"))))
}

func TestFindingAgain(t *testing.T) {
	for name, c := range map[string][3]string{
		"by its field name":       {`textbox "Zip" #x hints={"field":"zip"}`, `textbox "Postcode" #x hints={"field":"zip"}`, "x"},
		"by its link":             {`link "Sale" #x href=https://shop.test/s`, `link "Offers" #x href=https://shop.test/s`, "x"},
		"in other words":          {`button "Log in" #x`, `link "Sign in now" #x`, "x"},
		"spelt out":               {"heading \"Invoices\" level=1\nbutton \"Print\" #x", "heading \"Invoices\" level=1\nbutton \"Print invoice\" #x", "x"},
		"under a new heading":     {"heading \"Hello Ann\" level=1\nbutton \"Go\" #x", "heading \"Hello Bob\" level=1\nbutton \"Go\" #x", "x"},
		"to today's record":       {`link "Latest" #x href=https://shop.test/bills/7`, `link "Latest" #x href=https://shop.test/bills/8`, "x"},
		"at another price":        {"card\n heading \"Hat\" level=3\n  link \"Hat\" #x\n \"£9\"", "card\n heading \"Hat\" level=3\n  link \"Hat\" #x\n \"£7\"", "x"},
		"not to another place":    {`link "Rules" #x href=https://shop.test/rules`, `link "Rules" href=https://shop.test/contest`, ""},
		"not a wider action":      {`button "Delete" #x`, `button "Delete account"`, ""},
		"not its opposite":        {`button "Follow" #x hints={"id":"f"}`, `button "Unfollow" hints={"id":"f"}`, ""},
		"not the way out":         {`button "Sign in" #x hints={"id":"f"}`, `button "Sign out" hints={"id":"f"}`, ""},
		"not by a counted id":     {`button "Edit" #x hints={"id":"b-1"}`, `button "Share" hints={"id":"b-1"}`, ""},
		"not another radio":       {"radio \"Red\" #x hints={\"field\":\"c\"}\nradio \"Blue\" hints={\"field\":\"c\"}", `radio "Blue" hints={"field":"c"}`, ""},
		"not a neighbour":         {"button \"Save\" #x\nbutton \"Save list\"", `button "Save list"`, ""},
		"not the footer's twin":   {`button "Join" #x`, "contentinfo\n button \"Join\"", ""},
		"not another row's":       {"row\n \"Ann\"\n button \"Approve\" #x", "row\n \"Bob\"\n button \"Approve\"", ""},
		"not from a row's list":   {"row\n \"Ann\"\n listitem\n  link \"Open\" #x", "row\n \"Bob\"\n listitem\n  link \"Open\"", ""},
		"not a similar record":    {"listitem\n link \"Budget\" #x", "listitem\n link \"Budget list\"", ""},
		"not one of nameless two": {"button #x\nbutton", "button", ""},
	} {
		assert.Equal(t, c[2], again(c[0], c[1]), name)
	}
}

func TestARowsControlIsFoundInThatRowOrNowhere(t *testing.T) {
	rows := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"Ann", "Ann Lee", "Lee", "Order 1", "Order 12", "Bob"}), 1, 5, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		before, after := rows.Draw(t, "before"), rows.Draw(t, "after")
		role := rapid.SampledFrom([]string{"row", "card", "listitem"}).Draw(t, "role")
		own := rapid.SampledFrom(before).Draw(t, "own")
		table := func(names []string) (outline string) {
			for i, name := range names {
				ref := map[bool]string{true: "#x"}[name == own]
				outline += fmt.Sprintf("%s\n %q\n \"Open\"\n button \"Edit\" %s hints={\"id\":\"edit-%d\"}\n", role, name, ref, i)
			}
			return outline
		}
		want := map[bool]string{true: "x"}[strings.Contains(table(after), "#x")]
		require.Equal(t, want, again(table(before), table(after)))
	})
}

func BenchmarkDescribe(b *testing.B) {
	for _, rows := range []int{1000, 10000} {
		var outline strings.Builder
		for i := range rows {
			fmt.Fprintf(&outline, "row\n \"Customer %d\"\n link \"View\" href=https://shop.test/%[1]d\n button \"Edit\"\n", i)
		}
		p := pagetest.Parse(outline.String())
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			for b.Loop() {
				recall.Describe(p, p.Nodes[len(p.Nodes)-1])
			}
		})
	}
}
