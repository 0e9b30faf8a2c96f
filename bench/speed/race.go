package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

type entrant struct {
	name string
	peer bool
	// waits marks settings that differ only in a fixed wait after each action, so one round of acting is enough.
	waits bool
	driver
	site *site
}

func enter(ctx context.Context, r *rig.Rig, p peers) ([]entrant, error) {
	var all []entrant
	for _, tool := range []struct {
		name string
		peer bool
		make func() (driver, error)
	}{
		{"JEV MCP", false, func() (driver, error) { return overMCP(r, schemas.BrowserIsolated) }},
		{"JEV CLI", false, func() (driver, error) { return overCLI(r), nil }},
		{"JEV Go", false, func() (driver, error) { return overClient(r), nil }},
		{"JEV MCP, background tab", false, func() (driver, error) { return inBackgroundTab(ctx, r) }},
		{"agent-browser", true, func() (driver, error) { return agentBrowser{p}, nil }},
		{"Playwright MCP", true, func() (driver, error) { return p.playwright("--timeout-settle", "0") }},
		{"Playwright MCP, defaults", true, func() (driver, error) { return p.playwright() }},
	} {
		if wanted(tools, tool.name) {
			d, err := tool.make()
			if err != nil {
				return all, fmt.Errorf("%s: %w", tool.name, err)
			}
			all = append(all, entrant{tool.name, tool.peer, strings.HasSuffix(tool.name, "defaults"), d, newSite()})
		}
	}
	return all, nil
}

func measureFlows(ctx context.Context, r *rig.Rig, p peers) error {
	chosen := slices.DeleteFunc(slices.Clone(flows), func(f flow) bool { return !wanted(only, f.name) })
	if len(chosen) == 0 {
		return nil
	}
	entrants, err := enter(ctx, r, p)
	defer func() {
		for _, e := range entrants {
			e.close()
			e.site.close()
		}
	}()
	if err != nil {
		return err
	}
	heads := []string{"Flow (median ms)"}
	for _, e := range entrants {
		heads = append(heads, e.name)
	}
	printHead(append(heads, "Best peer ÷ JEV MCP")...)
	for _, f := range chosen {
		if err := race(ctx, f, entrants); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return nil
}

// awaitIdleMachine keeps what one turn leaves running, such as a browser's garbage collection, out of the next one's time.
func awaitIdleMachine() {
	const sample, samples, idleCores = 100 * time.Millisecond, 30, 0.5
	for range samples {
		if busy, err := cpu.Percent(sample, false); err != nil || busy[0]/100*float64(runtime.NumCPU()) < idleCores {
			return
		}
	}
}

// race prints a flow's row. A peer's wrong result is shown as such; JEV's ends the benchmark.
func race(ctx context.Context, f flow, entrants []entrant) error {
	count := *rounds
	if f.slowRounds > 0 {
		count = min(count, f.slowRounds)
	}
	times, failed := make([][]time.Duration, len(entrants)), make([]error, len(entrants))
	for round := -1; round < count; round++ { // The first round warms up.
		for i, e := range entrants {
			if failed[i] != nil || e.waits && (round > 0 || f.reads) {
				continue
			}
			var began time.Time
			err := f.run(ctx, e.driver, e.site, func() {
				awaitIdleMachine()
				began = time.Now()
			})
			took := time.Since(began)
			if failed[i] = cmp.Or(ctx.Err(), err, e.site.judge()); failed[i] != nil && (!e.peer || ctx.Err() != nil) {
				return fmt.Errorf("%s: %w", e.name, failed[i])
			}
			if round >= 0 {
				times[i] = append(times[i], took/time.Duration(max(1, f.per)))
			}
		}
	}
	cells, best := []string{f.name}, time.Duration(0)
	for i, e := range entrants {
		if failed[i] != nil {
			log.Printf("%s failed %s: %.300v", e.name, f.name, failed[i])
			cells = append(cells, "failed")
			continue
		}
		if len(times[i]) == 0 {
			cells = append(cells, "")
			continue
		}
		cells = append(cells, ms(median(times[i])))
		if e.peer && (best == 0 || median(times[i]) < best) {
			best = median(times[i])
		}
	}
	printRow(append(cells, ratio(best, median(times[0])))...)
	return nil
}
