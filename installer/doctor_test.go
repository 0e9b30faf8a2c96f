package installer_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func (h *home) requireFault(link, fix string) {
	h.Helper()
	findings := h.doctor()
	require.Equal(h, "failed", findings[link].Get("level").String(), findings)
	require.Contains(h, findings[link].Get("fix").String(), fix)
}

func TestDoctorNamesTheFixForEachBrokenLink(t *testing.T) {
	h := newHome(t)
	h.requireFault("release", "jev install")
	h.install()
	h.requireFault("extension", "Load unpacked")

	h.startChrome()
	require.Regexp(t, `ok +extension +.* answered in \d+ ms`, h.jev("doctor"))
	h.runTask("extension")

	for link, file := range map[string]string{
		"Chromium":        h.manifest(),
		"extension files": filepath.Join(h.data.Extension(), "worker.js"),
		"release":         h.launcher(),
	} {
		require.NoError(t, os.Remove(file))
		h.requireFault(link, "jev install")
		h.install()
	}
	write(t, h.path(configFile), "JEV_MIN_CONFIDENCE=high\n")
	h.requireFault("settings", configFile)
	h.jev("confidence", "0.6")
	h.jev("doctor")

	write(t, h.path(configFile), "JEV_STOP_FILE=~/halt\n")
	write(t, h.path("halt"), "")
	output, code := h.try(h.launcher(), "doctor")
	require.Equal(t, 2, code)
	require.Contains(t, output, "delete "+h.path("halt"))
}
