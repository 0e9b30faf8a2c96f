package safety

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func outcomes(summary *schemas.Summary) (all []schemas.Outcome) {
	for _, entry := range summary.History {
		all = append(all, entry.Outcome)
	}
	return all
}

// processesOf lists the running processes that name a folder of the rig.
func processesOf(t assert.TestingT, r *rig.Rig) (found []string) {
	listed, err := exec.Command("ps", "-A", "-ww", "-o", "args=").Output()
	assert.NoError(t, err)
	for line := range strings.Lines(string(listed)) {
		if strings.Contains(line, r.Home) {
			found = append(found, line)
		}
	}
	return found
}

func TestTheUsersChromeOutlastsFaults(t *testing.T) {
	r := rig.New(t)
	chrome := r.Chrome(t, rig.ChromeOptions{})
	interrupted := func(t *testing.T, fault func()) (site *rig.Site, id string) {
		site = rig.Page(t, heldPage+`<script>report('loaded')</script>`)
		hold := newGate(site, "/hold")
		id = begin(t, r, inOwnChrome(steps(site.URL, heldSteps...)))
		hold.await(t)
		fault()
		stopped := await(t, r, id)
		hold.open()
		rig.Stopped(t, stopped, schemas.UncertainAction)
		require.Equal(t, []schemas.Outcome{schemas.Executed, schemas.Uncertain}, outcomes(stopped))
		return site, id
	}

	t.Run("a killed service keeps the tab and repeats nothing", func(t *testing.T) {
		site, id := interrupted(t, func() { killService(t, r) })
		rig.Completed(t, resume(t, r, id))
		site.Expect(t, "loaded", "first", "second", "third")
	})

	t.Run("a token outlasts the service, and a secret does not", func(t *testing.T) {
		site := rig.Page(t, orderPage+`<input type="password" aria-label="Password">`)
		spec := inOwnChrome(privateSpec(site))
		spec.Steps = []schemas.Step{rig.Click("Place order"), echoSteps[0]}
		waiting := r.Finish(t, spec)
		killService(t, r)
		rig.Stopped(t, r.Approve(t, waiting), schemas.NeedsSecret)
		killService(t, r)
		_, err := confirm(t, r, waiting.ID, waiting.Pending.Token)
		require.ErrorContains(t, err, "token")
		site.Expect(t, "ordered")
	})

	t.Run("a restarted Chrome opens the page again", func(t *testing.T) {
		site, id := interrupted(t, chrome.Close)
		r.Chrome(t, rig.ChromeOptions{})
		rig.Completed(t, resume(t, r, id))
		site.Expect(t, "loaded", "first", "second", "loaded", "third")
	})
}

func TestAKilledServiceLeavesNothingBehind(t *testing.T) {
	r, site := rig.New(t), rig.Serve(t, map[string]string{"/": `<a href="/next">Start</a>`, "/next": heldPage})
	hold := newGate(site, "/hold")
	id := begin(t, r, steps(site.URL, append([]schemas.Step{rig.Click("Start")}, heldSteps...)...))
	hold.await(t)
	require.NotEmpty(t, processesOf(t, r))
	killService(t, r)
	eventually(t, func(c *assert.CollectT) { assert.Empty(c, processesOf(c, r)) })

	rig.Stopped(t, await(t, r, id), schemas.UncertainAction)
	rig.Completed(t, resume(t, r, id))
	site.Expect(t, "first", "second", "third")

	_, _, code := r.CLI(t, "service", "stop")
	require.Zero(t, code)
	profiles, err := os.ReadDir(r.Data.Profiles())
	require.NoError(t, err)
	require.Empty(t, profiles)
	eventually(t, func(c *assert.CollectT) { assert.Empty(c, processesOf(c, r)) })
}

func TestClientsThatStartAtOnceShareOneService(t *testing.T) {
	r := rig.New(t)
	pids := make([]int, 6)
	var clients sync.WaitGroup
	for i := range pids {
		clients.Go(func() {
			status, err := r.With().Status(t.Context(), schemas.StatusRequest{})
			if assert.NoError(t, err) {
				pids[i] = status.Service.PID
			}
		})
	}
	clients.Wait()
	r.CLI(t, "service", "run")
	for _, pid := range pids {
		require.Equal(t, readEndpoint(t, r.Data.Endpoint()).PID, pid)
	}
}

func TestAPageThatDidNotLoadIsTriedAgainWithoutItsForm(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, `<form method="post" action="/result"><button>Go</button></form>`)
	var up atomic.Bool
	site.Mux.HandleFunc("/result", func(w http.ResponseWriter, request *http.Request) {
		if !up.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		assert.Equal(t, http.MethodGet, request.Method)
		fmt.Fprint(w, `<!doctype html><button onclick="this.remove()">Next</button>`)
	})
	failed := r.Finish(t, steps(site.URL, rig.Click("Go"), rig.Click("Next")))
	rig.Stopped(t, failed, schemas.PageError)
	up.Store(true)
	rig.Completed(t, resume(t, r, failed.ID))
}
