package refind_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/bench/refind"
	"jevbrowser/e2e/rig"
)

func TestSurvivorsAreFoundAndNoOtherControlIsUsed(t *testing.T) {
	rows, err := refind.Measure(t.Context(), rig.New(t).Client, 1)
	require.NoError(t, err)
	for _, row := range rows {
		assert.Zero(t, row.Recipe.Wrong, row.Misses)
	}
	total := refind.Total(rows)
	assert.GreaterOrEqual(t, total.Changes, 500)
	assert.GreaterOrEqual(t, 100*total.Recipe.Found, 99*total.Survivors, total.Misses)
	assert.Positive(t, total.Plain.Wrong, "the set must hold changes that mislead")
}
