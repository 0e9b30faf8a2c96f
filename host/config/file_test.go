package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"jevbrowser/host/config"
)

func withFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), ".env")
	t.Setenv("JEV_CONFIG_FILE", path)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func content(t require.TestingT, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestSaveChangesOnlyItsVariablesAndHidesTheFile(t *testing.T) {
	path := withFile(t, "# mine\nexport A = 1\nB=2 # kept\nA=again\nAB=3\nC=4")
	require.NoError(t, config.Save(map[string]string{"A": "x$y #z", "C": ""}))
	require.Equal(t, "# mine\nB=2 # kept\nAB=3\nA='x$y #z'\n", content(t, path))
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.EqualValues(t, 0o600, info.Mode().Perm())
}

func TestFileIsReadAsEditorsSaveIt(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("A=é\r\n")
	require.NoError(t, err)
	for _, text := range []string{"\uFEFFA=é\n", "\r\nA=é\r\n\r\n", "# mine\rA=é\r", wide, "A = \"é\"", "# caf\xe9\nA=é"} {
		withFile(t, text)
		require.NoError(t, config.Save(map[string]string{"B": "1"}), "%q", text)
		settings, err := config.Load()
		require.NoError(t, err)
		require.Equal(t, []string{"é", "1"}, []string{settings.Own("A"), settings.Own("B")}, "%q", text)
	}
}

func TestBareKeyIsRefusedWithoutBeingShown(t *testing.T) {
	for _, text := range []string{"sk-secret\n", "A=1\nsecret", "A=\"secret\n"} {
		path := withFile(t, text)
		err := config.Save(map[string]string{"B": "1"})
		require.ErrorContains(t, err, "NAME=value")
		require.NotContains(t, err.Error(), "secret")
		require.Equal(t, text, content(t, path))
	}
}

func TestSaveWritesThroughALink(t *testing.T) {
	target := withFile(t, "A=1\n")
	t.Setenv("JEV_CONFIG_FILE", target+".link")
	require.NoError(t, os.Symlink(target, config.File()))
	require.NoError(t, config.Save(map[string]string{"B": "2"}))
	require.Equal(t, "A=1\nB=2\n", content(t, target))
}

func TestSavedValueReadsBackOrNothingChanges(t *testing.T) {
	const before = "KEPT=\"two\nlines\"\nA=old\n"
	path := withFile(t, before)
	rapid.Check(t, func(t *rapid.T) {
		require.NoError(t, os.WriteFile(path, []byte(before), 0o600))
		value := rapid.StringOf(rapid.SampledFrom([]rune("aK0=$ #'\"\\\n"))).Draw(t, "value")
		if config.Save(map[string]string{"A": value}) != nil {
			require.Regexp(t, `['\\]`, value)
			require.Equal(t, before, content(t, path))
			return
		}
		settings, err := config.Load()
		require.NoError(t, err)
		require.Equal(t, []string{value, "two\nlines"}, []string{settings.Own("A"), settings.Own("KEPT")})
	})
}

func TestAPathMayStartAtHome(t *testing.T) {
	t.Setenv("HOME", "/home/o'brien é")
	for _, value := range []string{"~/STOP", "$HOME/STOP", `"${HOME}/STOP"`} {
		withFile(t, "JEV_STOP_FILE="+value)
		require.NoError(t, config.Save(map[string]string{"B": "1"}))
		settings, err := config.Load()
		require.NoError(t, err)
		require.Equal(t, "/home/o'brien é/STOP", settings.Get("JEV_STOP_FILE"), value)
	}
	t.Setenv("JEV_DATA_DIR", "~/jev")
	t.Setenv("JEV_CONFIG_FILE", "~/jev.env")
	require.Equal(t, []string{"/home/o'brien é/jev", "/home/o'brien é/jev.env"}, []string{string(config.Data()), config.File()})
}

func TestASwitchIsOnOffOrRefused(t *testing.T) {
	for text, want := range map[string]bool{"": false, "0": false, "Off": false, "1": true, "YES": true, "true": true} {
		on, err := config.ParseSwitch("A", text)
		require.NoError(t, err)
		require.Equal(t, want, on, text)
	}
	_, err := config.ParseSwitch("A", "enabled")
	require.EqualError(t, err, `A is "enabled": set 1 or 0`)
}

func TestAnotherProvidersKeyDoesNotGoToTheSavedAddress(t *testing.T) {
	withFile(t, "JEV_PROVIDER=custom\nJEV_ENDPOINT=https://jev.invalid\nJEV_MODEL=mine\n")
	t.Setenv("JEV_ENDPOINT", "")
	t.Setenv("JEV_MODEL", "")
	settings, err := config.Load()
	require.NoError(t, err)
	const saved = "https://jev.invalid mine"
	for provider, want := range map[string]string{"": saved, "Custom": saved, "openrouter": " "} {
		t.Setenv("JEV_PROVIDER", provider)
		require.Equal(t, want, settings.Get("JEV_ENDPOINT")+" "+settings.Get("JEV_MODEL"), provider)
	}
}
