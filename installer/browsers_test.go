package installer

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBrowsersOnMacOS(t *testing.T) {
	base := t.TempDir()
	in := func(name string) string { return filepath.Join(base, name) }
	for _, dir := range []string{"Microsoft Edge", "BraveSoftware/Brave-Browser", "google-chrome"} {
		require.NoError(t, os.MkdirAll(in(dir), 0o700))
	}
	edge, brave := Browser{"Edge", in("Microsoft Edge")}, Browser{"Brave", in("BraveSoftware/Brave-Browser")}
	require.Equal(t, []Browser{edge, brave, {"Brave", in("Google/Chrome")}}, browsersIn(base, "darwin"))

	require.NoError(t, os.MkdirAll(in("Google/Chrome"), 0o700))
	require.Equal(t, []Browser{{"Chrome", in("Google/Chrome")}, edge, brave}, browsersIn(base, "darwin"))
}
