package records_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
	"jevbrowser/host/records"
	"jevbrowser/host/records/rows"
)

var job = records.Job{Task: "Sort numbers", Questions: records.Questions{
	{ID: "even", Type: provider.Noul, Instructions: "Is it even?"},
	{ID: "digit", Type: provider.Choice, Instructions: "Its remainder by 3?", Options: []provider.Option{{Key: "0"}, {Key: "1"}, {Key: "2"}}},
}}

func arithmetic(q double.Question) double.Belief {
	n := q.Instructions.Get("record.n").Int()
	if q.Type == provider.Noul {
		return double.Yes(float64(1 - n%2))
	}
	return double.Pick(fmt.Sprint(n%3), 1)
}

func numbers(count int) (contents [][]byte) {
	for n := range count {
		contents = append(contents, fmt.Appendf(nil, `{"n":%d}`, n))
	}
	return contents
}

func keyed(contents [][]byte) (list []records.Record) {
	for _, content := range contents {
		list = append(list, records.Record{Content: content})
	}
	return list
}

func start(t *testing.T, config double.Config) (*double.Server, *records.Engine) {
	if config.Answer == nil {
		config.Answer = arithmetic
	}
	server := double.New(config)
	t.Cleanup(server.Close)
	return server, records.New(server.Settings(), 0)
}

func requireRight(t require.TestingT, results []records.Result, except ...int) {
	for n, result := range results {
		if slices.Contains(except, n) {
			require.Error(t, result.Err)
			continue
		}
		require.NoError(t, result.Err)
		require.Equal(t, []any{float64(1 - n%2), fmt.Sprint(n % 3)}, []any{result.Answers[0].Noul, result.Answers[1].Choice})
	}
}

func TestEveryRecordGetsItsOwnAnswersWithinThePlan(t *testing.T) {
	server, engine := start(t, double.Config{Forget: true})
	rapid.Check(t, func(t *rapid.T) {
		var contents [][]byte
		for n, size := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 0, 0, 10, 300, 5000}), 0, 70).Draw(t, "sizes") {
			contents = append(contents, rows.Encode(map[string]any{"n": n, "text": strings.Repeat("<", size)}))
		}
		job := job
		job.BatchSize = records.BatchSize(rapid.SampledFrom([]int{0, 0, 5, 200}).Draw(t, "batch"))
		before := server.Counts()
		results, err := engine.AskAll(context.Background(), job, contents)
		require.NoError(t, err)
		requireRight(t, results)
		plan, tokens := job.Plan(slices.Values(keyed(contents))), server.Counts().Tokens-before.Tokens
		require.Equal(t, plan.Requests, server.Counts().Calls-before.Calls)
		require.GreaterOrEqual(t, plan.Tokens, tokens)
		require.LessOrEqual(t, plan.Tokens, tokens*11/10)
	})
	require.Equal(t, server.Counts().Tokens, engine.Usage().InputTokens)
}

func TestThirtyRequestsAreInFlightAndNoMore(t *testing.T) {
	var arrived atomic.Int32
	full := make(chan struct{})
	server, engine := start(t, double.Config{Answer: func(q double.Question) double.Belief {
		if q.ID == "r0q0" && arrived.Add(1) == records.MaxInFlight {
			close(full)
		}
		<-full
		return arithmetic(q)
	}})
	job := job
	job.BatchSize = 1
	_, err := engine.AskAll(t.Context(), job, numbers(100))
	require.NoError(t, err)
	require.Equal(t, records.MaxInFlight, server.Counts().PeakInFlight)
}

func TestARateLimitSlowsTheRunAndLosesNothing(t *testing.T) {
	server, engine := start(t, double.Config{MaxInFlight: 6, Latency: double.Latency{Call: 5 * time.Millisecond}})
	job := job
	job.BatchSize = 1
	results, err := engine.AskAll(t.Context(), job, numbers(400))
	require.NoError(t, err)
	requireRight(t, results)
	require.Equal(t, 400, server.Counts().Answered)
	require.Less(t, server.Counts().Calls, 400+150, "refusals")
}

func TestOnlyTheRecordAtFaultFails(t *testing.T) {
	server, _ := start(t, double.Config{})
	contents := numbers(20)
	contents[7] = rows.Encode(strings.Repeat("long ", 30000))
	contents[12] = rows.Encode(map[string]any{"n": 12, "text": strings.Repeat("fits one question ", 4000)})
	server.Inject(double.Overloaded, double.Firewall, double.None, double.TooManyTokens)
	results, err := records.New(server.Settings(), 1).AskAll(t.Context(), job, contents)
	require.NoError(t, err)
	requireRight(t, results, 7)
}

func TestFailuresThatMeetEveryRecordEndTheRun(t *testing.T) {
	for fault, kind := range map[double.Fault]provider.Kind{
		double.BadKey: provider.BadKey, double.NoCredit: provider.NoCredit, double.RateLimit: provider.RateLimit,
		double.Overloaded: provider.Unavailable, double.Redirect: provider.BadRequest,
	} {
		server, engine := start(t, double.Config{})
		server.Always(fault)
		job := job
		job.BatchSize = 1
		_, err := engine.AskAll(t.Context(), job, numbers(2000))
		require.Equal(t, kind, provider.KindOf(err), fault)
		require.Less(t, server.Counts().Calls, 200, fault)
	}
}

func TestAnInterruptionKeepsWhatWasPaidFor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var once sync.Once
	server, engine := start(t, double.Config{Answer: func(q double.Question) double.Belief {
		once.Do(cancel)
		return arithmetic(q)
	}})
	delivered := 0
	err := engine.Ask(ctx, job, slices.Values(keyed(numbers(10000))), func(results []records.Result) error {
		delivered += len(results)
		return nil
	})
	require.ErrorIs(t, err, context.Canceled)
	require.Less(t, delivered, 10000)
	require.Equal(t, server.Counts().Questions, delivered*len(job.Questions))
}

func TestQuestionsAreReadInOrder(t *testing.T) {
	var questions records.Questions
	require.NoError(t, json.Unmarshal([]byte(`{
		"z": {"type": "choice", "instructions": {"ask": "Which?"}, "criteria": {"b": "B", "a": null}},
		"y": {"type": "score", "instructions": "How?", "criteria": [1, "high"]},
		"x": {"type": "noul", "instructions": "Is it?", "criteria": {"false": "No"}}}`), &questions))
	require.NoError(t, questions.Check())
	require.Equal(t, records.Questions{
		{ID: "z", Type: "choice", Instructions: json.RawMessage(`{"ask":"Which?"}`), Options: []provider.Option{{Key: "b", Description: "B"}, {Key: "a"}}},
		{ID: "y", Type: "score", Instructions: "How?", Options: []provider.Option{{Key: "1", Description: "1"}, {Key: "high", Description: "high"}}},
		{ID: "x", Type: "noul", Instructions: "Is it?", Options: []provider.Option{{Key: "true", Description: "Otherwise"}, {Key: "false", Description: "No"}}},
	}, questions)
}
