package jev_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/decidetest"
	"jevbrowser/host/decide/jev"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

type run struct {
	*decidetest.Run
	model   *double.Server
	decider *jev.Decider
}

func start(t *testing.T, spec schemas.Spec, outline string, rules ...string) *run {
	return startWith(t, schemas.LoopOptions{}, spec, outline, jevtest.Script(rules...))
}

func startWith(t *testing.T, options schemas.LoopOptions, spec schemas.Spec, outline string, answer double.AnswerFunc) *run {
	model := double.New(double.Config{Answer: answer})
	t.Cleanup(model.Close)
	spec.Goal = cmp.Or(spec.Goal, "Do the task")
	decider := jev.New(model.Client(), options)
	return &run{decidetest.New(t, decider, spec, outline), model, decider}
}

func (r *run) requests() int { return r.model.Counts().Calls }

func (r *run) sent() string { return strings.Join(r.model.Bodies(), "\n") }

func values(pairs ...string) []schemas.Value {
	var all []schemas.Value
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, schemas.Value{Label: pair[0], Text: pair[1]})
	}
	return all
}

func requireStop(t *testing.T, decision decide.Decision, reason schemas.Reason) {
	t.Helper()
	require.NotNil(t, decision.Stop, "%+v", decision)
	require.Equal(t, reason, decision.Stop.Reason, decision.Stop.Message)
}
