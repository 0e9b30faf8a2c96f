package local_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/decide/decidetest"
	"jevbrowser/host/decide/local"
	"jevbrowser/schemas"
)

// site is a first page and the pages that moves lead to.
type site struct {
	first string
	then  map[string]string
}

// play words a run as its moves and how it ended, such as "click a, done".
func (s site) play(t *testing.T, spec schemas.Spec) string {
	r := decidetest.New(t, local.New(), spec, s.first)
	r.Then = s.then
	moves, end := r.Play(), "done"
	if r.Last.Stop != nil {
		end = string(r.Last.Stop.Reason)
	}
	return strings.Join(append(moves, end), ", ")
}

// expect takes lines of "GOAL | label=text | ... -> OUTCOME". A part that starts with a dash is a stage of the plan.
func (s site) expect(t *testing.T, table string) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		task, want, _ := strings.Cut(strings.TrimSpace(line), " -> ")
		parts := strings.Split(task, " | ")
		spec := schemas.Spec{Goal: parts[0]}
		for _, part := range parts[1:] {
			switch label, text, _ := strings.Cut(part, "="); {
			case part[0] == '-':
				spec.Plan = append(spec.Plan, part[2:])
			case text == "SECRET":
				spec.Secrets = append(spec.Secrets, schemas.Secret{Label: label})
			case text == "FILE":
				spec.Files = append(spec.Files, schemas.File{Label: label})
			default:
				spec.Values = append(spec.Values, schemas.Value{Label: label, Text: text})
			}
		}
		assert.Equal(t, want, s.play(t, spec), task)
	}
}

const results = `
heading "2 results" level=1
list
  listitem
    link "Trail Runner" #trail href="https://shop.test/p/1"
    "$89"
  listitem
    link "Trail Runner Pro" #pro href="https://shop.test/p/2"
    "$129"`

var shop = site{`
navigation
  link "Help" #help href="https://shop.test/help"
  link "Cart" #cart href="https://shop.test/cart"
form form={"method":"get"}
  textbox "Query" #q
  combobox "Category" #cat value=All options=["All","Shoes","Hats"]
  checkbox "In stock" #stock checked=false
  button "Search" #go submits`, map[string]string{
	"click go":    results,
	"click trail": "heading \"Trail Runner\" level=1\ncombobox \"Size\" #size value=S options=[\"S\",\"M\"]\nbutton \"Add to cart\" #add",
}}

func TestSearching(t *testing.T) {
	shop.expect(t, `
Search | Query=red shoes | - Fill in the query | - Choose the category Shoes | - Tick In stock | - Click Search -> fill q=$Query, select cat=Shoes, set_checked stock=true, click go, done
Search for red shoes in the Shoes category, in stock only. | Query=red shoes -> fill q=$Query, set_checked stock=true, select cat=Shoes, click go, done
Search for red shoes in the Shoes category, in stock only. -> fill q=red shoes, set_checked stock=true, select cat=Shoes, click go, done
Search for red shoes -> fill q=red shoes, click go, done
Search for hats -> fill q=hats, click go, done
search for "shoes for men" -> fill q=shoes for men, click go, done
Search for shoes for men -> fill q=shoes for men, click go, done
Please look up C++ -> fill q=C++, click go, done
Find boots in stock -> fill q=boots, set_checked stock=true, click go, done
Search the shop for boots -> fill q=boots, click go, done
Search for boots | text=boots -> fill q=$text, click go, done
Search the catalogue | Query=boots | Category=Hats | In stock=yes -> fill q=$Query, select cat=$Category, set_checked stock=true, click go, done
Type "boots" into Query and press Enter -> fill q=boots, press q=Enter, done
Type boots into the Query field and click Search -> fill q=boots, click go, done
Set Query to boots, set Category to Hats, then search -> fill q=boots, select cat=Hats, click go, done
Search for boots, filter by Hats and open Trail Runner -> fill q=boots, select cat=Hats, click go, click trail, done
Search for boots and open the Trail Runner Pro page -> fill q=boots, click go, click pro, done
Search for boots and open the first result -> fill q=boots, click go, click trail, done
Search for boots and open the last result -> fill q=boots, click go, click pro, done
Search for boots and open the cheapest -> fill q=boots, click go, low_confidence
Search for boots, open Trail Runner and collect its details -> fill q=boots, click go, click trail, collect, done
Search for boots, open Trail Runner, choose size M and add it to the cart -> fill q=boots, click go, click trail, select size=M, click add, done
Search for boots, open Trail Runner, choose size XL and add it to the cart -> fill q=boots, click go, click trail, low_confidence
Search for boots that are not in stock -> low_confidence
Search for boots, not hats -> fill q=boots, click go, done
Enter the query but do not search | Query=boots -> fill q=$Query, done
Go to the help page -> click help, done
Open Help and verify that it loads -> click help, done
1. Search for boots 2. Open Trail Runner -> fill q=boots, click go, click trail, done
Search for boots, waterproof only, and open the first result -> fill q=boots, click go, low_confidence
Buy me something nice -> low_confidence`)
}

