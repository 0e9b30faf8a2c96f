package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"jevbrowser/host/lazy"
	"jevbrowser/host/page"
	"jevbrowser/host/policy/lexicon"
	"jevbrowser/schemas"
)

const (
	// maxTickers bounds a fingerprint's length. Further numbers count as near ones do.
	maxTickers = 100
	// besideForm is how many nodes on each side of a form may still hold its price.
	besideForm = 4
	partMark   = "."
)

var (
	number = lazy.Regexp(`[-+−▲▼↑↓]? ?\d[\d.,'’]*`)
	// edgeRoles leave out the side column, where a shop shows the order.
	edgeRoles = []string{"banner", "navigation", "contentinfo", "log"}
)

// tickers collects the numbers that may be no concern of an action's: each text on its own, and each list as one.
type tickers struct {
	page  *page.Page
	isFar func(position int) bool
	all   []*ticker
	byRef map[string]*ticker
}

type ticker struct {
	positions []int
	words     []byte
}

func newTickers(p *page.Page, action schemas.Action) *tickers {
	return &tickers{page: p, isFar: farFrom(p, action), byRef: map[string]*ticker{}}
}

// farFrom tells the nodes that cannot hold the price of an action.
func farFrom(p *page.Page, action schemas.Action) func(position int) bool {
	target := targetOf(p, action)
	if target == nil {
		return func(int) bool { return false }
	}
	atEdge := func(node *schemas.Node) bool {
		edge := p.Closest(node, edgeRoles...)
		return edge != nil && !p.Contains(edge, target)
	}
	isPrice := func(node *schemas.Node) bool { return !atEdge(node) && amount().MatchString(node.Name) }
	around := sceneOf(p, target)
	start := p.Position(around.nodes[0].Ref)
	end := start + len(around.nodes)
	if around.nodes[0] == around.form && !around.showsTotal() {
		start, end = start-besideForm, end+besideForm
	}
	isFree := slices.Contains([]string{whyDestroys, whySends, whyPassword, whyKey, whyBin}, Irreversible(p, action))
	if isFree || slices.ContainsFunc(around.nodes, isPrice) {
		return func(i int) bool { return i < start || i >= end || atEdge(p.Nodes[i]) }
	}
	pricedElsewhere := slices.ContainsFunc(p.Nodes, isPrice)
	return func(i int) bool { return pricedElsewhere && atEdge(p.Nodes[i]) }
}

// take gives a node's words, without their numbers if it keeps those.
func (t *tickers) take(position int, words string) string {
	if !strings.ContainsAny(words, "0123456789") || !t.isFar(position) {
		return words
	}
	node := t.page.Nodes[position]
	ref := node.Ref
	if row := t.page.Closest(node, "row", "listitem"); row != nil {
		ref = row.Parent
	}
	it := t.byRef[ref]
	if it == nil {
		if len(t.all) == maxTickers {
			return words
		}
		it = &ticker{}
		t.byRef[ref], t.all = it, append(t.all, it)
	}
	it.positions, it.words = append(it.positions, position), append(append(it.words, words...), 0)
	return number().ReplaceAllString(words, "0")
}

func (t *tickers) digests() string {
	var all strings.Builder
	for _, it := range t.all {
		sum := sha256.Sum256(it.words)
		all.WriteString(partMark + hex.EncodeToString(sum[:8]))
	}
	return all.String()
}

func (t *tickers) holdsTotal(index int) bool {
	return slices.ContainsFunc(t.all[index].positions, func(i int) bool {
		return lexicon.Has(page.Text(t.page.Nodes[max(0, i-1):i+1]), lexicon.Total)
	})
}

// Watch finds out whether a confirmation still holds. A number far from the target may have changed, provided that
// it is no total and is seen to change once more: it then never rests, and no confirmation could be given for it.
type Watch struct {
	last []string
	// changes counts how often each ticker has changed.
	changes map[int]int
}

// NewWatch starts from the fingerprint that the question was put with.
func NewWatch(fingerprint string) *Watch {
	return &Watch{strings.Split(fingerprint, partMark), map[int]int{}}
}

// See takes in a reading of the page. It gives false, and learns nothing, if the confirmation cannot be for that.
func (w *Watch) See(p *page.Page, action schemas.Action) bool {
	fingerprint, far := fingerprintOf(p, action)
	now := strings.Split(fingerprint, partMark)
	if len(now) != len(w.last) || now[0] != w.last[0] {
		return false
	}
	var changed []int
	for i := range far.all {
		if now[i+1] != w.last[i+1] {
			changed = append(changed, i)
		}
	}
	if slices.ContainsFunc(changed, far.holdsTotal) {
		return false
	}
	for _, i := range changed {
		w.changes[i]++
	}
	w.last = now
	return true
}

// Holds says that every number that has changed has done so again.
func (w *Watch) Holds() bool {
	for _, count := range w.changes {
		if count == 1 {
			return false
		}
	}
	return true
}
