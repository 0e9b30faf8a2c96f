package policy

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const escapeStarts = `%&\`

func startsEscape(b byte) bool { return strings.IndexByte(escapeStarts, b) >= 0 }

// reading is a way to take what looks like an escape.
type reading struct {
	// starts are the bytes that begin one.
	starts string
	// twice reads an address inside an address, where %40 has become %2540.
	twice bool
}

// readings has each kind of escape alone too, since a text may itself hold what looks like another.
var readings = [...]reading{{starts: escapeStarts}, {starts: "%", twice: true}, {starts: "%"}, {starts: "&"}, {starts: `\`}, {}}

// unescape reads one character that is escaped as in an address, HTML or JSON. Its length is 0 where the
// text starts with none.
func (way reading) unescape(text string) (meant rune, length int) {
	if strings.IndexByte(way.starts, text[0]) < 0 {
		return 0, 0
	}
	if way.twice {
		if meant, length = percentRune(text, "%25"); length > 0 {
			return meant, length
		}
	}
	switch text[0] {
	case '%':
		return percentRune(text, "%")
	case '&':
		return entityRune(text)
	case '\\':
		return backslashRune(text)
	}
	return 0, 0
}

// percentRune reads the bytes of one character, each after the mark.
func percentRune(text, mark string) (rune, int) {
	bytes := make([]byte, 0, utf8.UTFMax)
	length := 0
	for !utf8.FullRune(bytes) && strings.HasPrefix(text[length:], mark) {
		b, ok := hexAt(text, length+len(mark), 2)
		if !ok {
			break
		}
		bytes, length = append(bytes, byte(b)), length+len(mark)+2
	}
	if r, _ := utf8.DecodeRune(bytes); r != utf8.RuneError || length == 0 {
		return r, length
	}
	// A page in a Western encoding sends one byte for a letter.
	return rune(bytes[0]), len(mark) + 2
}

func entityRune(text string) (rune, int) {
	const longest = len("&#x10ffff;")
	length := strings.IndexByte(text[:min(len(text), longest)], ';') + 1
	meant := html.UnescapeString(text[:length])
	if r, width := utf8.DecodeRuneInString(meant); width == len(meant) {
		return r, length
	}
	return 0, 0
}

func backslashRune(text string) (rune, int) {
	const unit = len(`\u0000`)
	if len(text) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(`"'\/nrt`, text[1]); i >= 0 {
		return rune("\"'\\/\n\r\t"[i]), 2
	}
	high, ok := hexAt(text, 2, 4)
	if text[1] != 'u' || !ok {
		return 0, 0
	}
	if low, ok := hexAt(text, unit+2, 4); ok && utf16.IsSurrogate(high) {
		return utf16.DecodeRune(high, low), 2 * unit
	}
	return high, unit
}

func hexAt(text string, at, digits int) (rune, bool) {
	if len(text) < at+digits {
		return 0, false
	}
	value, err := strconv.ParseUint(text[at:at+digits], 16, 16)
	return rune(value), err == nil
}

func endsInEscape(text string) bool {
	for _, length := range [...]int{len(`\n`), len("%20"), len("%2520"), len(`\u0020`)} {
		if length <= len(text) {
			if _, found := (reading{escapeStarts, true}).unescape(text[len(text)-length:]); found == length {
				return true
			}
		}
	}
	return false
}
