package launch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAChannelPicksAmongTheInstalledBrowsers(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	programs := map[string]string{"": "chromium", "chromium": "chromium", "chrome": "google-chrome", "msedge": "microsoft-edge"}
	for _, name := range programs {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o700))
	}
	for channel, name := range programs {
		require.Equal(t, filepath.Join(folder, name), installed(channel))
	}
}
