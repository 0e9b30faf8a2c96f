package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"jevbrowser/demo/shop"
	"jevbrowser/e2e/rig"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

// measureStart begins with no process at all, and ends at the first observation.
func measureStart(ctx context.Context, r *rig.Rig, p peers) error {
	s := newSite()
	defer s.close()
	starts := []func() (driver, error){
		func() (driver, error) { return overMCP(r, schemas.BrowserIsolated) },
		func() (driver, error) {
			// Started straight on a web page, it can stall for three seconds.
			_, err := agentBrowser{p}.batch([]string{"open", "about:blank"})
			return agentBrowser{p}, err
		},
		func() (driver, error) { return p.playwright("--timeout-settle", "0") },
	}
	times := make([][]time.Duration, len(starts)+1)
	for range *rounds {
		for i, start := range starts {
			awaitIdleMachine()
			began := time.Now()
			d, err := start()
			if err != nil {
				return err
			}
			err = d.open(ctx, s.fresh("/shop"))
			times[i] = append(times[i], time.Since(began))
			d.close()
			if err := errors.Join(err, r.Stop(ctx)); err != nil {
				return err
			}
		}
		began := time.Now()
		connection, err := rig.Connect(r.Command("mcp"))
		if err != nil {
			return err
		}
		_, err = connection.Request("tools/list", struct{}{})
		times[len(starts)] = append(times[len(starts)], time.Since(began))
		if err := errors.Join(err, connection.Close()); err != nil {
			return err
		}
	}
	printHead("From no process (median ms)", "JEV MCP", "agent-browser", "Playwright MCP")
	printRow("To the first observation", ms(median(times[0])), ms(median(times[1])), ms(median(times[2])))
	printRow("To the answer to tools/list", ms(median(times[3])), "", "")
	return nil
}

// measureRequests counts model requests. Their time is simulated.
func measureRequests(ctx context.Context, r *rig.Rig, _ peers) error {
	store, s := httptest.NewServer(shop.Handler()), newSite()
	defer store.Close()
	defer s.close()
	form := schemas.Spec{URL: s.fresh("/form"), Goal: "Fill in the form and continue.", Checks: rig.Shows("Thank you")}
	for _, field := range formSteps()[:fieldCount] {
		form.Values = append(form.Values, schemas.Value{Label: field.name, Text: field.text})
	}
	// The benchmark's flow is the demo's without its collecting.
	search := shop.Task(store.URL)
	search.Goal, search.Checks = strings.Replace(search.Goal, " and collect its details", "", 1), search.Checks[:2]
	printHead("Goal, with the provider double at 200 ms", "Actions", "Requests", "Median ms")
	for _, goal := range []struct {
		name, report string
		spec         schemas.Spec
		rules        []string
	}{{"Five-step shop flow", "", search, jevtest.Shop}, {"25-field form", formReport(), form, []string{"Continue"}}} {
		provider := double.New(double.Config{Answer: jevtest.Script(goal.rules...), Latency: double.Latency{Call: 200 * time.Millisecond}})
		defer provider.Close()
		var times []time.Duration
		var summary *schemas.Summary
		for range *rounds + 1 {
			began := time.Now()
			var err error
			if summary, err = r.With(provider.Env()...).Do(ctx, rig.Isolated(goal.spec)); err == nil && summary.Status != schemas.Completed {
				err = errors.New(summary.Message)
			}
			times, s.want = append(times, time.Since(began)), goal.report
			if err != nil {
				return err
			}
			if err := s.judge(); err != nil {
				return err
			}
		}
		printRow(goal.name, fmt.Sprint(summary.Steps), fmt.Sprint(summary.Requests), ms(median(times[1:])))
	}
	return nil
}

// measureContext gives the size of whole JSON-RPC replies, which hold each result twice.
func measureContext(_ context.Context, r *rig.Rig, _ peers) error {
	s := newSite()
	defer s.close()
	connection, err := rig.Connect(r.Command("mcp"))
	if err != nil {
		return err
	}
	defer connection.Close()
	printHead("Reply over MCP", "Bytes")
	var id string
	show := func(name, tool string, arguments any) {
		if err != nil {
			return
		}
		if tool == "" {
			_, err = connection.Request(name, struct{}{})
		} else {
			result, failed := connection.Call(tool, arguments)
			id, err = result.Get("structuredContent.id").String(), failed
		}
		printRow(name, fmt.Sprint(len(connection.Transcript[len(connection.Transcript)-1])))
	}
	show("tools/list", "", nil)
	show("A completed five-step task", "jev_run", rig.Isolated(schemas.Spec{URL: s.fresh("/shop"), Checks: rig.Shows("Ships tomorrow"), Steps: []schemas.Step{
		rig.Fill("Query", "red shoes"), rig.Select("Category", "Shoes"), rig.Tick("In stock"), rig.Click("Search"), rig.Click("Red runner"),
	}}))
	show("A task that collects a 1,000-row table", "jev_run", rig.Isolated(schemas.Spec{URL: s.fresh("/table/1000"), Steps: []schemas.Step{{Op: schemas.OpCollect}}}))
	show("A slice of that page", "jev_inspect", map[string]string{"id": id})
	return err
}

func measureMemory(ctx context.Context, r *rig.Rig, _ peers) error {
	s, j := newSite(), overClient(r)
	defer s.close()
	if err := r.Stop(ctx); err != nil {
		return err
	}
	printHead("The service's resident memory", "MB")
	for _, state := range []struct {
		name string
		run  flowRun
	}{{"Idle, after a search flow", searching}, {"Right after the page of 50,000 elements", observing(50000, "all")}} {
		if err := errors.Join(state.run(ctx, j, s, func() {}), s.judge()); err != nil {
			return err
		}
		service, err := r.Start(ctx)
		if err != nil {
			return err
		}
		resident, err := output(exec.Command("ps", "-o", "rss=", "-p", fmt.Sprint(service.PID)))
		if err != nil {
			return err
		}
		kilobytes, _ := strconv.Atoi(strings.TrimSpace(resident))
		printRow(state.name, fmt.Sprint(kilobytes/1024))
	}
	return nil
}
