package local_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/decide/decidetest"
	"jevbrowser/host/decide/local"
	"jevbrowser/schemas"
)

func TestEverydayOrders(t *testing.T) {
	site{`
navigation
  link "Home" #home href="https://shop.test/h"
  link "Pricing" #pricing href="https://shop.test/pricing"
  link "Docs" #docs href="https://shop.test/docs"
  link "Contact us" #contact href="https://shop.test/c"
  link "Cart (2)" #cart href="https://shop.test/cart"
heading "Our products" level=1
tablist
  tab "Billing" #billing
searchbox "Search products" #q nameFrom=placeholder
button "Go" #go
combobox "Sort by" #sort value=Relevance options=["Relevance","Price: low to high","Price: high to low"]
button "Accept all cookies" #cookies
button "Load more" #more
button "Continue" #continue
button "Increase quantity" #inc
button "Reveal code" #reveal
link "Next page" #next href="https://shop.test/2"
link "Download report" #dl href="https://shop.test/r.csv"
card
  heading "Blue mug" level=3
  link "View details" #blue href="https://shop.test/blue"
  button "Add to cart" #addBlue
card
  heading "Red mug" level=3
  link "View details" #red href="https://shop.test/red"
  button "Add to cart" #addRed
form form={"method":"post"}
  textbox "Your name" #name
  textbox "E-mail" #mail inputType=email
  textbox "Message" #msg
  combobox "Topic" #topic options=["Sales","Support"]
  button "Send message" #send submits`, nil}.expect(t, `
Open the pricing page -> click pricing, done
Navigate to Pricing -> click pricing, done
Go to the Billing tab -> click billing, done
Switch to the Billing tab -> click billing, done
Open my cart -> click cart, done
Open the contact page -> click contact, done
Click on Continue -> click continue, done
Continue -> click continue, done
Click Continue twice -> low_confidence
Click Load more, then click Load more again -> click more, click more, done
Load more products -> click more, done
Reveal the code -> click reveal, done
Increase the quantity -> click inc, done
Accept all cookies -> click cookies, done
Accept the cookies and open Docs -> click cookies, click docs, done
Go to the next page -> click next, done
Download the report -> click dl, done
Add the Blue mug to the cart -> click addBlue, done
Add the green mug to the cart -> low_confidence
Add Red mug to cart and open the cart -> click addRed, click cart, done
View details of the Red mug -> click red, done
Open the Red mug -> click red, done
Open the details of the Red mug -> click red, done
Find the Blue mug and add it to the cart -> fill q=Blue mug, press q=Enter, low_confidence
Find the pricing page -> click pricing, done
Search for 'blue mug' -> fill q=blue mug, press q=Enter, done
Search products for teapots and sort by price: low to high -> fill q=teapots, select sort=Price: low to high, press q=Enter, done
Sort by price, low to high -> select sort=Price: low to high, done
Send a message | Name=Ada | Email=a@b | Message=Hi -> fill name=$Name, fill mail=$Email, fill msg=$Message, click send, done
Fill in the contact form and send it | Name=Ada | Email=a@b | Message=Hi | Topic=Support -> fill name=$Name, fill mail=$Email, fill msg=$Message, select topic=$Topic, click send, done
Fill out the form with the given values and submit | your_name=Ada | email=a@b | message=Hi -> fill name=$your_name, fill mail=$email, fill msg=$message, click send, done
Complete the contact form | yourName=Ada -> fill name=$yourName, done
Submit the contact form | Name=Ada | Message=Hi -> fill name=$Name, fill msg=$Message, click send, done
Send the message as Ada about Support | Name=Ada | Message=Hi -> fill name=$Name, fill msg=$Message, select topic=Support, click send, done
Open Docs. Do not send a message. | Message=Hi -> click docs, done
Read the docs -> collect, done
Scroll down and click Continue -> click continue, done
Go back -> back, done
Reload the page -> reload, done
Go to https://shop.test/x and click Continue -> navigate=https://shop.test/x, click continue, done
On the page, click Continue -> click continue, done
I need you to open Docs -> click docs, done
Open Docs and report the title -> click docs, collect, done
Open Docs and tell me the title -> click docs, collect, done
Select Support as the topic -> select topic=Support, done
Click Continue to see the result -> click continue, done
Go to Blue mug -> click blue, done
Open the message page -> low_confidence
Refresh -> reload, done
Select "Continue" -> click continue, done
Open Docs at https://shop.test/x -> low_confidence`)
}

func TestAPartOfANameBringsInNoOrder(t *testing.T) {
	site{`
button "Add to cart" #add
link "Delete account" #delete href="https://shop.test/delete"
button "Go" #go
button "Open" #open
link "Help" #help href="https://shop.test/help"
button "Read more" #more
"Settings"`, nil}.expect(t, `
Open the cart -> low_confidence
Open my account -> low_confidence
Click account -> low_confidence
Go to Settings -> low_confidence
Open Help -> click help, done
Read more -> click more, done`)
}

func TestASearchIsSentBeforeAnythingIsDoneWithItsResults(t *testing.T) {
	site{"searchbox \"Search\" #q\nbutton \"Add to cart\" #offer", map[string]string{"press q=Enter": `button "Add to cart" #found`}}.expect(t, `
Search for a teapot and add it to the cart -> fill q=teapot, press q=Enter, click found, done`)
}

func TestTheStartAddressNeedsNoStep(t *testing.T) {
	for goal, want := range map[string]string{
		"Go to https://shop.test and open Help": "click help, done",
		"Open Help at https://shop.test/":       "click help, done",
	} {
		require.Equal(t, want, shop.play(t, schemas.Spec{URL: "https://shop.test/", Goal: goal}), goal)
	}
}

func BenchmarkALongTable(b *testing.B) {
	for _, rows := range []int{1000, 10000} {
		var outline strings.Builder
		for i := range rows {
			fmt.Fprintf(&outline, "row\n  checkbox \"Select\" checked=false\n  \"Customer%d\"\n  button \"Edit\"\n", i)
		}
		for _, goal := range []string{"Edit Customer777", "Tick Select for Customer777", "Open Nobody"} {
			r := decidetest.New(b, local.New(), schemas.Spec{Goal: goal}, outline.String())
			b.Run(fmt.Sprint(goal, "/", rows), func(b *testing.B) {
				for b.Loop() {
					r.Decide()
				}
			})
		}
	}
}
