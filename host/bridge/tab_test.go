package bridge

import (
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/schemas"
)

// A task that is resumed after a restart can be inspected before its run has found the browser.
func TestATabWithNoBrowserYetSaysSo(t *testing.T) {
	_, err := new(Tab).Observe(t.Context(), schemas.Observe{})
	require.ErrorContains(t, err, "not reached its browser")
}
