// Package devtools shows a task's console, requests and pixels, with credentials masked and output paged.
package devtools

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"jevbrowser/host/bridge"
	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxViewport    = 8000
	maxScriptBytes = 100_000
)

// Validate refuses arguments that name no job.
func Validate(a schemas.DevtoolsArguments) error {
	switch {
	case !slices.Contains([]string{schemas.ShowConsole, schemas.ShowNetwork, schemas.ShowRequest, schemas.ShowScreenshot, schemas.DoEvaluate}, a.Action):
		return fmt.Errorf("there is no action %q: use console, network, request, screenshot or evaluate", page.Clip(a.Action, 40))
	case a.Action == schemas.ShowRequest && a.Request < 1:
		return errors.New("give request, an id that network lists")
	case a.Action == schemas.DoEvaluate && len(a.Script) > maxScriptBytes:
		return fmt.Errorf("give a script of at most %d bytes", maxScriptBytes)
	case (a.Width != 0 || a.Height != 0) && (min(a.Width, a.Height) < 1 || max(a.Width, a.Height) > maxViewport):
		return fmt.Errorf("give both width and height, each from 1 to %d", maxViewport)
	case !slices.Contains([]string{"", "light", "dark"}, a.ColorScheme):
		return errors.New("the colour scheme is light or dark")
	}
	return nil
}

// IsLocal says whether an address is a development page on this machine.
func IsLocal(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := parsed.Hostname()
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func probe(ctx context.Context, tab *bridge.Tab, command schemas.Probe) (*schemas.DevtoolsResult, *masker, error) {
	probed, err := tab.Probe(ctx, command)
	if err != nil {
		return nil, nil, err
	}
	masker := newMasker(tab.Redactor, probed.Cookies)
	if probed.Failure != nil {
		masker.mask(&probed.Failure.Message)
		return nil, nil, probed.Failure
	}
	probed.Result.Untrusted = schemas.UntrustedNote
	return &probed.Result, masker, nil
}

// Show answers every action but evaluate.
func Show(ctx context.Context, tab *bridge.Tab, request schemas.DevtoolsRequest) (*schemas.DevtoolsResult, error) {
	switch request.Action {
	case schemas.ShowScreenshot:
		return screenshot(ctx, tab, request.DevtoolsArguments)
	case schemas.ShowRequest:
		result, masker, err := probe(ctx, tab, schemas.Probe{Request: request.Request})
		if err != nil {
			return nil, err
		}
		masker.maskDetail(result.Request)
		return result, pageRequest(result, request.TaskRequest)
	}
	result, masker, err := probe(ctx, tab, schemas.Probe{List: request.Action})
	if err != nil {
		return nil, err
	}
	// Masking comes before filtering, or a filter could guess at what is masked.
	drops := func(step int, failed bool, text string) bool {
		return request.Step != nil && step != *request.Step || request.ErrorsOnly && !failed || !strings.Contains(page.Fold(text), page.Fold(request.Filter))
	}
	console, requests := result.Console, result.Requests
	result.Console, result.Requests = nil, nil
	if request.Action == schemas.ShowConsole {
		for i := range console {
			masker.mask(&console[i].Text, &console[i].Source)
		}
		console = slices.DeleteFunc(console, func(e schemas.ConsoleEntry) bool {
			return drops(e.Step, e.Level == "error" || e.Level == "uncaught", e.Text)
		})
		result.Console, err = pageList(result, console, request.TaskRequest, func(e *schemas.ConsoleEntry) { fit(entryCost, &e.Text, &e.Source) })
		return result, err
	}
	for i := range requests {
		masker.mask(&requests[i].URL)
	}
	requests = slices.DeleteFunc(requests, func(e schemas.RequestEntry) bool { return drops(e.Step, e.Failed, e.Method+" "+e.URL) })
	result.Requests, err = pageList(result, requests, request.TaskRequest, func(e *schemas.RequestEntry) { fit(addressCost, &e.URL) })
	return result, err
}

// Evaluate runs a script, if the tab is still at that origin, and gives its masked value as JSON.
func Evaluate(ctx context.Context, tab *bridge.Tab, script schemas.Script) (string, error) {
	result, masker, err := probe(ctx, tab, schemas.Probe{Script: &script})
	if err != nil {
		return "", err
	}
	masker.mask(&result.Value)
	return result.Value, nil
}

func screenshot(ctx context.Context, tab *bridge.Tab, a schemas.DevtoolsArguments) (*schemas.DevtoolsResult, error) {
	shot := schemas.Screenshot{Width: a.Width, Height: a.Height, FullPage: a.FullPage, ColorScheme: a.ColorScheme}
	if a.Target != "" {
		seen, err := tab.Observe(ctx, schemas.Observe{})
		if err != nil {
			return nil, err
		}
		found := []*schemas.Node{seen.Node(a.Target)}
		if found[0] == nil {
			found = locate.Find(seen, schemas.Target{Name: a.Target}, schemas.OpCollect)
		}
		if len(found) != 1 {
			return nil, fmt.Errorf("%d elements match %q: inspect the page, and give a ref", len(found), page.Clip(a.Target, 80))
		}
		shot.Ref = found[0].Ref
	}
	result, _, err := probe(ctx, tab, schemas.Probe{Screenshot: &shot})
	return result, err
}
