// Package research collects items from several pages at once, follows their links, and has Jev classify them.
// Every page is visited by an ordinary task, with its scope and its gates.
package research

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"jevbrowser/host/client"
	"jevbrowser/host/provider"
	"jevbrowser/host/records"
	"jevbrowser/host/records/rows"
	"jevbrowser/schemas"
)

const (
	// pageItems is the most items that a query without a collecting tool takes from its page.
	pageItems   = 1000
	maxProblems = 20
)

// Options say what to research, and where.
type Options struct {
	Config  *Config
	Service *client.Client
	// Browser holds the fields of a task that choose its browser.
	Browser schemas.Spec
	// Tabs is how many pages are open at once, and Workers how many requests to classify are in flight.
	Tabs, Workers int
	// OnEvent, if set, is told of each query's start, steps and hand-back, one event at a time.
	OnEvent func(event map[string]any)
}

// Summary is a result without its items.
type Summary struct {
	// Complete says that Problems is empty.
	Complete     bool          `json:"complete"`
	Problems     []string      `json:"problems,omitempty"`
	QueryResults []QueryResult `json:"queryResults"`
	Metrics      Metrics       `json:"metrics"`
}

// Result is what a research found.
type Result struct {
	Summary
	Collected  []Item `json:"collected"`
	Classified []Item `json:"classified"`
	Enriched   []Item `json:"enriched,omitzero"`
}

// QueryResult is how a query's task ended.
type QueryResult struct {
	Index     int            `json:"index"`
	URL       string         `json:"url"`
	Status    schemas.Status `json:"status"`
	Reason    schemas.Reason `json:"reason,omitempty"`
	Message   string         `json:"message"`
	Collected int            `json:"collected"`
	TaskID    string         `json:"taskId"`
}

// Metrics count the work of a research.
type Metrics struct {
	Queries               int            `json:"queries"`
	DecisionSteps         int            `json:"decisionSteps"`
	BrowserActions        int            `json:"browserActions"`
	ToolCalls             int            `json:"toolCalls"`
	ToolCallsByName       map[string]int `json:"toolCallsByName"`
	FollowUpVisits        int            `json:"followUpVisits"`
	FollowUpToolCalls     int            `json:"followUpToolCalls"`
	FollowUpsRefused      int            `json:"followUpsRefused"`
	RawItems              int            `json:"rawItems"`
	UniqueItems           int            `json:"uniqueItems"`
	ClassificationBatches int            `json:"classificationBatches"`
	JevRequests           int            `json:"jevRequests"`
	Cost                  float64        `json:"reportedCost"`
	DurationMs            int64          `json:"durationMs"`
}

type run struct {
	Options
	mu     sync.Mutex
	result Result
	usage  schemas.Usage
}

// Run carries a research out. A query or an item that fails is named among the result's problems.
func Run(ctx context.Context, options Options) (*Result, error) {
	started := time.Now()
	caller, err := options.Service.Caller()
	if err != nil || !caller.Provider.Configured() {
		return nil, cmp.Or(err, provider.ErrNotConfigured)
	}
	r := &run{Options: options}
	if err := r.Config.checkConfirmed(r.isolated()); err != nil && !r.Service.Gates.AllowIrreversible {
		return nil, err
	}
	queries, result, metrics := r.Config.Queries, &r.result, &r.result.Metrics
	result.QueryResults, metrics.ToolCallsByName = make([]QueryResult, len(queries)), map[string]int{}
	found := make([][]Item, len(queries))
	err = r.inTabs(ctx, len(queries), func(ctx context.Context, i int) (err error) {
		found[i], err = r.query(ctx, i)
		return err
	})
	all := slices.Concat(found...)
	result.Collected = distinct(all)
	for _, followUp := range r.Config.FollowUps {
		if err == nil {
			err = r.followUp(ctx, followUp)
		}
	}
	if err != nil {
		return nil, err
	}
	engine := records.New(caller.Provider, options.Workers)
	if kept := r.classify(ctx, engine); r.Config.EnrichKept {
		result.Enriched = make([]Item, len(kept))
		for i, item := range kept {
			result.Enriched[i] = item.with("contactEvidence", contactsOf(item))
		}
	}
	if more := len(result.Problems) - maxProblems; more > 0 {
		result.Problems = append(result.Problems[:maxProblems], fmt.Sprintf("and %d more problems", more))
	}
	r.usage.Add(engine.Usage())
	metrics.Queries, metrics.RawItems, metrics.UniqueItems = len(queries), len(all), len(result.Collected)
	metrics.ClassificationBatches, metrics.JevRequests, metrics.Cost = engine.Usage().Requests, r.usage.Requests, r.usage.Cost
	metrics.DurationMs, result.Complete = time.Since(started).Milliseconds(), len(result.Problems) == 0
	return result, ctx.Err()
}

func (r *run) isolated() bool { return r.Browser.Browser == schemas.BrowserIsolated }

