package provider_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

var names = []string{provider.TypeSafe, provider.OpenRouter, provider.Vercel, provider.Cloudflare, provider.Custom}

var request = provider.Request{
	State: map[string]string{"goal": "Log in <now>"},
	Questions: []provider.Question{
		{ID: "pick", Type: provider.Choice, Instructions: "Which link?", Options: []provider.Option{{Key: "z", Description: "Help"}, {Key: "a", Description: "Log in"}, {Key: "m"}}},
		{ID: "done", Type: provider.Noul, Instructions: "Is it done?"},
		{ID: "risk", Type: provider.Score, Instructions: "How risky?", Options: []provider.Option{{Key: "Safe"}, {Key: "Harmful"}}},
	},
}

func start(t *testing.T, name string) *double.Server {
	server := double.New(double.Config{Provider: name, Answer: func(q double.Question) double.Belief {
		return map[string]double.Belief{"pick": double.Pick("a", 0.9), "done": double.Yes(0.2), "risk": double.Level(1, 0.75)}[q.ID]
	}})
	t.Cleanup(server.Close)
	return server
}

func TestEveryProviderGivesTheSameAnswers(t *testing.T) {
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			server := start(t, name)
			settings, err := provider.Resolve(environment(server.Env()...))
			require.NoError(t, err)
			response, err := provider.New(settings).Ask(t.Context(), request)
			require.NoError(t, err)

			pick := response.Answers["pick"]
			require.Equal(t, "a", pick.Choice)
			require.Equal(t, map[string]float64{"a": 0.9, "m": 0.05, "z": 0.05}, pick.Probabilities)
			require.InDelta(t, 0.85, pick.Lead(), 1e-9)
			require.Equal(t, 0.2, response.Answers["done"].Noul)
			require.Equal(t, 0.75, response.Answers["risk"].Score)
			require.NotEmpty(t, response.Model)
			require.Equal(t, server.Counts().Tokens, response.Usage.InputTokens)
			require.InDelta(t, provider.Cost(response.Usage.InputTokens), response.Usage.Cost, 1e-11)
			require.GreaterOrEqual(t, request.Tokens(), response.Usage.InputTokens, "the estimate must not be too low")
			require.Contains(t, server.Bodies()[0], `{"z":"Help","a":"Log in","m":null}`, "options keep their order")
		})
	}
}

func TestEachRefusalSaysWhatItIs(t *testing.T) {
	for _, name := range names {
		for fault, want := range map[double.Fault]struct {
			kind  provider.Kind
			words string
			calls int
		}{
			double.BadKey:        {provider.BadKey, "check " + provider.KeyVariable(name), 1},
			double.NoCredit:      {provider.NoCredit, "add credit", 1},
			double.RateLimit:     {provider.RateLimit, "rate limit", 3},
			double.LongRateLimit: {provider.RateLimit, "rate limit", 1},
			double.Overloaded:    {provider.Unavailable, "HTTP 529", 3},
			double.TooManyTokens: {provider.TooLarge, "less text", 1},
			double.BodyTooLarge:  {provider.TooLarge, "less text", 1},
			double.Firewall:      {provider.Blocked, "firewall", 1},
			double.Redirect:      {provider.BadRequest, "not followed", 1},
		} {
			t.Run(name+"/"+string(fault), func(t *testing.T) {
				server := start(t, name)
				server.Always(fault)
				_, err := server.Client().Ask(t.Context(), request)
				require.Equal(t, want.kind, provider.KindOf(err))
				require.ErrorContains(t, err, want.words)
				require.NotContains(t, err.Error(), double.Key)
				require.Equal(t, want.calls, server.Counts().Calls)
			})
		}
	}
}

func TestAnUnknownModelNamesItsVariable(t *testing.T) {
	settings := start(t, provider.Vercel).Settings()
	settings.Model = "jev-0"
	_, err := provider.New(settings).Ask(t.Context(), request)
	require.ErrorContains(t, err, "Unknown model: jev-0")
	require.ErrorContains(t, err, "JEV_MODEL")
}

