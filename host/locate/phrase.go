package locate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// closeness says how well a text agrees with a phrase.
type closeness int

const (
	noMatch closeness = iota
	// partly: the text holds the phrase as whole words.
	partly
	// sameWords: only symbols at the ends differ, as in "Next →".
	sameWords
	exactly
)

// source says which of a node's texts matched, weakest first.
type source int

const (
	fromNeighbour source = iota
	fromNearby
	fromLook
	fromHint
	fromText
	fromName
)

type match struct {
	closeness closeness
	source    source
	// sameCase says that the name is the phrase letter for letter.
	sameCase bool
}

// Normal gives a name in the form in which names are compared: folded, and without a label's trailing
// colon or asterisk.
func Normal(name string) string {
	folded := page.Fold(name)
	if trimmed := strings.TrimRight(folded, " :*："); trimmed != "" {
		return trimmed
	}
	return folded
}

// phrase is a wanted text, prepared for comparison with many nodes.
type phrase struct {
	given string
	text  string
	words []string
	// key is the longest word, which any match must hold.
	key string
}

func newPhrase(text string) phrase {
	wanted := phrase{given: text, text: Normal(text), words: page.Words(text)}
	for _, word := range wanted.words {
		if len(word) > len(wanted.key) {
			wanted.key = word
		}
	}
	return wanted
}

// in gives the best match among a node's texts. An empty phrase matches every node.
func (w phrase) in(node *schemas.Node) match {
	if w.text == "" {
		return match{closeness: exactly, source: fromName}
	}
	best := match{w.compare(node.Name), fromName, node.Name == w.given}
	switch node.NameFrom {
	case "":
	case "nearby":
		best.source = fromNearby
	default:
		best.source = fromHint
	}
	if text := w.compare(node.Text); text > best.closeness || text == best.closeness && best.source < fromText {
		best = match{closeness: text, source: fromText}
	}
	if best.closeness == noMatch && node.Look != "" {
		best = match{closeness: w.compareLook(node), source: fromLook}
	}
	return best
}

func (w phrase) compare(text string) closeness {
	if text == "" || w.ruledOut(text) {
		return noMatch
	}
	text = Normal(text)
	switch {
	case text == w.text:
		return exactly
	case !holds(text, w.text) || negated(text, w.text):
		return noMatch
	case strings.TrimFunc(text, isSymbol) == w.text:
		return sameWords
	}
	return partly
}

// compareLook matches a description such as "red circle" or "left Edit button".
func (w phrase) compareLook(node *schemas.Node) closeness {
	if Normal(node.Look) == w.text {
		return exactly
	}
	look := page.Words(node.Look)
	known := append(page.Words(node.Name+" "+node.Role), look...)
	usesLook := false
	for _, word := range w.words {
		if !slices.Contains(known, word) {
			return noMatch
		}
		usesLook = usesLook || slices.Contains(look, word)
	}
	if !usesLook {
		return noMatch
	}
	return partly
}

// ruledOut spares most texts of a large page from being folded: plain ASCII that lacks the key cannot match.
func (w phrase) ruledOut(text string) bool {
	if w.key == "" {
		return false
	}
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
		if end := i + len(w.key); text[i]|0x20 == w.key[0]|0x20 && end <= len(text) && strings.EqualFold(text[i:end], w.key) {
			return false
		}
	}
	return true
}

// holds says whether the text has the wanted words, and not only as a piece of a longer number or code: "2.5" does
// not hold "2", nor "api-prod-old" "api-prod". A joint that the wanted words do not use ends them, as in "INV-1001".
func holds(text, wanted string) bool {
	if !page.HasPhrase(text, wanted) {
		return false
	}
	goesOn := func(inner byte, joint, outer int) bool {
		if outer < 0 || outer >= len(text) || text[outer] < utf8.RuneSelf && isSymbol(rune(text[outer])) {
			return false
		}
		mark := text[joint]
		decimal := (mark == '.' || mark == ',') && unicode.IsDigit(rune(inner)) && unicode.IsDigit(rune(text[outer]))
		return decimal || strings.IndexByte("-_.", mark) >= 0 && strings.IndexByte(wanted, mark) >= 0
	}
	for at := range len(text) {
		end := at + len(wanted)
		if strings.HasPrefix(text[at:], wanted) && !goesOn(wanted[0], at-1, at-2) && !goesOn(wanted[len(wanted)-1], end, end+1) {
			return true
		}
	}
	return false
}

// negated keeps "Save" from meaning "Don't save".
func negated(text, wanted string) bool {
	for _, negation := range [...]string{"not ", "don't ", "never ", "without "} {
		if page.HasPhrase(text, negation+wanted) {
			return true
		}
	}
	return false
}

func isSymbol(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
