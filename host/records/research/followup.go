package research

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"jevbrowser/host/policy"
	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

func (f FollowUp) appliesTo(item Item) bool {
	when := f.When
	return when.Always || len(when.MissingAny)+len(when.PresentAny) == 0 ||
		slices.ContainsFunc(when.MissingAny, func(path string) bool { return !item.has(path) }) || slices.ContainsFunc(when.PresentAny, item.has)
}

// followUp visits each allowed address once, and gives its tools' results to every item that links to it.
func (r *run) followUp(ctx context.Context, f FollowUp) error {
	items, allowed, most := r.result.Collected, regexp.MustCompile(f.pattern()), *cmp.Or(f.MaxTargets, new(1))
	targets, results := make([][]string, len(items)), map[string]any{}
	for i, item := range items {
		if !f.appliesTo(item) {
			continue
		}
		for _, value := range item.get(f.TargetField).Array() {
			switch target := cmp.Or(value.Str, value.Get("href").Str); {
			case target == "" || len(targets[i]) == most:
			case policy.CheckURL(target) != nil || len(f.AllowedHosts) == 0 || !allowed.MatchString(target):
				r.result.Metrics.FollowUpsRefused++
			default:
				targets[i], results[target] = append(targets[i], target), nil
			}
		}
	}
	addresses := slices.Sorted(maps.Keys(results))
	err := r.inTabs(ctx, len(addresses), func(ctx context.Context, i int) error {
		result, err := r.visit(ctx, f, addresses[i])
		r.locked(func() { results[addresses[i]] = result })
		return err
	})
	for i := range items {
		var found []any
		for _, target := range targets[i] {
			if results[target] != nil {
				found = append(found, results[target])
			}
		}
		if name := cmp.Or(f.OutputField, f.Name, "followUp"); len(found) > 0 && most == 1 {
			items[i] = items[i].with(name, found[0])
		} else if len(found) > 0 {
			items[i] = items[i].with(name, found)
		}
	}
	return err
}

// visit gives the one tool's result, or a list with each tool's. It gives nil for a page that failed.
func (r *run) visit(ctx context.Context, f FollowUp, address string) (any, error) {
	spec := r.Browser
	spec.URL, spec.AllowOrigins, spec.Tools = address, f.sites(), r.Config.pageTools(&f, r.isolated())
	// A task's scope can be wider than the allowed hosts, by a redirect within the site or a grant.
	spec.Steps = []schemas.Step{{Op: schemas.OpWaitFor, Check: &schemas.Check{Kind: schemas.CheckURLMatches, Value: f.pattern()}}}
	for _, id := range f.Tools {
		spec.Steps = append(spec.Steps, schemas.Step{Op: schemas.OpRunTool, Tool: id})
	}
	task, err := r.Service.Do(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("the follow-up at %s: %w", address, err)
	}
	r.locked(func() {
		r.result.Metrics.FollowUpVisits++
		r.result.Metrics.FollowUpToolCalls += len(task.Evidence)
	})
	if task.Status != schemas.Completed {
		r.problem(fmt.Sprintf("the follow-up at %s stopped: %s", address, explain(task)))
		_, err := r.Service.Cancel(ctx, schemas.TaskRequest{ID: task.ID})
		return nil, err
	}
	if refusal := r.refusal(ctx, task); refusal != "" {
		r.problem(fmt.Sprintf("the follow-up at %s %s", address, refusal))
		return nil, nil
	}
	values := make([]json.RawMessage, len(task.Evidence))
	for i, evidence := range task.Evidence {
		// Masking a secret can leave text that is no longer JSON.
		if values[i] = json.RawMessage(evidence.Snapshot); !json.Valid(values[i]) {
			values[i] = rows.Encode(evidence.Snapshot)
		}
	}
	if len(values) == 1 {
		return values[0], nil
	}
	return values, nil
}
