package jev

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"jevbrowser/host/page"
	"jevbrowser/host/provider"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

const (
	blockBytes = 500
	// maxJudged blocks fit one request. On a longer page they are those that share most words with the goal.
	maxJudged = 80
)

var failureWords = view.NewTerms("error failed failure invalid denied forbidden unable expired required")

// block is a stretch of a page's text.
type block struct {
	nodes []*schemas.Node
	text  string
}

// blocksOf cuts a page's running text at its headings. Controls and headings belong to no block.
func blocksOf(p *page.Page) []block {
	var blocks []block
	open := false
	for _, node := range p.Nodes {
		if node.Kind != schemas.KindText || node.Level > 0 || p.BehindModal(node) {
			open = open && node.Level == 0
			continue
		}
		if !open {
			blocks = append(blocks, block{})
		}
		b := &blocks[len(blocks)-1]
		b.nodes, b.text = append(b.nodes, node), b.text+node.Name+" "
		open = len(b.text) < blockBytes/2
	}
	return blocks
}

// sieve has the model judge a long page's blocks. The view then shows the best and leaves out the rest, but for
// those that report a failure. A block is judged once in a run.
func (t *turn) sieve(ctx context.Context) error {
	keep, threshold := cmp.Or(t.options.SieveBlocks, schemas.DefaultSieveBlocks), *cmp.Or(t.options.SieveThreshold, new(schemas.DefaultSieveThreshold))
	blocks := blocksOf(t.Page)
	if len(blocks) <= keep {
		return nil
	}
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = page.Clip(b.text, blockBytes+blockBytes/2)
	}
	if err := t.judge(ctx, texts); err != nil {
		return err
	}
	beliefs := make([]float64, len(blocks))
	for i, text := range texts {
		beliefs[i] = t.judged[text]
	}
	for place, i := range view.Best(beliefs) {
		wanted := place < keep && beliefs[i] >= threshold
		for _, node := range blocks[i].nodes {
			t.focus.Pinned[node] = wanted
			t.focus.Dropped[node] = !wanted && len(failureWords.In(node.Name)) == 0
		}
	}
	return nil
}

func (t *turn) judge(ctx context.Context, texts []string) error {
	var asked []string
	request := provider.Request{State: view.State{Goal: t.Spec.Goal, Plan: t.Spec.Plan}}
	room := provider.MaxTokens - provider.Tokens(len(t.brief)) - provider.RequestTokens
	for _, i := range view.Best(view.TermsOf(t.Spec).Scores(texts))[:min(len(texts), maxJudged)] {
		if _, known := t.judged[texts[i]]; known || slices.Contains(asked, texts[i]) {
			continue
		}
		instructions := fmt.Sprintf(askMatters, texts[i])
		if room -= provider.Tokens(len(instructions) * 5 / 4); room < 0 {
			break
		}
		request.Questions = append(request.Questions, provider.Question{ID: strconv.Itoa(len(asked)), Type: provider.Noul, Instructions: instructions})
		asked = append(asked, texts[i])
	}
	if len(asked) == 0 {
		return nil
	}
	answers, err := t.ask(ctx, request)
	if err != nil {
		return err
	}
	for i, text := range asked {
		t.judged[text] = answers[strconv.Itoa(i)].Noul
	}
	return nil
}