var settings = site{`
heading "Settings" level=1
form form={"method":"post"}
  textbox "Display name" #name value=Ada
  checkbox "Weekly digest" #digest checked=false
  checkbox "Product news" #news checked=true
  switch "Dark mode" #dark checked=false
  radiogroup "Plan"
    radio "Free" #free checked=true
    radio "Team" #team checked=false
  button "Save" #save submits
  button "Save and close" #close submits
  button "Cancel" #cancel
button "Delete account" #delete
button "Show details" #details
link "Log out" #out href="https://shop.test/out"`, nil}

func TestSetting(t *testing.T) {
	settings.expect(t, `
Turn on dark mode -> set_checked dark=true, done
Turn off product news and save -> set_checked news=false, click save, done
Turn Product news off -> set_checked news=false, done
Disable Weekly digest -> done
Uncheck Product news, check Weekly digest, then click Save -> set_checked news=false, set_checked digest=true, click save, done
Tick Weekly digest and Dark mode -> set_checked digest=true, set_checked dark=true, done
Turn Dark mode on and Product news off -> low_confidence
Set Product news to no -> low_confidence
Set Product news to false -> set_checked news=false, done
Choose the Team plan and save -> set_checked team=true, click save, done
Switch from Free to Team -> set_checked team=true, done
Change the display name and save | Display name=Grace -> fill name=$Display name, click save, done
Change the display name to "Grace H" and click Save -> fill name=Grace H, click save, done
Change the display name from "Ada" to "Grace" and save -> fill name=Grace, click save, done
Change the display name and save -> needs_value
Update my profile | Display name=Grace -> fill name=$Display name, low_confidence
Click "Save and close" -> click close, done
Click Save and close -> click close, done
Show details -> click details, done
Show the details -> click details, done
Click the Show details button -> click details, done
Log out -> click out, done
Click Dark mode -> set_checked dark=true, done
Click Delete account -> click delete, done
Enable two-factor sign-in and save -> low_confidence
Tick Weekly digest and Daily digest, then save -> set_checked digest=true, low_confidence`)
}

func TestWordsThatOrderNothing(t *testing.T) {
	settings.expect(t, `
Do not click Delete account -> low_confidence
Don't delete the account, just turn on dark mode -> set_checked dark=true, done
Turn on dark mode. Never click Save -> set_checked dark=true, done
Turn on dark mode without saving -> set_checked dark=true, done
Turn on dark mode but don’t save or log out -> set_checked dark=true, done
Do not cancel, save or log out -> low_confidence
Click Cancel instead of Save -> click cancel, done
Instead of Delete account, click Cancel -> low_confidence
Avoid the Save button -> low_confidence
Click Save if the name is Bob -> low_confidence
If it is empty, click Cancel. Then log out -> low_confidence
If the plan is Team, then delete the account -> low_confidence
Delete account unless it has orders -> low_confidence
Delete account only when asked -> low_confidence
Delete account later -> low_confidence
Delete account? -> low_confidence
Is the name Bob? Then click Delete account -> low_confidence
Click Save or Cancel -> low_confidence
Tick Weekly digest or Dark mode -> low_confidence
Tick everything except Dark mode -> low_confidence
Tick Weekly digest, not Dark mode -> set_checked digest=true, done
Stop before you click Save -> low_confidence
Tell me how to delete the account -> low_confidence
Tell me how to cancel and log out -> low_confidence
Check that Dark mode is there -> done
Check whether I can delete the account -> low_confidence
Check Dark mode is off -> done
Verify that I can save and log out -> low_confidence
The page says "click Delete account" -> low_confidence
The note says: delete account and log out -> low_confidence
Things you must not do: save. Log out. -> low_confidence
Delete account nicht anklicken -> low_confidence
Do not save | - Turn on dark mode | - Save -> set_checked dark=true, low_confidence
Update | - If the name is Bob | - Click Delete account -> low_confidence
Leave the display name alone and save | Display name=Grace -> low_confidence
Make sure the name is Bob, then click Delete account -> low_confidence
Make sure the plan is Team, then click Delete account -> low_confidence
Click Delete account. But only if the name is Bob. -> low_confidence
Click Cancel and nothing else -> click cancel, done
Accept the cookies if asked. Log out. -> click out, done
Wait for the settings, then save -> click save, done
Wait for the invoice, then save -> low_confidence
Can you log out? -> click out, done
Set the display name to my nickname and save -> needs_value
Set the display name to something and save -> needs_value
Set the display name to Grace Hopper and save -> fill name=Grace Hopper, click save, done
Set Dark mode to automatic -> low_confidence
Click Delete account. Actually, don't. -> low_confidence`)
}

func TestRows(t *testing.T) {
	site{`
table
  row
    checkbox "Select" #pickAda checked=false
    "Ada Lovelace"
    button "Edit" #ada
    button "Remove" #removeAda
  row
    checkbox "Select" #pickGrace checked=false
    "Grace Hopper"
    button "Edit" #grace
  row
    "Grace Kelly"
    button "Edit" #kelly`, nil}.expect(t, `
Edit Ada -> click ada, done
Click Edit in the row of Grace Hopper -> click grace, done
In Ada's row, click Edit -> click ada, done
Click the Edit button next to Grace Kelly -> click kelly, done
Edit Grace -> low_confidence
Click Edit -> low_confidence
Edit Alan -> low_confidence
Remove Grace Hopper -> low_confidence
Remove Ada Lovelace -> click removeAda, done
Edit Ada and Grace Hopper -> low_confidence`)
}

