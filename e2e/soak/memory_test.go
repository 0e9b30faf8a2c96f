package soak

import (
	"os/exec"
	"strconv"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
)

const (
	// measuredFrom is the least number of tasks over which growth shows.
	measuredFrom = 500
	// Memory is flat while it ends under this multiple of where it stood, warm, after the last restart.
	flatGrowth = 1.25
	// maxTabs allows for the tabs that JEV keeps, and for a few that a fault has made the user's.
	maxTabs  = 3 * atOnce
	megabyte = 1 << 20
)

// sample is taken while no task runs.
type sample struct {
	tasks, tabs        int
	service, extension float64
}

func (s *soak) measure(tasks int) {
	service, err := s.jev.Start(s.t.Context())
	require.NoError(s.t, err)
	listed, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(service.PID)).Output()
	require.NoError(s.t, err)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(listed)), 64)
	require.NoError(s.t, err)

	chrome := s.chrome.Load()
	worker, err := chrome.Target(rig.Worker)
	require.NoError(s.t, err)
	heap, err := worker.Send(rig.Call{Method: "HeapProfiler.collectGarbage"}, rig.Call{Method: "Runtime.getHeapUsage"})
	require.NoError(s.t, err)
	tabs, err := chrome.Targets(s.shop.URL)
	require.NoError(s.t, err)
	s.memory = append(s.memory, sample{tasks, len(tabs), kilobytes * 1024 / megabyte, heap.Get("usedSize").Float() / megabyte})
}

func (s *soak) requireFlatMemory() {
	last := s.memory[len(s.memory)-1]
	assert.LessOrEqual(s.t, last.tabs, maxTabs, "tabs pile up")
	for _, warm := range s.memory {
		if *taskCount >= measuredFrom && float64(warm.tasks) > restartShare*float64(*taskCount) {
			assert.Less(s.t, last.service, flatGrowth*warm.service, "the service grows")
			assert.Less(s.t, last.extension, flatGrowth*warm.extension, "the extension grows")
			return
		}
	}
}
