// Package jev_test runs goals in real Chromium: with the keyless decider, and with Jev played by the provider double.
package jev_test

import (
	"net/http/httptest"
	"testing"

	"jevbrowser/demo/shop"
	"jevbrowser/e2e/rig"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

func TestMain(m *testing.M) { rig.Main(m) }

func scripted(t *testing.T, rules ...string) (*rig.Rig, *double.Server) {
	return withDouble(t, double.Config{Answer: jevtest.Script(rules...)})
}

func withDouble(t testing.TB, config double.Config) (*rig.Rig, *double.Server) {
	model := double.New(config)
	t.Cleanup(model.Close)
	return rig.Shared(t).With(model.Env()...), model
}

func shopTask(t testing.TB) schemas.Spec {
	site := httptest.NewServer(shop.Handler())
	t.Cleanup(site.Close)
	return shop.Task(site.URL)
}

func goal(site *rig.Site, goal, shows string) schemas.Spec {
	return schemas.Spec{URL: site.URL, Goal: goal, Checks: rig.Shows(shows)}
}

func labels(summary *schemas.Summary) []string {
	var all []string
	for _, entry := range summary.History {
		all = append(all, entry.Label)
	}
	return all
}
