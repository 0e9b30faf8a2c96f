package client_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/schemas"
)

func TestTheFirstReleasesSettingsOpenWhole(t *testing.T) {
	t.Setenv("HOME", "/home/you")
	t.Setenv("JEV_CONFIG_FILE", "../../testdata/stores/settings-1.env")
	settings, err := config.Load()
	require.NoError(t, err)
	caller, err := client.CallerFrom(settings.Own)
	require.NoError(t, err)
	require.Equal(t, schemas.Caller{
		Provider: schemas.ProviderSettings{
			Name: "custom", URL: "https://jev.invalid/v1/systemone?team=a", Key: "not-a-key", Model: "jev-1.13", TimeoutMs: 9000,
		},
		MinConfidence: new(0.7), BrowserChannel: "chromium", BrowserExecutable: "/home/you/My Apps/chrome", StopFile: "/home/you/STOP",
		Loop: schemas.LoopOptions{
			Sieve: true, SieveThreshold: new(0.3), SieveBlocks: 12, CheckActions: true,
			TextModel: schemas.TextModelSettings{URL: "https://text.invalid/v1/chat/completions", Key: "nor-this", Model: "writer", TimeoutMs: 9000},
		},
	}, caller)
}
