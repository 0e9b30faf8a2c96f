// Package lexicon says what the words of a control or a question mean for the user's account, in each
// language of the words folder.
package lexicon

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"jevbrowser/host/page"
)

// Class is a list of phrases that each language has. In a file of the words folder, a line is
// "class: phrase, phrase". A * at either end of a phrase stands for more letters.
type Class string

// Classes that a page's words can be tested for.
const (
	// Composer names a field whose text goes to other people.
	Composer Class = "composer"
	// Payee and Amount name the fields of a money transfer.
	Payee  Class = "payee"
	Amount Class = "amount"
	// Total stands beside the sum that is to be paid.
	Total Class = "total"
	// Holding is something that the user has and can lose.
	Holding Class = "holding"
	// Trivial is something that can be removed and put back at no cost.
	Trivial Class = "trivial"
	// Credential names a field that replaces a password.
	Credential Class = "credential"
	// Bin is where things are dropped to be deleted.
	Bin Class = "bin"
	// Acquire is a verb that buys when a price stands in the same label.
	Acquire Class = "acquire"
	// Gesture tells the user to slide or drop.
	Gesture Class = "gesture"
	// Actions names a list whose entries are commands.
	Actions Class = "actions"
	// Past reports what has already happened.
	Past Class = "past"
	// Shut closes a view and ends nothing.
	Shut Class = "shut"
)

// Classes that only this package's rules use.
const (
	// destroy and commit are verbs that are never anything else; weak ones are nouns too.
	destroy Class = "destroy"
	commit  Class = "commit"
	weak    Class = "weak"
	// remove destroys or not by where it stands; priced and reply commit with a price or a message.
	remove Class = "remove"
	priced Class = "priced"
	reply  Class = "reply"
	// settle commits with a deal, and end destroys with a holding.
	settle Class = "settle"
	deal   Class = "deal"
	end    Class = "end"
	// lookalike is struck out before anything else is looked for.
	lookalike Class = "lookalike"
	// aside, in the verb's place, only looks or declines, unless a joiner adds a second verb.
	aside  Class = "aside"
	joiner Class = "joiner"
	// topic makes a noun of the verb beside it.
	topic Class = "topic"

	routine Class = "routine"
	assent  Class = "assent"
	final   Class = "final"
	onward  Class = "onward"
	retreat Class = "retreat"

	// warning and effect are enough by themselves; ahead needs a verb, or its participle from done.
	effect  Class = "effect"
	warning Class = "warning"
	ahead   Class = "ahead"
	done    Class = "done"

	// grammar holds "verb last" where a label can end with its verb.
	grammar Class = "grammar"
)

//go:embed words/*.txt
var files embed.FS

// language holds each class's phrases in the form of a text, without the space where there is a *.
type language map[Class][]string

var languages = sync.OnceValue(func() []language {
	names, _ := fs.Glob(files, "words/*.txt")
	all := make([]language, len(names))
	for i, name := range names {
		content, _ := files.ReadFile(name)
		all[i] = language{}
		for line := range strings.Lines(string(content)) {
			class, phrases, _ := strings.Cut(line, ":")
			for phrase := range strings.SplitSeq(phrases, ",") {
				if phrase = strings.TrimSpace(phrase); phrase != "" {
					all[i][Class(class)] = append(all[i][Class(class)], pattern(phrase))
				}
			}
		}
	}
	return all
})

// core is a phrase without the spaces around it, since striking another one out adds spaces.
type core struct {
	text     string
	language int
}

var coresByFirstByte = sync.OnceValue(func() (index *[256][]core) {
	index = new([256][]core)
	for i, l := range languages() {
		for _, phrases := range l {
			for _, phrase := range phrases {
				text := strings.TrimSpace(phrase)
				index[text[0]] = append(index[text[0]], core{text, i})
			}
		}
	}
	return index
})

// languagesIn gives the languages that may have a phrase in the words. The others have nothing to say of them.
func languagesIn(words string) []language {
	all, index := languages(), coresByFirstByte()
	var found []language
	met := make([]bool, len(all))
	for at := range len(words) {
		for _, c := range index[words[at]] {
			if !met[c.language] && strings.HasPrefix(words[at:], c.text) {
				met[c.language], found = true, append(found, all[c.language])
			}
		}
	}
	return found
}

func pattern(phrase string) string {
	words := normal(phrase)
	unspaced := strings.ContainsFunc(words, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	})
	if unspaced || strings.HasPrefix(phrase, "*") {
		words = words[1:]
	}
	if unspaced || strings.HasSuffix(phrase, "*") {
		words = words[:len(words)-1]
	}
	return words
}

var ands = strings.NewReplacer("&", " and ", "+", " and ")

// normal gives a text's words in lower case and without accents, each between spaces.
func normal(text string) string {
	const maxBytes = 2000
	plain := strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f, r >= 0x64b && r <= 0x655:
			return -1
		case r == 'ı':
			return 'i'
		}
		return r
	}, norm.NFKD.String(ands.Replace(page.Clip(text, maxBytes))))
	return " " + strings.Join(page.Words(norm.NFC.String(plain)), " ") + " "
}

func (l language) has(text string, classes ...Class) bool {
	return l.any(classes, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// leads says whether a phrase of the classes stands where the language puts a label's verb.
func (l language) leads(text string, classes ...Class) bool {
	lastWord, verbLast := text[strings.LastIndex(text[:len(text)-1], " "):], l[grammar] != nil
	return l.any(classes, func(phrase string) bool {
		if strings.HasPrefix(text, phrase) || strings.HasPrefix(text[1:], phrase) {
			return true
		}
		return verbLast && (phrase[0] == ' ' && strings.HasPrefix(lastWord, phrase) ||
			strings.HasSuffix(text, phrase) || strings.HasSuffix(text[:len(text)-1], phrase))
	})
}

func (l language) any(classes []Class, holds func(phrase string) bool) bool {
	for _, class := range classes {
		for _, phrase := range l[class] {
			if holds(phrase) {
				return true
			}
		}
	}
	return false
}

// without puts a dash, which no phrase holds, in place of each phrase of the class.
func (l language) without(text string, class Class) string {
	for _, phrase := range l[class] {
		text = strings.ReplaceAll(text, phrase, " - ")
	}
	return text
}

// Has says whether the text holds a phrase of the class, in any language.
func Has(text string, class Class) bool {
	words := normal(text)
	for _, l := range languages() {
		if l.has(words, class) {
			return true
		}
	}
	return false
}