func (r *run) inTabs(ctx context.Context, count int, visit func(context.Context, int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(1, r.Tabs))
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() error { return visit(running, i) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (r *run) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *run) problem(text string) {
	r.locked(func() {
		if !slices.Contains(r.result.Problems, text) {
			r.result.Problems = append(r.result.Problems, text)
		}
	})
}

func (r *run) emit(query int, kind string, event map[string]any) {
	if event["type"], event["query"] = kind, query; r.OnEvent != nil {
		r.locked(func() { r.OnEvent(event) })
	}
}

// specFor lets Jev work on a query that has a goal of its own or tools to pick. Any other is only read.
func (r *run) specFor(query Query) schemas.Spec {
	c, spec := r.Config, r.Browser
	spec.URL, spec.MaxSteps, spec.Tools = query.URL, cmp.Or(query.MaxSteps, c.MaxSteps), c.pageTools(nil, r.isolated())
	if query.Goal+query.Subtask+c.Subtask+c.Plan == "" && !r.hasCollector() {
		spec.Steps = r.lastSteps()
		return spec
	}
	goal := cmp.Or(query.Goal, c.Goal, "Run the page tools that gather what this page lists.")
	spec.Goal = strings.TrimSpace(strings.Join([]string{goal, cmp.Or(query.Subtask, c.Subtask), c.Plan}, "\n"))
	return spec
}

func (r *run) hasCollector() bool {
	for _, tool := range r.Config.Tools {
		if tool.Collect {
			return true
		}
	}
	return false
}

// lastSteps end a query: they gather the page's own records where no tool collects.
func (r *run) lastSteps() []schemas.Step {
	if r.hasCollector() {
		return []schemas.Step{{Op: schemas.OpWaitFor, Check: &schemas.Check{Kind: schemas.CheckCollectedCount, Value: "1"}}}
	}
	return []schemas.Step{{Op: schemas.OpCollect, Limit: pageItems}}
}

func (r *run) query(ctx context.Context, index int) ([]Item, error) {
	query := r.Config.Queries[index]
	spec := r.specFor(query)
	task, err := r.Service.Run(ctx, schemas.RunRequest{Spec: spec, NewTask: true})
	if err != nil {
		return nil, fmt.Errorf("queries[%d]: %w", index, err)
	}
	r.emit(index, "start", map[string]any{"id": task.ID, "goal": spec.Goal, "url": spec.URL})
	shown := 0
	onStep := func(entry schemas.HistoryEntry) {
		if entry.Step > shown {
			shown = entry.Step
			r.emit(index, "step", map[string]any{"step": entry.Step, "entry": entry})
		}
	}
	if task, err = r.Service.Follow(ctx, task, onStep); err == nil && task.Reason == schemas.Unverified {
		patch := rows.Encode(schemas.Spec{Steps: r.lastSteps(), MaxSteps: min(task.Steps+1, maxTaskSteps)})
		if task, err = r.Service.Resume(ctx, schemas.ResumeRequest{TaskRequest: schemas.TaskRequest{ID: task.ID}, Patch: patch}); err == nil {
			task, err = r.Service.Follow(ctx, task, onStep)
		}
	}
	if err != nil {
		return nil, err
	}
	items := r.itemsOf(task)
	if refusal := r.refusal(ctx, task); refusal != "" {
		r.problem(fmt.Sprintf("queries[%d] %s", index, refusal))
	} else if len(items) == pageItems && !r.hasCollector() {
		r.problem(fmt.Sprintf("queries[%d] reached the limit of %d records: narrow it, or use a tool with collect", index, pageItems))
	}
	r.result.QueryResults[index] = QueryResult{index, query.URL, task.Status, task.Reason, task.Message, len(items), task.ID}
	if task.Status != schemas.Completed {
		r.problem(fmt.Sprintf("queries[%d] stopped: %s", index, explain(task)))
		r.emit(index, "handoff", map[string]any{"handoff": map[string]any{"status": task.Status, "reason": task.Reason, "message": task.Message, "pending": task.Pending}})
	}
	r.locked(func() { r.count(task) })
	return items, nil
}

const maxTaskSteps = 300

// refusal says that a task ended on an error page, where finding nothing is no finding. It is "" for any other page.
func (r *run) refusal(ctx context.Context, task *schemas.Summary) string {
	if task.FailedRequests == 0 || task.Page == nil {
		return ""
	}
	listed, err := r.Service.Devtools(ctx, schemas.DevtoolsRequest{
		TaskRequest: schemas.TaskRequest{ID: task.ID}, DevtoolsArguments: schemas.DevtoolsArguments{Action: schemas.ShowNetwork, ErrorsOnly: true},
	})
	if err != nil {
		return "" // Another task has taken the tab since.
	}
	address, _, _ := strings.Cut(task.Page.URL, "#")
	for _, request := range listed.Requests {
		if strings.EqualFold(request.Type, "document") && request.URL == address && request.Status > 0 {
			return fmt.Sprintf("got HTTP %d", request.Status)
		}
	}
	return ""
}

// explain words a stopped task's way on for someone at the command line.
func explain(task *schemas.Summary) string {
	switch {
	case task.Reason == schemas.NeedsConfirmation:
		return task.Pending.Action + " To confirm that, run again with --allow-tool ID for a tool, or --allow-risky for any action."
	case task.Reason == schemas.ChecksFailed && len(task.Evidence) == 0:
		return "no tool was run at " + task.Page.URL
	}
	return task.Message
}

func (r *run) itemsOf(task *schemas.Summary) (items []Item) {
	for _, evidence := range task.Evidence {
		for _, found := range evidence.Records {
			items = append(items, itemOf(found))
		}
		if r.Config.Tools[evidence.Tool].Collect {
			listed, ok := itemsIn(gjson.Parse(evidence.Snapshot))
			if items = append(items, listed...); !ok {
				r.problem(fmt.Sprintf("the tool %q gave neither a list nor an object with items", evidence.Tool))
			}
		}
	}
	return items
}

func (r *run) count(task *schemas.Summary) {
	metrics := &r.result.Metrics
	r.usage.Add(task.Usage)
	metrics.DecisionSteps += task.Steps
	for _, entry := range task.History {
		if entry.Outcome == schemas.Executed && entry.Op != schemas.OpWaitFor && entry.Op != schemas.OpCollect {
			metrics.BrowserActions++
		}
		if entry.Tool != "" {
			metrics.ToolCalls++
			metrics.ToolCallsByName[entry.Tool]++
		}
	}
}
