package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"jevbrowser/schemas"
)

// Fold gives text in lower case with single spaces, plain quotes and composed accents: the form in which
// words are compared.
func Fold(text string) string {
	var folded strings.Builder
	folded.Grow(len(text))
	space := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			space = folded.Len() > 0
			continue
		case r == '‘' || r == '’':
			r = '\''
		case r == '“' || r == '”':
			r = '"'
		case r > unicode.MaxASCII && unicode.Is(unicode.Cf, r):
			continue
		}
		if space {
			folded.WriteByte(' ')
			space = false
		}
		folded.WriteRune(unicode.ToLower(r))
	}
	return norm.NFC.String(folded.String())
}

// Words gives the folded words of a text, without punctuation.
func Words(text string) []string {
	return strings.FieldsFunc(Fold(text), func(r rune) bool { return !inWord(r) })
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// HasPhrase says whether folded text holds the folded phrase as whole words. Scripts that are written
// without spaces have a boundary everywhere.
func HasPhrase(text, phrase string) bool {
	if phrase == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(phrase)
	last, _ := utf8.DecodeLastRuneInString(phrase)
	for from := 0; ; {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return false
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(phrase):])
		if !joins(before, first) && !joins(last, after) {
			return true
		}
		from = at + 1
	}
}

func joins(left, right rune) bool {
	return inWord(left) && inWord(right) && !Unspaced(left) && !Unspaced(right)
}

// Unspaced says whether a character is of a script that is written without spaces.
func Unspaced(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Text gives the words that a person reads in the nodes, in reading order.
func Text(nodes []*schemas.Node) string {
	var text strings.Builder
	for _, node := range nodes {
		for _, words := range [...]string{node.Name, node.Text, node.Error} {
			if words != "" {
				text.WriteString(words)
				text.WriteByte(' ')
			}
		}
	}
	return strings.TrimSuffix(text.String(), " ")
}

// Clip cuts text to at most limit bytes at a character boundary, and marks the cut.
func Clip(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	end := max(0, limit-len(mark))
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}
