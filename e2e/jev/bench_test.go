package jev_test

import (
	"testing"
	"time"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
)

// BenchmarkShopFlow times the demo's task, from the call to the verified result, in a browser that is running.
func BenchmarkShopFlow(b *testing.B) {
	r, model := withDouble(b, double.Config{Answer: jevtest.Script(jevtest.Shop...), Latency: double.Latency{Call: 200 * time.Millisecond}})
	spec := shopTask(b)
	r.Finish(b, spec)
	for b.Loop() {
		rig.Completed(b, r.Finish(b, spec))
	}
	b.ReportMetric(float64(model.Counts().Calls)/float64(b.N+1), "requests/op")
	b.ReportMetric(float64(model.Counts().Tokens)/float64(b.N+1), "tokens/op")
}
