package provider_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/provider"
	"jevbrowser/schemas"
)

func environment(entries ...string) func(string) string {
	variables := map[string]string{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return func(name string) string { return variables[name] }
}

func TestResolvePicksByNameOrKey(t *testing.T) {
	for variables, want := range map[string]string{
		"":                       "",
		"CLOUDFLARE_API_TOKEN=k": "",
		"OPENROUTER_API_KEY=o TYPESAFE_API_KEY=k":                         "typesafe https://api.typesafe.ai/v1/systemone k jev-latest",
		"JEV_PROVIDER=OpenRouter OPENROUTER_API_KEY=o TYPESAFE_API_KEY=k": "openrouter https://openrouter.ai/api/v1/systemone o typesafe/jev-1.13",
		"AI_GATEWAY_API_KEY=k JEV_MODEL=m TYPESAFE_MODEL=other":           "vercel https://ai-gateway.vercel.sh/typesafe/v1/systemone k m",
		"CLOUDFLARE_API_TOKEN=k CLOUDFLARE_ACCOUNT_ID=a/b":                "cloudflare https://api.cloudflare.com/client/v4/accounts/a%2Fb/ai/run k typesafe/jev",
		"JEV_ENDPOINT=http://localhost:9/x TYPESAFE_API_KEY=k":            "custom http://localhost:9/x  jev-latest",
		"TYPESAFE_AI_API_KEY=k TYPESAFE_BASE_URL=https://a.test/v1/":      "typesafe https://a.test/v1/systemone k jev-latest",
	} {
		got, err := provider.Resolve(environment(strings.Fields(variables)...))
		require.NoError(t, err, variables)
		require.Equal(t, want, strings.TrimSpace(strings.Join([]string{got.Name, got.URL, got.Key, got.Model}, " ")), variables)
	}
}

func TestResolveNamesTheVariableAtFault(t *testing.T) {
	for variables, want := range map[string]string{
		"JEV_PROVIDER=openai":                                  "use typesafe, openrouter",
		"JEV_PROVIDER=vercel OPENROUTER_API_KEY=o":             "AI_GATEWAY_API_KEY is not set",
		"JEV_PROVIDER=custom":                                  "JEV_ENDPOINT is not set",
		"JEV_PROVIDER=cloudflare CLOUDFLARE_API_TOKEN=k":       "CLOUDFLARE_ACCOUNT_ID is not set",
		"JEV_ENDPOINT=a.test/x":                                "JEV_ENDPOINT must be a full address",
		"JEV_ENDPOINT=http://a.test/x JEV_API_KEY=k":           "unencrypted",
		"TYPESAFE_API_KEY=k JEV_TIMEOUT_MS=5s":                 "JEV_TIMEOUT_MS",
		"TYPESAFE_API_KEY=“k”":                                 "copy it again",
		"JEV_KEY_FILE=" + filepath.Join(t.TempDir(), "no-key"): "cannot read the key file",
	} {
		_, err := provider.Resolve(environment(strings.Fields(variables)...))
		require.ErrorContains(t, err, want, variables)
	}
}

func TestResolveReadsTheUsualKeyFileLast(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, os.MkdirAll(home+"/.config/typesafe", 0o700))
	require.NoError(t, os.WriteFile(home+"/.config/typesafe/key", []byte("\uFEFFfrom-file\r\n"), 0o600))
	got, err := provider.Resolve(environment("HOME=" + home))
	require.NoError(t, err)
	require.Equal(t, "from-file", got.Key)
	got, err = provider.Resolve(environment("HOME="+home, "OPENROUTER_API_KEY= o\n"))
	require.NoError(t, err)
	require.Equal(t, "o", got.Key)
}

func TestResolveTextKeepsEachToolsVariablesApart(t *testing.T) {
	got, err := provider.ResolveText(environment("JEV_TEXT_BASE_URL=https://a.test/v1/", "JEV_TEXT_MODEL=m", "TEXT_MODEL_API_KEY=other"))
	require.NoError(t, err)
	require.Equal(t, schemas.TextModelSettings{URL: "https://a.test/v1/chat/completions", Model: "m"}, got)
	_, err = provider.ResolveText(environment("TEXT_MODEL_API_KEY=k"))
	require.ErrorContains(t, err, "TEXT_MODEL_BASE_URL")
}
