package refind

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

const (
	reworded = "reworded labels"
	// Combined is the kind of change that makes four of the others at once.
	Combined = "four at once"
)

var kinds = []struct {
	name  string
	apply func(edit)
}{
	{"reordering", edit.reorder},
	{"new wrappers", edit.wrap},
	{"renamed classes and ids", edit.rename},
	{reworded, edit.reword},
	{"added twins", edit.addTwin},
	{"removed targets", edit.remove},
	{Combined, func(e edit) {
		oneOf(e.random, edit.reword, edit.addTwin, edit.remove)(e)
		e.reorder()
		e.wrap()
		e.rename()
	}},
}

// edit is a page that is being changed around one target.
type edit struct {
	page, target *goquery.Selection
	random       *rand.Rand
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (e edit) pick(from *goquery.Selection) *goquery.Selection {
	return from.Eq(e.random.IntN(from.Length()))
}

func (e edit) reorder() {
	for _, parent := range e.page.Find("[data-shuffle]").EachIter() {
		children := parent.Children().Not("legend")
		for _, i := range e.random.Perm(children.Length()) {
			parent.AppendSelection(children.Eq(i)).AppendHtml(" ")
		}
	}
	// An id that counts rows follows the new order.
	e.page.Find("[id^=remind-]").Each(func(i int, button *goquery.Selection) { button.SetAttr("id", fmt.Sprint("remind-", i+1)) })
}

func (e edit) wrap() {
	around := e.target.AddSelection(e.target.ParentsUntil("body")).Not("li, tr, td, tbody")
	for range 1 + e.random.IntN(3) {
		e.pick(around).WrapHtml(oneOf(e.random, `<div></div>`, `<span class="wrap"></span>`, `<section></section>`,
			`<div role="group"></div>`, `<div style="border:1px solid;padding:8px"></div>`, `<ul><li></li></ul>`))
	}
}

func (e edit) rename() {
	salt := e.random.Uint32()
	rewrite(e.page, func(name string) string {
		sum := crc32.ChecksumIEEE(fmt.Append(nil, salt, name))
		// Some builds give hashes, and some give other words.
		if salt%2 == 0 {
			return fmt.Sprintf("x%x", sum)
		}
		return "app-" + name
	}, "class", "id", "for")
}

// rewrite changes each word of the attributes in a part of the page.
func rewrite(part *goquery.Selection, change func(string) string, attributes ...string) {
	for _, attribute := range attributes {
		for _, element := range part.Find("*").AddBack().Filter("[" + attribute + "]").EachIter() {
			words := strings.Fields(element.AttrOr(attribute, ""))
			for i, word := range words {
				words[i] = change(word)
			}
			element.SetAttr(attribute, strings.Join(words, " "))
		}
	}
}

// unit is the target with the label that stands beside it.
func (e edit) unit() *goquery.Selection {
	if e.target.Is("[data-alt], [data-data]") {
		return e.target
	}
	return e.target.Closest(":has([data-alt])")
}

func (e edit) label() *goquery.Selection {
	return e.unit().Find("*").AddBack().Filter("[data-alt]").First()
}

// reword gives other words to the target's label and to a third of the rest.
func (e edit) reword() {
	wordings := map[string]string{}
	own := e.label().AttrOr("data-alt", "")
	for _, label := range e.page.Find("[data-alt]").EachIter() {
		choices := label.AttrOr("data-alt", "")
		if _, settled := wordings[choices]; !settled {
			wordings[choices] = ""
			if choices == own || e.random.IntN(3) == 0 {
				wordings[choices] = oneOf(e.random, strings.Split(choices, "|")...)
			}
		}
		if words := wordings[choices]; words != "" {
			relabel(label, words)
		}
	}
}

func relabel(label *goquery.Selection, words string) {
	for _, attribute := range []string{"aria-label", "placeholder"} {
		if _, has := label.Attr(attribute); has {
			label.SetAttr(attribute, words)
			return
		}
	}
	label.SetText(words)
}

// other gives a copy that looks the same and is another control.
func other(part *goquery.Selection) *goquery.Selection {
	twin := part.Clone()
	twin.Find("*").AddBack().RemoveAttr(marker)
	rewrite(twin, func(key string) string { return key + "-other" }, "id", "for", "name", "href", "data-testid")
	return twin
}

// addTwin adds a record with almost the same text, or the same control in another part of the page.
func (e edit) addTwin() {
	if record := e.target.Closest("[data-record]"); record.Length() > 0 {
		twin := other(record)
		twin.Find("[data-data]").AppendHtml(" II")
		oneOf(e.random, record.BeforeSelection, record.AfterSelection)(twin)
		return
	}
	twin, _ := goquery.OuterHtml(other(e.unit()))
	if e.unit().Is("tr") {
		twin = "<table>" + twin + "</table>"
	}
	place := oneOf(e.random, `<section><h2>Quick access</h2>%s</section>`, `<aside aria-label="Offer">%s</aside>`, `<footer>%s</footer>`)
	oneOf(e.random, e.page.PrependHtml, e.page.AppendHtml)(fmt.Sprintf(place, twin))
}

// remove takes the target away, and mostly leaves something that invites a wrong pick.
func (e edit) remove() {
	switch record := e.target.Closest("[data-record]"); e.random.IntN(4) {
	case 0:
		e.addTwin()
	case 1:
		if e.target.Is("a, button") {
			name := e.target.AttrOr("aria-label", e.target.Text())
			successor := other(e.target)
			relabel(successor, fmt.Sprintf(oneOf(e.random, "Undo %s", "%s all", "Cancel %s", "%s later", "%s and close", "About %s"), name))
			e.target.BeforeSelection(successor)
		}
	case 2:
		record.Remove()
	}
	e.unit().Remove()
}
