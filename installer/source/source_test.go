package source_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/installer/source"
)

func TestParse(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	require.NoError(t, os.Mkdir("c#", 0o700))
	require.NoError(t, os.WriteFile("jev.tgz", nil, 0o600))
	for _, c := range []struct {
		text, want string
		local      bool
	}{
		{"git+https://git.test/jev.git#main", "https://git.test/jev.git#main", false},
		{"me@git.test:jev.git", "me@git.test:jev.git", false},
		{"git+file:///srv/jev", "file:///srv/jev", true},
		{".#v1", dir + "#v1", true},
		{"c#", filepath.Join(dir, "c#"), true},
		{"jev.tgz", "npm:" + filepath.Join(dir, "jev.tgz"), true},
		{"npm:@scope/name@next", "npm:@scope/name@next", false},
		{"https://files.test/jev.tgz", "npm:https://files.test/jev.tgz", false},
	} {
		got, err := source.Parse(c.text)
		require.NoError(t, err, c.text)
		require.EqualValues(t, c.want, got)
		require.Equal(t, c.local, got.Local(), c.text)
	}
	for _, text := range []string{"", "npm:", "--upload-pack=x", "npm:--registry=x", ".#--force", "missing", "missing.tgz"} {
		_, err := source.Parse(text)
		require.ErrorContains(t, err, "give a git address", "%q", text)
	}
}

func TestShownSourceHasNoToken(t *testing.T) {
	require.Equal(t, "https://git.test/jev.git#main", source.Source("https://me:token@git.test/jev.git#main").String())
	require.Equal(t, "npm:https://files.test/jev.tgz", source.Source("npm:https://token@files.test/jev.tgz").String())
	require.Equal(t, "ssh://git@git.test/jev", source.Source("ssh://git@git.test/jev").String())
}
