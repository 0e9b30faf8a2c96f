package page

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"jevbrowser/schemas"
)

// Mirror keeps the service's copy of a tab's documents, so that the extension sends only what changed.
// The zero value is empty.
type Mirror struct {
	documents map[string]document
	last      *Page
	version   int
}

type document struct {
	version int
	nodes   []*schemas.Node
}

// Known gives the version of each document that the mirror holds.
func (m *Mirror) Known() map[string]int {
	known := make(map[string]int, len(m.documents))
	for id, held := range m.documents {
		known[id] = held.version
	}
	return known
}

// Last gives the latest page, or nil.
func (m *Mirror) Last() *Page { return m.last }

// Forget drops the content, so that the next observation comes whole.
func (m *Mirror) Forget() { m.documents, m.last = nil, nil }

// Apply takes an observation in, and gives the page that it shows.
func (m *Mirror) Apply(seen *schemas.Observation) (*Page, error) {
	next := &Page{TabID: seen.TabID, URL: seen.URL, Title: seen.Title, Outside: seen.Outside, Dialog: seen.Dialog, Tabs: seen.Tabs}
	documents := make(map[string]document, len(seen.Documents))
	framed := map[string][]*schemas.Node{}
	same := m.last != nil && m.last.URL == next.URL && len(seen.Documents) == len(m.documents)
	for i, doc := range seen.Documents {
		held := m.documents[doc.ID]
		nodes, err := edited(held, doc)
		if err != nil {
			m.Forget()
			return nil, err
		}
		documents[doc.ID] = document{doc.Version, nodes}
		same = same && held.version == doc.Version
		next.describe(doc, i == 0)
		if i == 0 {
			next.Nodes = nodes
		} else {
			framed[doc.Host] = nodes
		}
	}
	if len(framed) > 0 {
		next.Nodes = withFrames(nil, next.Nodes, framed)
	}
	// Every walk up the tree relies on this to end.
	if slices.ContainsFunc(next.Nodes, func(node *schemas.Node) bool { return next.Position(node.Parent) >= next.Position(node.Ref) }) {
		m.Forget()
		return nil, errors.New("the browser sent a node before its parent")
	}
	if !same {
		m.version++
	}
	next.Version = m.version
	m.documents, m.last = documents, next
	return next, nil
}

func (p *Page) describe(doc schemas.Document, top bool) {
	p.Challenge = p.Challenge || doc.Challenge
	p.Limitations = append(p.Limitations, doc.Limitations...)
	// Each frame remembers a focus of its own, but only the one that its parent points at has it.
	if top || p.Focus == doc.Host || p.Focus == "" {
		p.Focus = cmp.Or(doc.Focus, p.Focus)
	}
	if !top {
		p.FrameOrigins[doc.Host] = doc.Origin
		return
	}
	p.Origin, p.FrameOrigins = doc.Origin, map[string]string{}
	if doc.Scroll != nil {
		p.Scroll = *doc.Scroll
	}
}

func edited(held document, doc schemas.Document) ([]*schemas.Node, error) {
	base := held.nodes
	switch doc.Base {
	case 0:
		base = nil
	case held.version:
	default:
		return nil, fmt.Errorf("the browser sent changes to version %d of a page, but version %d is held", doc.Base, held.version)
	}
	if len(doc.Edits) == 0 {
		return base, nil
	}
	nodes := make([]*schemas.Node, 0, len(base))
	kept := 0
	for _, edit := range doc.Edits {
		if edit.At < kept || edit.At > len(base) || edit.Remove < 0 || edit.Remove > len(base)-edit.At || slices.ContainsFunc(edit.Nodes, malformed) {
			return nil, fmt.Errorf("the browser sent a change at %d that does not fit a page of %d nodes", edit.At, len(base))
		}
		nodes = append(append(nodes, base[kept:edit.At]...), edit.Nodes...)
		kept = edit.At + edit.Remove
	}
	return append(nodes, base[kept:]...), nil
}

func malformed(node *schemas.Node) bool { return node == nil || node.Ref == "" }

// withFrames appends nodes to out, each frame's content after the node that shows it.
func withFrames(out, nodes []*schemas.Node, framed map[string][]*schemas.Node) []*schemas.Node {
	for _, node := range nodes {
		out = append(out, node)
		content, ok := framed[node.Ref]
		if !ok {
			continue
		}
		delete(framed, node.Ref)
		content = slices.Clone(content)
		for i, inner := range content {
			if inner.Parent == "" {
				adopted := *inner
				adopted.Parent = node.Ref
				content[i] = &adopted
			}
		}
		out = withFrames(out, content, framed)
	}
	return out
}
