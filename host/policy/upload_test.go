package policy

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/schemas"
)

func TestReadUpload(t *testing.T) {
	home := t.TempDir()
	at := func(name string) string { return home + "/" + name }
	t.Setenv("JEV_DATA_DIR", at("data"))
	t.Setenv("JEV_CONFIG_FILE", at("settings.env"))
	for _, name := range []string{"cv.pdf", "big.bin", ".netrc", ".ssh/key", "data/tasks.db", "settings.env"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(at(name)), 0o700))
		require.NoError(t, os.WriteFile(at(name), []byte("content"), 0o600))
	}
	for link, target := range map[string]string{"key.txt": ".ssh/key", "keys": ".ssh", ".ssh/out": "cv.pdf", "store": "data", "short.pdf": "cv.pdf"} {
		require.NoError(t, os.Symlink(at(target), at(link)))
	}
	require.NoError(t, os.Truncate(at("big.bin"), MaxUploadBytes+1))
	require.NoError(t, syscall.Mkfifo(at("pipe"), 0o600))

	upload, err := ReadUpload(at("short.pdf"))
	require.NoError(t, err)
	assert.Equal(t, &schemas.Upload{Name: "short.pdf", Type: "application/pdf", Data: []byte("content")}, upload)

	for name, cause := range map[string]string{
		".netrc": "hidden", ".ssh/key": "hidden", "key.txt": "hidden", "keys/key": "hidden", ".ssh/out": "hidden", ".ssh/../cv.pdf": "hidden",
		"data/tasks.db": "own data", "store/tasks.db": "own data", "settings.env": "own data",
		"big.bin": "limit is 25 MiB", "pipe": "not a regular file", "": "not a regular file", "gone.txt": "no such file",
	} {
		_, err := ReadUpload(at(name))
		assert.ErrorContains(t, err, cause, name)
	}
	_, err = ReadUpload("cv.pdf")
	assert.ErrorContains(t, err, "absolute")
}
