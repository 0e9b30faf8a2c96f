package policy

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"jevbrowser/schemas"
)

const placeholderStart = "[hidden:"

// Placeholder is what stands in for the hidden text with that label.
func Placeholder(label string) string { return placeholderStart + label + "]" }

// HasPlaceholder says whether something was hidden in the text.
func HasPlaceholder(text string) bool { return strings.Contains(text, placeholderStart) }

// HiddenLabel gives the label of the first placeholder in the text, if it has one.
func HiddenLabel(text string) (label string, found bool) {
	_, after, found := strings.Cut(text, placeholderStart)
	label, _, _ = strings.Cut(after, "]")
	return label, found
}

// Redactor replaces private texts, however a page spells them. The zero value hides nothing, and it is
// safe for concurrent use.
type Redactor struct {
	adding sync.Mutex
	hidden atomic.Pointer[hiddenTexts]
}

// hiddenTexts never changes once it is published.
type hiddenTexts struct {
	texts []string
	// byStart lists for each byte the needles whose match can begin with it.
	byStart [256][]*needle
}

// Count says how many texts are hidden.
func (r *Redactor) Count() int {
	if held := r.hidden.Load(); held != nil {
		return len(held.texts)
	}
	return 0
}

// Add hides a text from now on. A text that is added twice keeps its first label.
func (r *Redactor) Add(label, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	r.adding.Lock()
	defer r.adding.Unlock()
	var next hiddenTexts
	if held := r.hidden.Load(); held != nil {
		next = *held
	}
	if slices.Contains(next.texts, text) {
		return
	}
	next.texts = append(slices.Clip(next.texts), text)
	for _, form := range append([]string{text}, encodings(text)...) {
		added := newNeedle(form, Placeholder(label))
		for _, start := range added.starts() {
			next.byStart[start] = append(slices.Clip(next.byStart[start]), &added)
		}
	}
	r.hidden.Store(&next)
}

// encodings gives a text in hex and base64. Inside longer base64 it has three spellings, by its offset.
func encodings(text string) []string {
	forms := []string{base64.StdEncoding.EncodeToString([]byte(text))}
	if len(text) < shortText {
		return forms
	}
	for _, alphabet := range [...]*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for offset, mixed := range [...]int{0, 2, 3} {
			encoded := alphabet.EncodeToString(append(make([]byte, offset), text...))
			forms = append(forms, encoded[mixed:(offset+len(text))*4/3])
		}
	}
	slices.Sort(forms)
	return append(slices.Compact(forms), hex.EncodeToString([]byte(text)))
}

// Text gives the text with a placeholder for each hidden text in it.
func (r *Redactor) Text(text string) string {
	held := r.hidden.Load()
	if held == nil {
		return text
	}
	var redacted strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if held.byStart[text[at]] == nil {
			continue
		}
		if end, placeholder := held.longestAt(text, at); end > at {
			redacted.WriteString(text[copied:at])
			redacted.WriteString(placeholder)
			copied, at = end, end-1
		}
	}
	if copied == 0 {
		return text
	}
	return redacted.String() + text[copied:]
}

func (h *hiddenTexts) longestAt(text string, at int) (end int, placeholder string) {
	for _, needle := range h.byStart[text[at]] {
		// A placeholder matches itself, so that redacting twice changes nothing.
		if text[at] == placeholderStart[0] && strings.HasPrefix(text[at:], needle.placeholder) {
			return at + len(needle.placeholder), needle.placeholder
		}
		if reached := needle.endAt(text, at); reached > end {
			end, placeholder = reached, needle.placeholder
		}
	}
	return end, placeholder
}

// Observation redacts, in place, everything that a page can write into an observation.
func (r *Redactor) Observation(seen *schemas.Observation) {
	if seen == nil || r.hidden.Load() == nil {
		return
	}
	// The gates compare the origin of a page in scope, and the caller has named it, so it stays.
	own := ""
	if !seen.Outside {
		own = Origin(seen.URL)
	}
	seen.URL, seen.Title = r.address(seen.URL, own), r.Text(seen.Title)
	if seen.Dialog != nil {
		r.each(&seen.Dialog.Message)
	}
	for i := range seen.Tabs {
		tab := &seen.Tabs[i]
		tab.URL, tab.Title = r.address(tab.URL, own), r.Text(tab.Title)
	}
	for i := range seen.Documents {
		doc := &seen.Documents[i]
		doc.URL, doc.Origin = r.address(doc.URL, own), r.address(doc.Origin, own)
		r.list(doc.Limitations)
		for _, edit := range doc.Edits {
			for _, node := range edit.Nodes {
				r.node(node, own)
			}
		}
	}
}

func (r *Redactor) node(node *schemas.Node, own string) {
	if node == nil {
		return
	}
	r.each(&node.Name, &node.Text, &node.Description, &node.Value, &node.Error, &node.Look)
	r.list(node.Options)
	node.Href = r.address(node.Href, own)
	if node.Form != nil {
		node.Form.Action = r.address(node.Form.Action, own)
	}
	if hints := node.Hints; hints != nil {
		r.each(&hints.ID, &hints.Field, &hints.TestID, &hints.Class)
	}
}

func (r *Redactor) address(address, own string) string {
	if rest, ok := strings.CutPrefix(address, own); ok && (rest == "" || rest[0] == '/') {
		if redacted := r.Text(rest); redacted != rest {
			return own + redacted
		}
		return address
	}
	return r.Text(address)
}

func (r *Redactor) each(texts ...*string) {
	for _, text := range texts {
		*text = r.Text(*text)
	}
}

func (r *Redactor) list(texts []string) {
	for i := range texts {
		r.each(&texts[i])
	}
}