func TestPassingFaultsAreTriedAgain(t *testing.T) {
	for fault, paid := range map[double.Fault]int{
		double.RateLimit: 1, double.Overloaded: 1, double.CutBody: 1, double.NotJSON: 1, double.Unfinished: 1,
		double.MissingAnswer: 2, double.UnofferedChoice: 2,
	} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			server := start(t, provider.Cloudflare)
			server.Inject(fault, fault)
			_, err := server.Client().Once().Ask(t.Context(), request)
			require.True(t, provider.KindOf(err).Passing(), err)
			require.Equal(t, 1, server.Counts().Calls)

			response, err := server.Client().Ask(t.Context(), request)
			require.NoError(t, err)
			require.Equal(t, "a", response.Answers["pick"].Choice)
			require.Equal(t, paid, response.Usage.Requests)
		})
	}
}

func TestAHangEndsAtTheDeadlineOrWithTheCaller(t *testing.T) {
	server := start(t, provider.TypeSafe)
	server.Always(double.Hang)
	settings := server.Settings()
	settings.TimeoutMs = 60
	_, err := provider.New(settings).Ask(t.Context(), request)
	require.Equal(t, provider.Timeout, provider.KindOf(err))
	require.ErrorContains(t, err, "JEV_TIMEOUT_MS")

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = server.Client().Ask(ctx, request)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestOneConnectionServesEveryClient(t *testing.T) {
	server := start(t, provider.TypeSafe)
	server.Client().Warm(t.Context())
	require.Equal(t, double.Counts{Connections: 1}, server.Counts())
	server.Inject(double.None, double.RateLimit)
	for range 5 {
		_, err := server.Client().Ask(t.Context(), request)
		require.NoError(t, err)
	}
	require.Equal(t, 1, server.Counts().Connections)
}

func TestMissingProbabilitiesAreNotInvented(t *testing.T) {
	server := start(t, provider.OpenRouter)
	server.Inject(double.NoProbabilities)
	response, err := server.Client().Ask(t.Context(), request)
	require.NoError(t, err)
	require.Equal(t, provider.Answer{Choice: "a"}, response.Answers["pick"])
}

func TestMalformedRequestsAreNotSent(t *testing.T) {
	server := start(t, provider.TypeSafe)
	two := []provider.Option{{Key: "a"}, {Key: "b"}}
	for words, questions := range map[string][]provider.Question{
		"needs a state and a question": nil,
		"no instructions":              {{Type: provider.Noul}},
		"2 to 255 options, not 1":      {{Type: provider.Choice, Instructions: "?", Options: two[:1]}},
		"not 256":                      {{Type: provider.Choice, Instructions: "?", Options: make([]provider.Option, 256)}},
		`option "a" twice`:             {{Type: provider.Choice, Instructions: "?", Options: append(two, two[0])}},
		"2 to 10 levels":               {{Type: provider.Score, Instructions: "?", Options: make([]provider.Option, 11)}},
		"both the criteria":            {{Type: provider.Noul, Instructions: "?", Options: two}},
		"use choice, noul or score":    {{Type: "boolean", Instructions: "?"}},
		"two questions":                {request.Questions[1], request.Questions[1]},
	} {
		_, err := server.Client().Ask(t.Context(), provider.Request{State: "", Questions: questions})
		require.ErrorContains(t, err, words)
	}
	require.Zero(t, server.Counts().Calls)
	_, err := provider.New(schemas.ProviderSettings{}).Ask(t.Context(), request)
	require.ErrorIs(t, err, provider.ErrNotConfigured)
}

func TestTooManyTokensAreRefusedAndTextStaysText(t *testing.T) {
	server := start(t, provider.TypeSafe)
	_, err := server.Client().Ask(t.Context(), provider.Request{State: strings.Repeat("word ", 20000), Questions: request.Questions})
	require.Equal(t, provider.TooLarge, provider.KindOf(err))

	_, err = server.Client().Ask(t.Context(), provider.Request{State: "\"},\"model\":\"x\xff", Questions: request.Questions})
	require.NoError(t, err)
	require.Equal(t, "\"},\"model\":\"x\uFFFD", gjson.Get(server.Bodies()[1], "state").Str)
}
