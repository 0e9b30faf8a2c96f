package recipe

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// minPartChars is the shortest value that is recognised inside a longer text. A quantity of 1 has nothing
// to do with "Page 1".
const minPartChars = 3

var slot = regexp.MustCompile(`\{\{([^{}]+)\}\}`)

func slotFor(label string) string { return "{{" + label + "}}" }

// values are the texts that a recipe's parameters have in one run.
type values []schemas.Value

func (v values) get(label string) (schemas.Value, bool) {
	i := slices.IndexFunc(v, func(value schemas.Value) bool { return locate.Normal(value.Label) == locate.Normal(label) })
	if i < 0 {
		return schemas.Value{}, false
	}
	return v[i], true
}

// admit refuses a text to be typed or visited whose slot would stay empty, or lay a sensitive value open.
func (v values) admit(text string) error {
	for _, found := range slot.FindAllStringSubmatch(text, -1) {
		value, known := v.get(found[1])
		if !known {
			return fmt.Errorf("there is no parameter %q", found[1])
		}
		if value.Sensitive {
			return fmt.Errorf("parameter %q is sensitive, so only a step's `value` can use it", value.Label)
		}
	}
	return nil
}

// fill puts the values into a text's slots. Braces that name no parameter are a page's own, and stay.
func (v values) fill(text string, escape func(string) string) string {
	return slot.ReplaceAllStringFunc(text, func(found string) string {
		if value, known := v.get(strings.Trim(found, "{}")); known {
			return escape(value.Text)
		}
		return found
	})
}

func verbatim(text string) string { return text }

// inAddress escapes a text so that it stays one segment of a path, or one value of a query.
func inAddress(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// slotted puts a slot wherever the text repeats a value as whole words.
func (v values) slotted(text string) string {
	longestFirst := slices.SortedStableFunc(slices.Values(v), func(a, b schemas.Value) int { return cmp.Compare(len(b.Text), len(a.Text)) })
	for i, value := range longestFirst {
		if value.Sensitive || utf8.RuneCountInString(value.Text) < minPartChars {
			continue
		}
		repeat := regexp.MustCompile(`(?i)(?:^|[^\pL\pN])(` + regexp.QuoteMeta(strings.ToValidUTF8(value.Text, "?")) + `)(?:$|[^\pL\pN])`)
		if at := repeat.FindStringSubmatchIndex(text); at != nil {
			rest := values(longestFirst[i:])
			return rest.slotted(text[:at[2]]) + slotFor(value.Label) + rest.slotted(text[at[3]:])
		}
	}
	return text
}

// slottedName is slotted for the words that find a target. There a short value counts if it is all of them
// and no number, which could as well be a page's or a row's.
func (v values) slottedName(name string) string {
	for _, value := range v {
		if !value.Sensitive && isAllOf(page.Fold(name), page.Fold(value.Text)) {
			return slotFor(value.Label)
		}
	}
	return v.slotted(name)
}

func isAllOf(name, text string) bool { return name == text && strings.Trim(name, "0123456789") != "" }

// recognised says whether slottedName would find a text in a name. Both are folded.
func recognised(name, text string) bool {
	return isAllOf(name, text) || utf8.RuneCountInString(text) >= minPartChars && page.HasPhrase(name, text)
}

// slotOf gives the slot for a part of an address that is one of the values, or else the part.
func (v values) slotOf(part string, unescape func(string) (string, error)) string {
	text, _ := unescape(part)
	for _, value := range v {
		if !value.Sensitive && value.Text == text && utf8.RuneCountInString(text) >= minPartChars {
			return slotFor(value.Label)
		}
	}
	return part
}

// slottedPath puts a slot in place of each segment of an address's path that is one of the values.
func (v values) slottedPath(address string) string {
	const beforePath = 3 // the scheme, nothing and the host
	end := strings.IndexAny(address+"?", "?#")
	segments := strings.Split(address[:end], "/")
	for i := beforePath; i < len(segments); i++ {
		segments[i] = v.slotOf(segments[i], url.PathUnescape)
	}
	return strings.Join(segments, "/") + address[end:]
}

// slottedQuery puts a slot in place of each query value that is one of the values.
func (v values) slottedQuery(address string) string {
	return queryValue.ReplaceAllStringFunc(address, func(found string) string {
		name, escaped, _ := strings.Cut(found, "=")
		return name + "=" + v.slotOf(escaped, url.QueryUnescape)
	})
}

var queryValue = regexp.MustCompile(`[?&][^=&#]+=[^&#]+`)
