package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jevbrowser/schemas"
)

// step is one action. JEV finds its target by name, and the peers by a selector, which is their fastest way.
type step struct {
	op                   schemas.Op
	name, selector, text string
	// late marks a target that a load or a fetch brings, which a peer that does not wait must be told.
	late bool
}

// driver is one tool through one interface. Each has a site of its own.
type driver interface {
	open(ctx context.Context, address string) error
	// do carries out steps in as few calls as the tool can, observing after each, until the page shows the text.
	do(ctx context.Context, steps []step, shows string) error
	// observe reads the page, and gives the reply.
	observe(ctx context.Context) (string, error)
	// extract reads the page's table.
	extract(ctx context.Context) (string, error)
	close()
}

// flow is a timed job. Its run calls start when the untimed set-up is over.
type flow struct {
	name string
	// per divides the time, for a flow that repeats one thing.
	per int
	// slowRounds, if set, lowers the number of rounds.
	slowRounds int
	// reads marks a flow with no action.
	reads bool
	run   func(ctx context.Context, d driver, s *site, start func()) error
}

const (
	clickCount      = 20
	largeClickCount = 5
	fieldCount      = 25
)

var flows = []flow{
	{name: "Action plus observation, 20 in one call", per: clickCount, run: acting("/clicks", clicks(clickCount), "", fmt.Sprint(clickCount))},
	{name: "Action plus observation, one per call", per: clickCount, run: clickOneByOne},
	{name: "Action plus observation, among 5,000 elements", per: largeClickCount, slowRounds: 3, run: clickOnLargePage},
	{name: "25-field form", run: acting("/form", formSteps(), "Thank you", formReport())},
	{name: "Search flow, three page loads", run: searching},
	{name: "Single-page app, three 50 ms fetches", run: acting("/app", []step{
		{op: schemas.OpClick, name: "Projects", selector: "#projects"},
		{op: schemas.OpClick, name: "Apollo", selector: "#apollo", late: true},
		{op: schemas.OpClick, name: "Members", selector: "#members", late: true},
	}, "Four members", "members of apollo")},
	{name: "Observation, 5,000 elements", reads: true, run: observing(5000, "all")},
	{name: "Observation, 5,000, after a small change", reads: true, run: observing(5000, "one")},
	{name: "Observation, 50,000 elements", slowRounds: 3, reads: true, run: observing(50000, "all")},
	{name: "Observation, 50,000, after a small change", slowRounds: 3, reads: true, run: observing(50000, "one")},
	{name: "Extract, 1,000 rows", slowRounds: 3, reads: true, run: extracting(1000)},
	{name: "Extract, 10,000 rows", slowRounds: 3, reads: true, run: extracting(10000)},
}

func clicks(count int) []step {
	return slices.Repeat([]step{{op: schemas.OpClick, name: "Add one", selector: "#add"}}, count)
}

func formSteps() []step {
	var steps []step
	for i, name := range fieldNames {
		steps = append(steps, step{op: schemas.OpFill, name: name, selector: fmt.Sprint("#f", i), text: fmt.Sprint("answer number ", i)})
	}
	return append(steps, step{op: schemas.OpClick, name: "Continue", selector: "#go"})
}

func formReport() string {
	var texts []string
	for _, s := range formSteps()[:fieldCount] {
		texts = append(texts, s.text)
	}
	return strings.Join(texts, "|")
}

type flowRun = func(context.Context, driver, *site, func()) error

func acting(path string, steps []step, shows, report string) flowRun {
	return func(ctx context.Context, d driver, s *site, start func()) error {
		if err := d.open(ctx, s.fresh(path)); err != nil {
			return err
		}
		start()
		s.want = report
		return d.do(ctx, steps, shows)
	}
}

func clickOneByOne(ctx context.Context, d driver, s *site, start func()) error {
	err := d.open(ctx, s.fresh("/clicks"))
	start()
	for _, click := range clicks(clickCount) {
		if err == nil {
			err = d.do(ctx, []step{click}, "")
		}
	}
	s.want = fmt.Sprint(clickCount)
	return err
}

func clickOnLargePage(ctx context.Context, d driver, s *site, start func()) error {
	if err := observing(5000, "all")(ctx, d, s, func() {}); err != nil {
		return err
	}
	start()
	s.want = fmt.Sprint(largeClickCount)
	return d.do(ctx, clicks(largeClickCount), "")
}

func searching(ctx context.Context, d driver, s *site, start func()) error {
	start()
	s.want = "?q=red+shoes&cat=Shoes&stock=on"
	if err := d.open(ctx, s.fresh("/shop")); err != nil {
		return err
	}
	return d.do(ctx, []step{
		{op: schemas.OpFill, name: "Query", selector: "#q", text: "red shoes"},
		{op: schemas.OpSelect, name: "Category", selector: "#c", text: "Shoes"},
		{op: schemas.OpSetChecked, name: "In stock", selector: "#s"},
		{op: schemas.OpClick, name: "Search", selector: "#go"},
		{op: schemas.OpClick, name: "Red runner", selector: "#first", late: true},
	}, "Ships tomorrow")
}

// observing has the page change by itself, so that only the reading is timed.
func observing(elements int, change string) flowRun {
	return func(ctx context.Context, d driver, s *site, start func()) error {
		if err := d.open(ctx, s.fresh(fmt.Sprint("/large/", elements))); err != nil {
			return err
		}
		mark, err := s.change(ctx, "all")
		if err == nil && change == "one" {
			if _, err = d.observe(ctx); err == nil {
				mark, err = s.change(ctx, change)
			}
		}
		if err != nil {
			return err
		}
		start()
		return holding(mark)(d.observe(ctx))
	}
}

func extracting(rows int) flowRun {
	return func(ctx context.Context, d driver, s *site, start func()) error {
		if err := d.open(ctx, s.fresh(fmt.Sprint("/table/", rows))); err != nil {
			return err
		}
		start()
		return holding("Customer 3")(d.extract(ctx))
	}
}

func holding(text string) func(string, error) error {
	return func(reply string, err error) error {
		if err == nil && !strings.Contains(reply, text) {
			return fmt.Errorf("the reply lacks %q: %.300s", text, reply)
		}
		return err
	}
}
