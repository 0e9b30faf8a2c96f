package locate

import (
	"cmp"
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Nearest gives up to n controls that come closest to a target that was not found, best first. They are for a
// caller to choose from, never to act on unasked.
func Nearest(p *page.Page, t schemas.Target, op schemas.Op, n int) []*schemas.Node {
	type miss struct {
		node  *schemas.Node
		score float64
	}
	wanted, role := pairsOf(t.Name), newRole(t.Role)
	var misses []miss
	var positions []int
	for i, node := range p.Nodes {
		suits := Suits(node, op)
		if !suits && (node.Kind != schemas.KindControl || needsField(op)) {
			continue
		}
		score := 4 * wanted.likeness(pairsOf(cmp.Or(node.Name, node.Look)))
		for _, holds := range [...]bool{suits, role.fit(node) != otherRole, !p.BehindModal(node)} {
			if holds {
				score += 0.5
			}
		}
		misses, positions = append(misses, miss{node, score}), append(positions, i)
	}
	for _, position := range newArea(p, t.Within).narrow(positions) {
		i, _ := slices.BinarySearch(positions, position)
		misses[i].score += 4
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(b.score, a.score) })
	var nodes []*schemas.Node
	for _, miss := range misses[:min(n, len(misses))] {
		nodes = append(nodes, miss.node)
	}
	return nodes
}

// letterPairs are the sorted pairs of neighbouring letters in a text. Texts that differ by a typing slip
// or an ending share most of theirs.
type letterPairs []int64

func pairsOf(text string) letterPairs {
	var pairs letterPairs
	last := ' '
	for _, r := range strings.Join(page.Words(text), " ") {
		pairs = append(pairs, int64(last)<<32|int64(r))
		last = r
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

// likeness is the Sørensen–Dice coefficient, from 0 to 1.
func (a letterPairs) likeness(b letterPairs) float64 {
	shared := 0
	for _, pair := range a {
		if _, ok := slices.BinarySearch(b, pair); ok {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}

// Phrase puts a target into words for a message, such as `button "Edit" within "Grace"`.
func Phrase(t schemas.Target) string {
	if t.Ref != "" {
		return "ref " + t.Ref
	}
	words := page.Label(&schemas.Node{Role: t.Role, Name: t.Name})
	if t.Within != "" {
		words += page.Label(&schemas.Node{Role: " within", Name: t.Within})
	}
	return strings.TrimSpace(words)
}
