// Package refind measures how well a recipe finds its targets again on pages that have changed.
package refind

import (
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// In these pages data-shuffle marks a parent whose children may be reordered, data-record one item among
// others, data-data the text that tells it from them, and data-alt the other wordings of a label.
//
//go:embed pages
var pages embed.FS

// marker is how a control is known in an observation. Finding takes no notice of descriptions.
const marker = "aria-description"

const controls = "a, button, input, select, textarea, [data-control]"

// testCase is one target of a page, and the page after one change.
type testCase struct {
	kind          string
	before, after string
	target        string
}

// cases gives the same perKind cases of each kind of change for the same seed.
func cases(seed uint64, perKind int) ([]testCase, error) {
	names, err := fs.Glob(pages, "pages/*.html")
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var all []testCase
	for _, kind := range kinds {
		for made := 0; made < perKind; {
			page, err := load(names[made%len(names)])
			if err != nil {
				return nil, err
			}
			e := edit{page: page, random: random}
			e.target = e.pick(page.Find(controls))
			if kind.name == reworded && e.label().Length() == 0 {
				continue
			}
			c := testCase{kind: kind.name, before: markup(page), target: e.target.AttrOr(marker, "")}
			kind.apply(e)
			if c.after = markup(page); c.after != c.before {
				all = append(all, c)
				made++
			}
		}
	}
	return all, nil
}

func load(name string) (*goquery.Selection, error) {
	source, err := pages.ReadFile(name)
	if err != nil {
		return nil, err
	}
	document, err := goquery.NewDocumentFromReader(strings.NewReader(string(source)))
	if err != nil {
		return nil, err
	}
	document.Find(controls).Each(func(i int, control *goquery.Selection) { control.SetAttr(marker, fmt.Sprint("control-", i)) })
	return document.Find("body"), nil
}

func markup(body *goquery.Selection) string {
	html, _ := body.Html() // It writes to memory.
	return html
}
