package devtools

import (
	"fmt"
	"maps"
	"slices"

	"jevbrowser/schemas"
)

// What the parts of a reply may cost.
const (
	listCost    = schemas.MaxReplyCost - 1000
	entryCost   = 4500
	addressCost = 1200
	headerCost  = 500
	headersCost = 2500
	bodyCost    = 5000
)

func fit(cost int, texts ...*string) {
	for _, text := range texts {
		*text = schemas.Fit(*text, cost)
	}
}

// turnTo notes in the result where its page stands.
func turnTo(result *schemas.DevtoolsResult, index, pages int) error {
	if index >= pages {
		return fmt.Errorf("index %d is past the last page, which is %d", index, pages-1)
	}
	if index < pages-1 {
		result.More = fmt.Sprintf("Page %d of 0-%d. Ask again with index %d.", index, pages-1, index+1)
	}
	return nil
}

func pageList[Entry any](result *schemas.DevtoolsResult, entries []Entry, request schemas.TaskRequest, shorten func(*Entry)) ([]Entry, error) {
	result.Total = len(entries)
	shown, pages, room := []Entry{}, 1, listCost
	for _, entry := range entries {
		if request.View != schemas.ViewWhole {
			shorten(&entry)
			cost := schemas.ReplyCost(entry)
			if cost > room {
				pages, room = pages+1, listCost
			}
			room -= cost
		}
		if pages-1 == request.Index {
			shown = append(shown, entry)
		}
	}
	return shown, turnTo(result, request.Index, pages)
}

// pageRequest gives the headers on the first page, and the response's body over as many as it takes.
func pageRequest(result *schemas.DevtoolsResult, request schemas.TaskRequest) error {
	if request.View == schemas.ViewWhole {
		return nil
	}
	detail := result.Request
	fit(addressCost, &detail.URL)
	fit(headersCost, &detail.RequestBody)
	for _, headers := range []map[string]string{detail.RequestHeaders, detail.ResponseHeaders} {
		room := headersCost
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			headers[name] = schemas.Fit(headers[name], headerCost)
			if room -= schemas.ReplyCost(name + headers[name]); room < 0 {
				delete(headers, name)
				detail.Note = "some headers did not fit; `jev devtools` prints them all"
			}
		}
	}
	parts := split(detail.Body, bodyCost, listCost-addressCost)
	if request.Index > 0 {
		detail.RequestHeaders, detail.ResponseHeaders, detail.RequestBody = nil, nil, ""
	}
	detail.Body = parts[min(request.Index, len(parts)-1)]
	return turnTo(result, request.Index, len(parts))
}

// PageValue gives one page of a script's value.
func PageValue(value string, request schemas.TaskRequest) (*schemas.DevtoolsResult, error) {
	result, parts := &schemas.DevtoolsResult{Untrusted: schemas.UntrustedNote}, []string{value}
	if request.View != schemas.ViewWhole {
		parts = split(value, listCost, listCost)
	}
	result.Value = parts[min(request.Index, len(parts)-1)]
	return result, turnTo(result, request.Index, len(parts))
}

// split cuts a text into parts, of which the first has a cost of its own.
func split(text string, first, rest int) []string {
	var parts []string
	for cost := first; len(parts) == 0 || text != ""; cost = rest {
		part := schemas.Prefix(text, cost)
		parts, text = append(parts, part), text[len(part):]
	}
	return parts
}
