package installer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"jevbrowser/installer"
)

func TestTheFirstReleasesInstallationOpensWhole(t *testing.T) {
	runtime := installer.Runtime{Data: "../testdata/stores/installation-1"}
	settings, err := runtime.Settings()
	require.NoError(t, err)
	require.Equal(t, installer.Settings{AutoUpdate: new(false), BrowserDirs: []string{"/opt/profile"}, ToolDirs: []string{"/usr/bin"}}, settings)
	release, err := runtime.Current()
	require.NoError(t, err)
	origin := installer.Origin{Source: "https://git.invalid/jev.git#main", Revision: "0123456789abcdef0123456789abcdef01234567"}
	require.Equal(t, installer.Release{ID: "0123456789ab", Version: "0.1.0", Origin: origin}, release)
	require.Equal(t, installer.Check{At: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC), Error: "it has not finished"}, runtime.LastCheck())
}
