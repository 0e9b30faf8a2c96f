package recall

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"jevbrowser/host/page"
)

// synonyms map the usual words of an interface to one spelling, and words that add nothing to none.
var synonyms = map[string]string{
	"a": "", "an": "", "the": "", "your": "", "my": "", "our": "", "this": "", "please": "", "now": "", "here": "",
	"log": "sign", "login": "sign in", "signin": "sign in", "logout": "sign out", "signout": "sign out",
	"register": "sign up", "basket": "cart", "bag": "cart", "find": "search", "continue": "next", "proceed": "next",
	"modify": "edit", "change": "edit", "preferences": "settings", "telephone": "phone", "surname": "last name",
	"choose": "select", "pick": "select", "view": "show", "see": "show", "dismiss": "close", "previous": "back",
}

var (
	// turning words change what a control does when its label gains or loses one.
	turning = strings.Fields(`not don never no without cancel delete remove discard clear reset stop pause hide close
		disable decline reject deny block undo confirm`)
	// bending words do so where the rest of the label stays, as in "Sign in" and "Sign out".
	bending = strings.Fields("all every everything everywhere and as other others off out up back less new later")
	// idle words only say again what a control is for, as in "Save changes" or "Move to archive".
	idle = strings.Fields(`changes settings item entry list page post message thread form details code text address
		to of for add move write show`)
)

var count = regexp.MustCompile(`\(\d+\)`)

// wording is the words of a name that carry its meaning.
type wording []string

func newWording(name string) wording {
	if strings.Contains(name, "(") {
		name = count.ReplaceAllString(name, "")
	}
	var words wording
	for _, word := range page.Words(strings.ReplaceAll(name, "-mail", "mail")) {
		if usual, known := synonyms[word]; known {
			words = append(words, strings.Fields(usual)...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

func (w wording) without(other wording) wording {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool { return slices.Contains(other, word) })
}

// couldBecome says whether the name is this one again, spelt out further or cut shorter.
func (w wording) couldBecome(name string) bool {
	other := newWording(name)
	return len(w) > 0 && len(other) > 0 && (w.holds(other) || other.holds(w)) && !w.opposes(other)
}

// saysAgain says whether the other name differs from this one only by words that are idle, or that the page
// uses for what it is about.
func (w wording) saysAgain(other, topic wording) bool {
	return !slices.ContainsFunc(w.changes(other), func(word string) bool {
		return !slices.Contains(idle, word) && !slices.Contains(topic, word) && !slices.Contains(topic, word+"s")
	})
}

func (w wording) holds(other wording) bool {
	return !slices.ContainsFunc(other, func(word string) bool { return !slices.Contains(w, word) })
}

// opposes says whether the other name may mean something else although the element is the same.
func (w wording) opposes(other wording) bool {
	overlap := len(w.without(other)) < len(w)
	return w.reverses(other) || overlap && slices.ContainsFunc(w.changes(other), func(word string) bool { return slices.Contains(bending, word) })
}

// reverses says whether it surely does, as when "Follow" has become "Unfollow", or "Page 2" "Page 3".
func (w wording) reverses(other wording) bool {
	changed := w.changes(other)
	return slices.ContainsFunc(changed, func(word string) bool {
		return slices.Contains(turning, word) || strings.ContainsFunc(word, unicode.IsDigit) ||
			slices.ContainsFunc([]string{"un" + word, "de" + word, "dis" + word, word + "d", word + "ed", word + "ing"},
				func(turned string) bool { return slices.Contains(changed, turned) })
	})
}

// changes gives the words that only one of the two has.
func (w wording) changes(other wording) wording { return append(w.without(other), other.without(w)...) }
