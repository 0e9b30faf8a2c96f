package goal

import (
	"slices"
	"strings"
)

// Verb is the kind of thing that a clause orders.
type Verb int

// The kinds of verb.
const (
	// Unknown: the clause starts with no verb that is listed here.
	Unknown Verb = iota
	// Open follows a link.
	Open
	// Click presses the control that is named next.
	Click
	// Fill types into fields.
	Fill
	// Set picks an option or ticks a box, and Unset clears a box.
	Set
	Unset
	// Search types a query and sends it.
	Search
	// Filter sets controls and sends them.
	Filter
	// Submit sends the form that was filled in.
	Submit
	// Collect saves a part of the page.
	Collect
	// Observe asks for no action.
	Observe
	// Named verbs are usually the name of a control, as in "add to cart".
	Named
)

var verbs = func() map[string]Verb {
	kinds := map[string]Verb{}
	for verb, words := range map[Verb]string{
		Open:    "open go visit follow navigate view show browse reload refresh",
		Click:   "click press tap hit push expand",
		Fill:    "fill enter type write input complete provide put upload attach",
		Set:     "choose select pick set tick check enable turn switch mark change accept agree use",
		Unset:   "untick uncheck disable deselect unselect",
		Search:  "search find look",
		Filter:  "filter sort narrow limit restrict keep",
		Submit:  "submit send",
		Collect: "collect extract capture read report tell",
		Observe: "verify ensure see wait stop learn scroll",
		Named: "add apply archive book buy cancel close confirm continue create delete dismiss download edit " +
			"log order pay place post publish register remove save sign start subscribe update",
	} {
		for _, word := range strings.Fields(words) {
			kinds[word] = verb
		}
	}
	return kinds
}()

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

// has is false for a quoted word, which is a name or a text and never grammar.
func (s wordSet) has(w Word) bool { return !w.Quoted && s[w.Text] }

var (
	conditions = setOf("if unless when whenever once after before until whether provided assuming otherwise else except should " +
		"depending can could might would maybe perhaps how why")
	standIns     = setOf("something anything whatever mine yours his hers theirs today tomorrow yesterday now empty blank default random text")
	alternatives = setOf("or either")
	retractions  = setOf("actually but wait please no do don t dont not never mind it that this yet")
	restrictions = setOf("just only instead")
	statements   = setOf("that is are was has have shows says")
	negations    = setOf("not no never dont cannot neither nor none nothing avoid skip ignore leave refrain forbidden")
	exclusions   = setOf("without excluding")
	contrasts    = setOf("but then")
	links        = setOf("and then but also")
	preambles    = setOf("please first finally now just only instead after that i want need you to")
	articles     = setOf("the a an my your our its this")
	prepositions = setOf("in on at for from with within under beside over by using into to of as")
	furniture    = setOf("it them s up only is are be button link tab menu page site form field box checkbox option row " +
		"item result results details section named called labelled labeled given value values category filter dialog popup banner " +
		"again that sure shows appears appear loads load")
)

func isVerb(w Word) bool { return !w.Quoted && verbs[w.Text] != Unknown }

// Changes says whether a folded word is a verb that does more than show something.
func Changes(word string) bool {
	return !slices.Contains([]Verb{Unknown, Open, Search, Observe}, verbs[word])
}

// IsArticle says whether a folded word can be left out of a name without changing it.
func IsArticle(word string) bool { return articles[word] || word == "only" }

// Counts says whether a word tells one control from another.
func (w Word) Counts() bool {
	return !w.idle && !articles.has(w) && !prepositions.has(w) && !links.has(w) && !furniture.has(w)
}

// Literal says whether a word could be a text to type, and does not stand for one.
func (w Word) Literal() bool { return w.Counts() && !standIns.has(w) }
