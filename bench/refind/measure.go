package refind

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jevbrowser/host/client"
	"jevbrowser/host/locate"
	"jevbrowser/host/locate/recall"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// PerKind is the number of changes of each kind in a set.
const PerKind = 90

// Score counts what one way of finding made of a kind of change.
type Score struct {
	// Found counts the surviving targets that it found, and Wrong the other controls that it would have used.
	Found, Wrong int
}

// Row is the result for one kind of change.
type Row struct {
	Kind               string
	Changes, Survivors int
	// Recipe is the product's way. Plain takes the only node with the recorded role and name.
	Recipe, Plain Score
	// Misses describe each case in which the recipe fell short.
	Misses []string
}

// Measure has the browser read the seeded set of changed pages, and gives a row for each kind of change.
func Measure(ctx context.Context, c *client.Client, seed uint64) ([]Row, error) {
	all, err := cases(seed, PerKind)
	if err != nil {
		return nil, err
	}
	var documents []string
	for _, one := range all {
		documents = append(documents, one.before, one.after)
	}
	read, err := readAll(ctx, c, slices.Compact(slices.Sorted(slices.Values(documents))))
	if err != nil {
		return nil, err
	}
	var rows []Row
	for ofKind := range slices.Chunk(all, PerKind) {
		row := Row{Kind: ofKind[0].kind}
		for _, one := range ofKind {
			if err := row.judge(one, read[one.before], read[one.after]); err != nil {
				return nil, err
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (r *Row) judge(c testCase, before, after *page.Page) error {
	i := slices.IndexFunc(before.Nodes, func(node *schemas.Node) bool { return node.Description == c.target })
	if i < 0 {
		return fmt.Errorf("%s was not observed in %s", c.target, page.Clip(c.before, 200))
	}
	recorded := before.Nodes[i]
	survives := strings.Contains(c.after, `"`+c.target+`"`)
	r.Changes++
	if survives {
		r.Survivors++
	}
	score := func(s *Score, found []*schemas.Node) (fine bool) {
		if len(found) != 1 {
			return !survives
		}
		// A second link to the same address does the same.
		right := found[0].Description == c.target || locate.Leads(after, found[0]) && found[0].Href == recorded.Href
		if !right {
			s.Wrong++
		} else if survives {
			s.Found++
		}
		return right
	}
	score(&r.Plain, slices.DeleteFunc(slices.Clone(after.Nodes), func(node *schemas.Node) bool {
		return node.Role != recorded.Role || node.Name != recorded.Name
	}))
	target := recall.Describe(before, recorded)
	if found := recall.Find(after, *target); !score(&r.Recipe, found) {
		outline, _ := page.Outline(after.Nodes, 1<<20)
		gave, _ := page.Outline(found, 1<<20)
		r.Misses = append(r.Misses, fmt.Sprintf("%s: %s (%s, %+v) gave %q in\n%s", c.kind, locate.Phrase(*target), c.target, *target.Traits, gave, outline))
	}
	return nil
}

// Total sums the rows of the single changes.
func Total(rows []Row) Row {
	total := Row{Kind: "all single changes"}
	for _, row := range rows {
		if row.Kind != Combined {
			total.Changes += row.Changes
			total.Survivors += row.Survivors
			total.Recipe = Score{total.Recipe.Found + row.Recipe.Found, total.Recipe.Wrong + row.Recipe.Wrong}
			total.Plain = Score{total.Plain.Found + row.Plain.Found, total.Plain.Wrong + row.Plain.Wrong}
			total.Misses = append(total.Misses, row.Misses...)
		}
	}
	return total
}
