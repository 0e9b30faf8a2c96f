package schemas

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// MaxReplyCost keeps an MCP reply, with its envelope and a note on paging, under 16,000 bytes.
const MaxReplyCost = 15000

// ReplyCost gives the bytes that a value takes in an MCP reply, which holds it as JSON and again as text.
func ReplyCost(value any) int {
	encoded, _ := json.Marshal(value)
	return 2*len(encoded) + bytes.Count(encoded, []byte(`"`)) + bytes.Count(encoded, []byte(`\`)) + 2
}

// runeCost is the most that a character costs.
func runeCost(r rune) int {
	switch {
	case r == '"' || r == '\\':
		return 6
	case r == '\n' || r == '\t' || r == '\r':
		return 5
	case r < ' ' || r == '<' || r == '>' || r == '&' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError:
		return 13
	}
	return 2 * utf8.RuneLen(r)
}

// TextCost is what a text's characters cost, and is much quicker than ReplyCost.
func TextCost(text string) (cost int) {
	for _, r := range text {
		cost += runeCost(r)
	}
	return cost
}

// Prefix gives the longest start of a text that costs no more than that.
func Prefix(text string, cost int) string {
	for i, r := range text {
		if cost -= runeCost(r); cost < 0 {
			return text[:i]
		}
	}
	return text
}

// Fit cuts a text down to a cost, and marks the cut.
func Fit(text string, cost int) string {
	if len(Prefix(text, cost)) == len(text) {
		return text
	}
	return Prefix(text, cost-TextCost("…")) + "…"
}
