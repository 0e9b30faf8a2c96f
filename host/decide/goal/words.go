package goal

import (
	"strconv"
	"strings"

	"jevbrowser/host/lazy"
	"jevbrowser/host/page"
)

var (
	quotation   = lazy.Regexp(`"[^"]*"|“[^”]*”|‘[^’]*’|\B'[^']*'\B`)
	word        = lazy.Regexp(`[\pL\pN\pM]+`)
	fullStop    = lazy.Regexp(`[.!?]["”’')]*\s|[;\n。]`)
	numbering   = lazy.Regexp(`(?:^|\s)((?:Step )?(\d+)[.):])\s`)
	address     = lazy.Regexp(`https?://[^\s"'<>“”]*[^\s"'<>“”.,;:!?)]`)
	capitalised = lazy.Regexp(`^\p{Lu}\p{Ll}`)
)

// withoutNumbering turns the numbers of a list that starts at 1 into line breaks.
func withoutNumbering(text string) string {
	next := 1
	plain := []byte(text)
	for _, at := range numbering().FindAllStringSubmatchIndex(text, -1) {
		before := strings.TrimRight(text[:at[2]], " \t")
		opens := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ":")
		if text[at[4]:at[5]] == strconv.Itoa(next) && (next > 1 || opens) {
			copy(plain[at[2]:], strings.Repeat("\n", at[3]-at[2]))
			next++
		}
	}
	return string(plain)
}

func sentences(text string) [][]Word {
	var all [][]Word
	quotes := quotation().FindAllStringIndex(text, -1)
	last := 0
	for _, at := range word().FindAllStringIndex(text, -1) {
		for len(quotes) > 0 && quotes[0][1] <= at[0] {
			quotes = quotes[1:]
		}
		quoted := len(quotes) > 0 && quotes[0][0] < at[0]
		gap := text[last:at[0]]
		if quoted && quotes[0][0] < last {
			gap = ""
		}
		if len(all) == 0 || fullStop().MatchString(gap) {
			all = append(all, nil)
		}
		sentence := all[len(all)-1]
		w := Word{Text: page.Fold(text[at[0]:at[1]]), Quoted: quoted, Pause: strings.Contains(gap, ","), start: at[0], end: at[1]}
		if n := len(sentence); n > 0 && gap == " " {
			before := &sentence[n-1]
			// In "click No thanks" the capital marks a name.
			w.Quoted = w.Quoted || isVerb(*before) && (verbs[before.Text] == Click || verbs[before.Text] == Open) &&
				capitalised().MatchString(text[at[0]:]) && (negations.has(w) || conditions.has(w))
			before.idle = before.Text == "next" && w.Text == "to" && n > 2
		}
		all[len(all)-1] = append(sentence, w)
		last = at[1]
	}
	return all
}

// Addresses gives the web addresses that a text holds.
func Addresses(text string) []string { return address().FindAllString(text, -1) }
