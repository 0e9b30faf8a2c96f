package locate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/locate"
	"jevbrowser/host/page/pagetest"
	"jevbrowser/schemas"
)

type target = schemas.Target

const (
	click = schemas.OpClick
	fill  = schemas.OpFill
)

type lookup struct {
	name, outline string
	op            schemas.Op
	target        target
	want          string
}

func run(t *testing.T, lookups []lookup) {
	for _, c := range lookups {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, c.want, pagetest.Refs(locate.Find(pagetest.Parse(c.outline), c.target, c.op)))
		})
	}
}

func named(name string) target { return target{Name: name} }

func TestFindByName(t *testing.T) {
	run(t, []lookup{
		{"exact beats partial", "button \"Save draft\"\nbutton \"Save\" #a", click, named("Save"), "a"},
		{"partial", `button "Save draft" #a`, click, named("save"), "a"},
		{"only whole words", `button "Unsaved"`, click, named("save"), ""},
		{"no piece of a number", `link "Version 2.5"`, click, named("2"), ""},
		{"a number in a code", `link "INV-1001" #a`, click, named("1001"), "a"},
		{"a file without its type", `link "report-2026.pdf" #a`, click, named("report-2026"), "a"},
		{"no negation", `button "Don’t save"`, click, named("Save"), ""},
		{"a plain negation", `button "No, do not delete"`, click, named("Delete"), ""},
		{"case, spaces and quotes", `button "It’s  DONE" #a`, click, named("it's done"), "a"},
		{"the same case wins", "button \"ok\" #a\nbutton \"Ok\" #b", click, named("Ok"), "b"},
		{"a colon and a star", `textbox "Email: *" #a`, fill, named("Email"), "a"},
		{"an arrow", "link \"Next page of results\"\nlink \"Next →\" #a", click, named("Next"), "a"},
		{"a symbol alone", "button \"+\" #a\nbutton \"-\"", click, named("+"), "a"},
		{"composed and decomposed accents", `button "Cafe\u0301" #a`, click, named("Café"), "a"},
		{"a script without spaces", `button "注文を確定する" #a`, click, named("確定"), "a"},
		{"visible text", `button "Close the dialog" text="×" #a`, click, named("×"), "a"},
		{"its own name beats a nearby one", "textbox \"City\" nameFrom=nearby\ntextbox \"City\" #a", fill, named("City"), "a"},
		{"a control beats a heading", "heading \"Sign in\" level=1\nbutton \"Sign in\" #a", click, named("Sign in"), "a"},
		{"a partial control beats whole text", "\"Search\"\nbutton \"Search flights\" #a", click, named("Search"), "a"},
		{"click means the button", "textbox \"Search\"\nbutton \"Search\" #a", click, named("Search"), "a"},
		{"fill means the field", "textbox \"Search\" #a\nbutton \"Search\"", fill, named("Search"), "a"},
		{"a button is never filled", `button "Search"`, fill, named("Search"), ""},
		{"a sentence is not clicked", `"You can rename it later"`, click, named("Rename"), ""},
		{"plain text is clicked on request", `"Row one" #a`, click, named("Row one"), "a"},
		{"a real control beats a guess", "generic \"Open\" evidence=pointer\nbutton \"Open\" #a", click, named("Open"), "a"},
		{"enabled beats disabled", "button \"Next\" disabled\nbutton \"Next\" #a", click, named("Next"), "a"},
		{"twins are all given", "button \"Edit\" #a\nbutton \"Edit\" #b", click, named("Edit"), "a b"},
		{"links to one place are one", "link \"Help\" #a href=https://shop.test/help\nlink \"Help\" href=https://shop.test/help", click, named("Help"), "a"},
		{"script links are not", "link \"More\" #a href=https://shop.test/#\nlink \"More\" #b href=https://shop.test/#", click, named("More"), "a b"},
		{"the inner of two", "tab \"Home\"\n link \"Home\" #a", click, named("Home"), "a"},
		{"a modal wins", "button \"OK\"\ndialog modal\n button \"OK\" #a", click, named("OK"), "a"},
		{"a modal's other button does not", "button \"Save\" #a\ndialog modal\n button \"Save 10% now\"", click, named("Save"), "a"},
		{"a look", "generic look=\"red circle\" #a\ngeneric look=\"blue circle\"", click, named("red circle"), "a"},
		{"a look with a name", "button \"Edit\" look=left\nbutton \"Edit\" look=right #a", click, named("right Edit button"), "a"},
		{"a label before a bare field", "\"City\"\ntextbox\n\"Zip\"\ntextbox #a", fill, named("Zip"), "a"},
		{"the only field of a group", "group \"Size\"\n combobox #a", schemas.OpSelect, named("Size"), "a"},
		{"a ref", "button #a\nbutton #b", click, target{Ref: "b"}, "b"},
		{"a ref that is gone", "button #a", click, target{Ref: "b"}, ""},
		{"a drop zone", "\"Done\"\nregion \"Done\" #a", locate.Drop, named("Done"), "a"},
	})
}

