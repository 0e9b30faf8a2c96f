package policy

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A text under shortText characters occurs by chance, so it is hidden only where it stands alone.
	shortText = 6
	// A word under longWord letters may be an ordinary one, such as "password".
	longWord = 12
	// The start of a text is hidden from this many characters on: before an ellipsis, when it is half of
	// the text, and in any case.
	clippedStart, halfStart, longStart = 4, 8, 32

	digitSeparators = "-./()"
)

// needle finds one private text, in any mix of case, spacing and escapes.
type needle struct {
	placeholder string
	// runes are in lower case, without spaces.
	runes []rune
	// letters counts the letters that it starts with.
	letters     int
	spaced      bool
	number      bool
	capitalised bool
}

func newNeedle(text, placeholder string) needle {
	text = strings.TrimSpace(text)
	n := needle{placeholder: placeholder, capitalised: isCapitalised(text)}
	digits := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(digitSeparators, r) {
			return -1
		}
		return r
	}, text)
	if len(digits) >= shortText && strings.Trim(digits, "0123456789") == "" {
		text, n.number = digits, true
	}
	for _, r := range text {
		if unicode.IsSpace(r) {
			n.spaced = true
		} else {
			n.runes = append(n.runes, foldRune(r))
		}
	}
	n.spaced = n.spaced || len(n.runes) >= shortText
	if n.letters = slices.IndexFunc(n.runes, func(r rune) bool { return !unicode.IsLetter(r) }); n.letters < 0 {
		n.letters = len(n.runes)
	}
	return n
}

func foldRune(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func isCapitalised(word string) bool {
	first, width := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && width < len(word) && word[width:] == strings.ToLower(word[width:])
}

// starts gives the bytes with which the text, in any spelling, or its placeholder can begin.
func (n *needle) starts() []byte {
	first := n.runes[0]
	starts := []byte(escapeStarts + placeholderStart[:1])
	for _, r := range [...]rune{first, unicode.ToUpper(first), unicode.SimpleFold(first), unicode.SimpleFold(unicode.SimpleFold(first))} {
		starts = append(starts, string(r)[0])
	}
	// The dotted and dotless i fold to i, and share their first byte.
	if first == 'i' {
		starts = append(starts, "ı"[0])
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// endAt gives the end of a match that starts at that byte, or 0.
func (n *needle) endAt(text string, at int) int {
	// Most tries end here, at the second letter of an ordinary word.
	if at+1 < len(text) && len(n.runes) > 1 && isLower(text[at]|0x20) && isLower(text[at+1]) && rune(text[at+1]) != n.runes[1] {
		return 0
	}
	var count, end int
	for _, way := range readings {
		found, reached, metEscape := n.follow(text, at, way)
		if found > count {
			count, end = found, reached
		}
		if !metEscape {
			break
		}
	}
	if count == len(n.runes) && n.isMeant(text, at, end) || count < len(n.runes) && n.givesAway(count, text[end:]) {
		return end
	}
	return 0
}

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

// follow gives how many of the needle's runes the text has from that byte on, and where they end.
func (n *needle) follow(text string, at int, way reading) (count, end int, metEscape bool) {
	end = at
	for at < len(text) && count < len(n.runes) {
		r, width := utf8.DecodeRuneInString(text[at:])
		metEscape = metEscape || startsEscape(text[at])
		if meant, length := way.unescape(text[at:]); length > 0 && (foldRune(meant) == n.runes[count] || n.skips(meant)) {
			r, width = meant, length
		}
		at += width
		if foldRune(r) == n.runes[count] {
			count, end = count+1, at
		} else if count == 0 || !n.skips(r) {
			break
		}
	}
	return count, end, metEscape
}

func (n *needle) skips(r rune) bool {
	return n.spaced && (unicode.IsSpace(r) || r == '+' || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)) ||
		n.number && strings.ContainsRune(digitSeparators, r)
}

// isMeant tells a whole match from a chance one. A field labelled "Password" must keep its name when the
// secret is "password".
func (n *needle) isMeant(text string, at, end int) bool {
	if n.letters == len(n.runes) && n.letters < longWord && !n.capitalised && isCapitalised(text[at:end]) {
		return false
	}
	if len(n.runes) >= shortText {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return (!runsOn(before, n.runes[0]) || endsInEscape(text[:at])) && !runsOn(n.runes[len(n.runes)-1], after)
}

func runsOn(left, right rune) bool {
	cased := func(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) }
	return unicode.IsDigit(left) && unicode.IsDigit(right) || cased(left) && cased(right)
}

// givesAway says whether so many runes from the start, with that text after them, are a clipped copy.
func (n *needle) givesAway(count int, after string) bool {
	switch {
	case count < clippedStart:
		return false
	case count >= longStart, strings.HasPrefix(after, "…"), strings.HasPrefix(after, "..."):
		return true
	default:
		return count >= halfStart && (count > n.letters || count >= longWord) && (2*count >= len(n.runes) || after == "")
	}
}
