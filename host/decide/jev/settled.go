package jev

import (
	"slices"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// minPrefixed is the shortest entry that counts as kept where a page has put something before it, such as a country code.
const minPrefixed = 6

// settled says whether the task has set a field that has kept what it got. It is changed again only on request.
func (t *turn) settled(one *field) bool {
	for _, entry := range slices.Backward(t.History) {
		at := slices.IndexFunc(one.nodes, func(node *schemas.Node) bool { return node.Ref == entry.Target })
		if at < 0 || entry.Outcome != schemas.Executed || !decide.Edits(entry.Op) || entry.Replay == nil {
			continue
		}
		if node := one.nodes[at]; entry.Op != schemas.OpSelect && entry.Op != schemas.OpSetChecked {
			return node.Error == "" && !t.overwritten(node) && (node.Value != "" || node.Filled || entry.Op == schemas.OpUpload)
		}
		return holds(t.Spec, one.nodes[at], *entry.Replay)
	}
	return false
}

// noteFill remembers what the last move has left in its field.
func (d *Decider) noteFill(s *decide.Situation) {
	if d.awaited == 0 || len(s.History) != d.awaited {
		return
	}
	entry := s.History[d.awaited-1]
	if node := s.Page.Node(entry.Target); node != nil && entry.Op == schemas.OpFill && entry.Outcome == schemas.Executed {
		d.took[node.Ref] = node.Value
	}
}

// overwritten says whether the page has since put another text into a field, and not only formatted or
// completed it. A combobox's text is replaced by the suggestion that was picked.
func (d *Decider) overwritten(node *schemas.Node) bool {
	was, now := plain(d.took[node.Ref]), plain(node.Value)
	if was == "" || node.Role == "combobox" || page.HasPhrase(now, was) {
		return false
	}
	was, now = strings.ReplaceAll(was, " ", ""), strings.ReplaceAll(now, " ", "")
	return was != now && (len(was) < minPrefixed || !strings.HasSuffix(now, was))
}