func TestFindByRole(t *testing.T) {
	const outline = `
		link "Go" #link
		button "Go" #button
		searchbox "Find" #search
		switch "Dark" #switch checked=false
		generic "Card" #div evidence=listener`
	run(t, []lookup{
		{"a role picks", outline, click, target{Name: "Go", Role: "link"}, "link"},
		{"a role alone", outline, fill, target{Role: "Text Box"}, "search"},
		{"a kindred role", outline, schemas.OpSetChecked, target{Name: "Dark", Role: "checkbox"}, "switch"},
		{"what acts as a button", outline, click, target{Name: "Card", Role: "button"}, "div"},
		{"another role", outline, click, target{Name: "Go", Role: "tab"}, ""},
	})
}

func TestFindWithin(t *testing.T) {
	const table = `
		table
		  row
		    "Ann"
		    "Paid"
		  row
		    "Ann Lee"
		    "Open"
		    button "Edit" #lee
		  row
		    "Grace"
		    "Hopper"
		    "Open"
		    button "Edit" #grace
		button "Edit" #all`
	const sections = `
		main
		  heading "Billing" level=2
		  textbox "Street" #billing
		  heading "Shipping" level=2
		  textbox "Street" #shipping
		  heading "Notes" level=2`
	const lines = `
		"Milk"
		button "Remove" #milk
		"Bread"
		button "Remove" #bread
		"Eggs"`
	edit := func(within string) target { return target{Name: "Edit", Within: within} }
	run(t, []lookup{
		{"a row", table, click, edit("Grace"), "grace"},
		{"part of a cell", table, click, edit("Lee"), "lee"},
		{"two cells", table, click, edit("Grace Hopper"), "grace"},
		{"two rows", table, click, edit("Open"), "lee grace"},
		{"a row without the control", table, click, edit("Ann"), ""},
		{"a row that is not there", table, click, edit("Edsger"), ""},
		{"a heading", sections, fill, target{Name: "Street", Within: "Shipping"}, "shipping"},
		{"the first heading", sections, fill, target{Name: "Street", Within: "Billing"}, "billing"},
		{"an empty section", sections, fill, target{Name: "Street", Within: "Notes"}, ""},
		{"bare lines", lines, click, target{Name: "Remove", Within: "Bread"}, "bread"},
		{"a bare line without the control", lines, click, target{Name: "Remove", Within: "Eggs"}, ""},
		{"a named group", "form \"Login\"\n button \"Go\" #a\nform \"Join\"\n button \"Go\"", click, target{Name: "Go", Within: "login"}, "a"},
		{"a field's value", "row\n textbox value=Milk\n button \"X\" #a\nrow\n textbox value=Tea\n button \"X\"", click, target{Name: "X", Within: "Milk"}, "a"},
		{"not a search field's value", "region\n searchbox value=Zed\n table\n  row\n   \"Ann\"\n   button \"Edit\"", click, edit("Zed"), ""},
		{"not a longer code", "row\n \"api-prod-old\"\n button \"Edit\"", click, edit("api-prod"), ""},
		{"not a longer address", "row\n \"mary.ann@shop.test\"\n button \"Edit\"", click, edit("ann@shop.test"), ""},
		{"not a notice", "card\n \"Zed was archived\"\n table\n  row\n   \"Ann\"\n   button \"Edit\"", click, edit("Zed"), ""},
		{"a title with a count", "card\n \"Invited (1)\"\n table\n  row\n   \"Ann\"\n   button \"Edit\" #a", click, edit("Invited"), "a"},
		{"a comment and not its replies", "article\n \"Ada\"\n button \"Like\" #a\n article\n  \"Bob\"\n  button \"Like\"", click, target{Name: "Like", Within: "Ada"}, "a"},
		{"a reply without the control", "article\n \"Ada\"\n button \"Delete\"\n article\n  \"Bob\"", click, target{Name: "Delete", Within: "Bob"}, ""},
		{"a tag in a card", "card\n list\n  listitem\n   \"Sale\"\n button \"Buy\" #a\ncard\n button \"Buy\"", click, target{Name: "Buy", Within: "Sale"}, "a"},
		{"the only checkbox of a row", "row\n checkbox checked=false\n \"A\"\nrow\n checkbox #b checked=false\n \"B\"", schemas.OpSetChecked, target{Within: "B"}, "b"},
	})
}