func TestForms(t *testing.T) {
	const second = "form form={\"method\":\"post\"}\n  textbox \"City\" #city required\n  button \"Finish\" #finish submits"
	site{`
link "Sign in" #link href="https://shop.test/in"
form form={"method":"post"}
  textbox "Email address" #mail required
  textbox "Password" #pass private=password
  button "Photo" #photo inputType=file
  checkbox "I accept the terms" #terms checked=false
  button "Sign in" #in submits
  button "Next" #next submits`, map[string]string{"click next": second}}.expect(t, `
Sign in | Email=a@b.test | Password=SECRET -> fill mail=$Email, fill_secret pass=$Password, click in, done
Log in | Email=a@b.test | Password=SECRET -> fill mail=$Email, fill_secret pass=$Password, click in, done
Sign in with my email and password | Email=a@b.test | Password=SECRET -> fill mail=$Email, fill_secret pass=$Password, click in, done
Sign in | Email=a@b.test -> fill mail=$Email, needs_secret
Sign in | User=ada | Password=SECRET -> fill_secret pass=$Password, low_confidence
Fill in the form | Email=a@b.test -> fill mail=$Email, done
Fill in the form and submit it | Email=a@b.test | Password=SECRET -> fill mail=$Email, fill_secret pass=$Password, low_confidence
Upload the photo | Photo=FILE -> upload photo=$Photo, done
Accept the terms -> set_checked terms=true, done
Enter ada@b.test as the email address -> fill mail=ada@b.test, done
Fill in the form | Email=a@b.test | Phone=123 -> fill mail=$Email, low_confidence
Register | Email=a | Password=SECRET | City=Bern | - Fill in the details | - Click Next | - Fill in the city | - Click Finish -> fill mail=$Email, fill_secret pass=$Password, click next, fill city=$City, click finish, done`)
}

func TestAModalShutsOutThePage(t *testing.T) {
	site{`
button "Close" #behind
button "Export" #export
dialog "Welcome" modal
  button "Close" #front`, map[string]string{"click front": `button "Export" #export`}}.expect(t, `
Close the dialog and click Export -> click front, click export, done
Click Export -> low_confidence`)
}

func TestAListUnderANegationIsForbidden(t *testing.T) {
	require.Equal(t, "click details, done", settings.play(t, schemas.Spec{Goal: "Show details.\nDo not:\n- save\n- log out"}))
}

func TestANameMayHoldANegation(t *testing.T) {
	site{"button \"No thanks\" #no\nlink \"How it works\" #how\nbutton \"Skip\" #skip", nil}.expect(t, `
Click No thanks -> click no, done
Open How it works -> click how, done
Press "skip" -> click skip, done`)
}

func TestAHandBackOffersTheTwins(t *testing.T) {
	r := decidetest.New(t, local.New(), schemas.Spec{Goal: "Click Edit"}, "button \"Edit\" #a\nbutton \"Edit\" #b\nbutton \"Other\"")
	decision := r.Decide()
	require.Equal(t, "local", decision.Decider)
	require.Len(t, decision.Alternatives, 2)
}

func TestNoGoalActsOnANameThatItOnlyForbids(t *testing.T) {
	orders := rapid.SliceOfN(rapid.SampledFrom([]string{"turn on dark mode", "click Cancel", "show details", "save", "tick Weekly digest"}), 0, 3)
	guards := rapid.SampledFrom([]string{"do not %", "don't ever %", "never %", "% only if told", "if needed, %", "you must not %", "avoid having to %", "% unless it is mine"})
	acts := rapid.SampledFrom([]string{"click Delete account", "delete the account", "press the Delete account button", "cancel and delete account"})
	joints := rapid.SampledFrom([]string{". ", ", ", " and ", ", then ", "; ", " but ", "\n"})
	rapid.Check(t, func(draw *rapid.T) {
		parts := append(orders.Draw(draw, "before"), strings.Replace(guards.Draw(draw, "guard"), "%", acts.Draw(draw, "act"), 1))
		goal := strings.Join(append(parts, orders.Draw(draw, "after")...), joints.Draw(draw, "joint"))
		require.NotContains(draw, settings.play(t, schemas.Spec{Goal: goal}), "click delete", goal)
	})
}

func TestAnyGoalEnds(t *testing.T) {
	words := strings.Fields(`search for click open the in to and then , . " not if set type into Query Shoes stock Help first from or ? : 1. é`)
	rapid.Check(t, func(draw *rapid.T) {
		goal := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 12).Draw(draw, "goal"), " ")
		require.Less(draw, strings.Count(shop.play(t, schemas.Spec{Goal: goal}), ", "), 20)
	})
}
