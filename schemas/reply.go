package schemas

import "encoding/json"

// MaxReplyCost keeps an MCP reply, with its envelope and a note on paging, under 16,000 bytes.
const MaxReplyCost = 15000

// ReplyCost gives the bytes that a value takes in an MCP reply, which holds it as JSON and again as text.
func ReplyCost(value any) int {
	structured, _ := json.Marshal(value)
	text, _ := json.Marshal(string(structured))
	return len(structured) + len(text)
}