func TestNearestOffersASlipFirst(t *testing.T) {
	p := pagetest.Parse("link \"Help\"\nbutton \"Submit order\" #a\ntextbox \"Note\"")
	assert.Equal(t, "a", pagetest.Refs(locate.Nearest(p, named("Sumbit order"), click, 1)))
}

func TestPhrase(t *testing.T) {
	assert.Equal(t, `button "Edit" within "Grace"`, locate.Phrase(target{Role: "button", Name: "Edit", Within: "Grace"}))
	assert.Equal(t, "ref e1", locate.Phrase(target{Ref: "e1"}))
}

func TestARowNeverLendsItsControlToAnother(t *testing.T) {
	names := []string{"Ann", "Ann Lee", "Lee", "Order 1", "Order 12", "Order 1 copy", "Zoë", "李明"}
	rapid.Check(t, func(t *rapid.T) {
		role := rapid.SampledFrom([]string{"row", "listitem", "card", "article"}).Draw(t, "role")
		outline := rapid.SampledFrom([]string{"", "main\n", "form\n", "list\n"}).Draw(t, "around")
		want := map[string]string{}
		for i, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 1, 6, rapid.ID).Draw(t, "rows") {
			lines := []string{fmt.Sprintf("  %q\n", name)}
			want[name] = ""
			if rapid.Bool().Draw(t, "has the control") {
				want[name] = fmt.Sprint("edit", i)
				lines = append(lines, "  button \"Edit\" #"+want[name]+"\n")
			}
			outline += " " + role + "\n" + strings.Join(rapid.Permutation(lines).Draw(t, "order"), "")
		}
		p := pagetest.Parse(outline)
		for name, ref := range want {
			require.Equal(t, ref, pagetest.Refs(locate.Find(p, target{Name: "Edit", Within: name}, click)), "%s in\n%s", name, outline)
		}
	})
}

func TestAnyNameFindsItsControl(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := pagetest.Parse("button #a")
		p.Nodes[0].Name = rapid.String().Draw(t, "name")
		require.Equal(t, "a", pagetest.Refs(locate.Find(p, named(p.Nodes[0].Name), click)))
	})
}

func BenchmarkFindWithin(b *testing.B) {
	for _, rows := range []int{1000, 10000} {
		var outline strings.Builder
		for i := range rows {
			fmt.Fprintf(&outline, "row\n \"Customer %d\"\n \"Open\"\n button \"Edit\"\n", i)
		}
		p := pagetest.Parse(outline.String())
		for _, within := range []string{"Customer 700", "Open"} {
			b.Run(fmt.Sprint(rows, " rows, ", within), func(b *testing.B) {
				for b.Loop() {
					locate.Find(p, target{Name: "Edit", Within: within}, click)
				}
			})
		}
	}
}
