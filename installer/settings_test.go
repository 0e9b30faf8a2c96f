package installer_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
)

func (h *home) configure(key string, args ...string) (string, error) {
	command := h.command(rig.Binary(), append([]string{"configure"}, args...)...)
	command.Stdin = strings.NewReader(key)
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestConfigureTakesAnyProviderAndAppliesAtOnce(t *testing.T) {
	h := newHome(t)
	h.install()
	h.jev("service", "start")
	pid := h.status("service.pid")
	for _, args := range [][]string{
		{"custom", "--endpoint", "https://jev.invalid/v1/systemone", "--model", "mine"},
		{"typesafe"}, {"vercel"}, {"cloudflare", "--account", "a1"}, {"openrouter"},
	} {
		output, err := h.configure("\uFEFF secret-"+args[0]+"\r\n", append([]string{"--provider"}, args...)...)
		require.NoError(t, err, output)
		require.NotContains(t, output+h.jev("status"), "secret-")
		require.Equal(t, args[0], h.status("provider"))
	}
	saved := read(t, h.path(configFile))
	require.Contains(t, saved, "OPENROUTER_API_KEY=secret-openrouter\n")
	require.NotContains(t, saved, "JEV_ENDPOINT", "the new key would go to the old server")
	require.NotContains(t, saved, "JEV_MODEL")
	info, err := os.Stat(h.path(configFile))
	require.NoError(t, err)
	require.EqualValues(t, 0o600, info.Mode().Perm())

	h.jev("confidence", "0,8")
	require.Equal(t, "0.8", h.status("minConfidence"))
	require.Equal(t, pid, h.status("service.pid"))

	h.env = append(h.env, "JEV_MIN_CONFIDENCE=0.1")
	require.Contains(t, h.jev("confidence", "0.6"), "JEV_MIN_CONFIDENCE is also set in this shell")
}

func TestBadSettingsAreRefusedAndNotSaved(t *testing.T) {
	h := newHome(t)
	for cause, c := range map[string]struct {
		key  string
		args []string
	}{
		"give --provider":   {"secret", nil},
		"give --account":    {"secret", []string{"--provider", "cloudflare"}},
		"must be one of":    {"", []string{"--provider", "secret"}},
		"takes no argument": {"", []string{"secret"}},
		"no key was given":  {"\n", []string{"--provider", "vercel"}},
		"copy it again":     {"secret key", []string{"--provider", "vercel"}},
		"the key alone":     {strings.Repeat("secret", 5000), []string{"--provider", "vercel"}},
		"unencrypted":       {"secret", []string{"--provider", "custom", "--endpoint", "http://jev.invalid"}},
	} {
		output, err := h.configure(c.key, c.args...)
		require.Error(t, err, cause)
		require.Contains(t, output, cause)
		require.NotContains(t, output, "secret")
	}
	for _, args := range [][]string{{"confidence"}, {"confidence", "55"}, {"confidence", "NaN"}, {"confidence", ""}} {
		output, code := h.try(rig.Binary(), args...)
		require.Equal(t, 1, code)
		require.Contains(t, output, "from 0 to 1")
	}
	require.Empty(t, h.tree(""))
}

func TestCompletionOffersCommandsAndValues(t *testing.T) {
	h := newHome(t)
	require.Contains(t, h.run(rig.Binary(), "completion", "zsh"), "#compdef jev")
	require.Contains(t, h.run(rig.Binary(), "__complete", "roll"), "rollback")
	require.Contains(t, h.run(rig.Binary(), "__complete", "install", "--client", ""), "claude\ncodex\nboth\nnone\n")
}
