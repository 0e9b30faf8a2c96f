package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Terms is a set of words, folded and without a plural ending.
type Terms map[string]bool

// NewTerms gives the words of the texts.
func NewTerms(texts ...string) Terms {
	terms := Terms{}
	for _, text := range texts {
		for _, term := range termsIn(text) {
			terms[term] = true
		}
	}
	return terms
}

// TermsOf gives the words that a task is about.
func TermsOf(spec *schemas.Spec) Terms {
	texts := append([]string{spec.Goal}, spec.Plan...)
	for _, value := range spec.Values {
		texts = append(texts, value.Label, page.Clip(value.Text, maxValueBytes))
	}
	for _, check := range spec.Checks {
		texts = append(texts, check.Name, check.Value)
	}
	return NewTerms(texts...)
}

// termsIn takes each character of a script without spaces as a word.
func termsIn(text string) []string {
	var terms []string
	for _, word := range page.Words(text) {
		switch {
		case strings.ContainsFunc(word, page.Unspaced):
			terms = append(terms, strings.Split(word, "")...)
		case len(word) > 3:
			terms = append(terms, strings.TrimSuffix(word, "s"))
		default:
			terms = append(terms, word)
		}
	}
	return terms
}

// In gives the terms that a text holds, each once.
func (t Terms) In(text string) []string {
	found := slices.DeleteFunc(termsIn(text), func(term string) bool { return !t[term] })
	slices.Sort(found)
	return slices.Compact(found)
}

// Scores rates each text by the terms that it holds. A term counts for less the more texts hold it.
func (t Terms) Scores(texts []string) []float64 {
	found, holders := make([][]string, len(texts)), map[string]int{}
	for i, text := range texts {
		found[i] = t.In(text)
		for _, term := range found[i] {
			holders[term]++
		}
	}
	scores := make([]float64, len(texts))
	for i, terms := range found {
		for _, term := range terms {
			scores[i] += math.Log(float64(1+len(texts)) / float64(holders[term]))
		}
	}
	return scores
}

// Best gives the indexes of the highest scores, highest first. Equal scores keep their order.
func Best(scores []float64) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return order
}

// Alarming says whether a node reports an error or an outcome, which no view leaves out.
func Alarming(p *page.Page, node *schemas.Node) bool {
	return node.Error != "" || node.Role == "alert" || node.Role == "status" || p.Closest(node, "alert", "status") != nil
}

// byRelevance gives the nodes that can be seen and used now, the most relevant first.
func byRelevance(s *decide.Situation, terms Terms, pinned map[*schemas.Node]bool) []*schemas.Node {
	p := s.Page
	nodes := slices.DeleteFunc(slices.Clone(p.Nodes), func(node *schemas.Node) bool {
		return node.Kind == schemas.KindGroup && node.Name == "" && node.Scroll == nil || p.BehindModal(node)
	})
	texts := make([]string, len(nodes))
	for i, node := range nodes {
		texts[i] = page.Clip(node.Name, maxNodeBytes) + " " + node.Text + " " + node.Look
	}
	scores := terms.Scores(texts)
	// A row's words speak for its controls: "Edit" matters in the row of the person whom the goal names.
	items := map[*schemas.Node]float64{}
	for i, node := range nodes {
		if item := locate.ItemOf(p, node); item != nil {
			items[item] = max(items[item], scores[i])
		}
	}
	samePage := s.Previous != nil && s.Previous.URL == p.URL
	for i, node := range nodes {
		item := locate.ItemOf(p, node)
		scores[i] += items[item] + standing(p, node, item != nil)
		if samePage && s.Previous.Node(node.Ref) == nil {
			scores[i] += 4
		}
		if pinned[node] {
			scores[i] += 1000
		}
	}
	ranked := make([]*schemas.Node, len(nodes))
	for i, at := range Best(scores) {
		ranked[i] = nodes[at]
	}
	return ranked
}

// standing is what a node is worth whatever the goal. One rare word of the goal is worth about 6.
func standing(p *page.Page, node *schemas.Node, inItem bool) float64 {
	worth := 0.0
	for _, rule := range [...]struct {
		holds bool
		worth float64
	}{
		{Alarming(p, node), 100},
		{node.Ref == p.Focus, 50},
		{p.Closest(node, "dialog", "alertdialog") != nil, 12},
		{!inItem && (decide.IsField(node) || node.Submits), 10},
		{node.Scroll != nil || node.Level == 1, 5},
		{!inItem && (node.Role == "button" || node.Role == "tab" || node.Level > 1), 2},
		{p.Closest(node, "navigation", "contentinfo", "banner", "complementary") != nil, -1},
	} {
		if rule.holds {
			worth += rule.worth
		}
	}
	return worth
}
