package safety

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func TestManyAtOnce(t *testing.T) {
	r := rig.New(t)
	chrome := r.Chrome(t, rig.ChromeOptions{Profile: "home"})

	t.Run("eight conversations keep apart, and their tabs go", func(t *testing.T) {
		const count, keptTabs = 8, 3
		site := rig.Page(t, `<input id="n" aria-label="Name" oninput="report('typed')"><p id="go"></p>
			<button onclick="report($('n').value)">Next</button>
			<script>const all = setInterval(async () => { if ((await fetch('/all')).ok) { $('go').textContent = 'All are here'; clearInterval(all) } }, 200)</script>`)
		site.Mux.HandleFunc("/all", func(w http.ResponseWriter, _ *http.Request) {
			if len(site.Reports()) < count {
				w.WriteHeader(http.StatusTooEarly)
			}
		})
		var conversations sync.WaitGroup
		want, ids := make([]string, count), make([]string, count)
		for i := range count {
			want[i] = fmt.Sprint("user-", i)
			conversations.Go(func() {
				request := schemas.RunRequest{TaskRequest: rig.Waiting(""), Spec: inOwnChrome(steps(site.URL,
					rig.Fill("Name", want[i]), schemas.Step{Op: schemas.OpWaitFor, Check: &rig.Shows("All are here")[0]}, rig.Click("Next"),
				))}
				request.SessionID = want[i]
				done, err := r.Run(t.Context(), request)
				// The same request goes on where the wait for the slowest ran out.
				for tries := 0; err == nil && done.Status != schemas.Completed && tries < 5; tries++ {
					done, err = r.Run(t.Context(), request)
				}
				if assert.NoError(t, err) && assert.Equal(t, schemas.Completed, done.Status, done.Message) {
					ids[i] = done.ID
				}
			})
		}
		conversations.Wait()
		require.ElementsMatch(t, want, site.Reports()[count:])

		_, err := r.Task(t.Context(), schemas.TaskRequest{SessionID: want[0], ID: ids[1]})
		require.ErrorContains(t, err, "another session")
		status, err := r.Status(t.Context(), schemas.StatusRequest{SessionID: want[0]})
		require.NoError(t, err)
		require.Len(t, status.Tasks, 1)
		eventually(t, func(c *assert.CollectT) {
			tabs, err := chrome.Targets(site.URL)
			assert.NoError(c, err)
			assert.Len(c, tabs, keptTabs)
		})
	})

	t.Run("profiles are asked for, and keep their names", func(t *testing.T) {
		work := r.Chrome(t, rig.ChromeOptions{Profile: "work"})
		site := rig.Page(t, `<button onclick="report('next')">Next</button>`)
		asking := r.Finish(t, inOwnChrome(steps(site.URL, rig.Click("Next"))))
		rig.Stopped(t, asking, schemas.NeedsProfile)
		require.Empty(t, site.Reports())

		profiles := func(t require.TestingT) []schemas.Profile {
			status, err := r.Status(context.Background(), schemas.StatusRequest{})
			require.NoError(t, err)
			return status.Extension.Profiles
		}
		named := profiles(t)
		require.Len(t, named, 2)
		rig.Completed(t, r.Patch(t, asking.ID, schemas.Spec{Profile: strings.ToUpper(named[1].Name)}))
		_, err := work.Target(site.URL)
		require.NoError(t, err)
		_, err = chrome.Target(site.URL)
		require.Error(t, err)

		killService(t, r)
		eventually(t, func(c *assert.CollectT) { assert.Equal(c, named, profiles(c)) })

		// A task for a profile that is closed never falls to the one that is left.
		work.Close()
		eventually(t, func(c *assert.CollectT) { assert.Len(c, profiles(c), 1) })
		spec := inOwnChrome(steps(site.URL, rig.Click("Next")))
		spec.Profile = named[1].Name
		rig.Stopped(t, r.Finish(t, spec), schemas.NeedsProfile)
		site.Expect(t, "next")
	})
}
