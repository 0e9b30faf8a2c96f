package safety

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

func TestOnlyThePanelDecidesWhenTheUserSaysSo(t *testing.T) {
	// The caller's environment and gates must count for nothing.
	r := rig.Shared(t).With("JEV_PANEL_ONLY=0")
	r.Gates = schemas.Gates{AllowIrreversible: true, AcceptDialogs: true}
	settings := filepath.Join(r.Home, ".config/jev-browser/.env")
	require.NoError(t, os.MkdirAll(filepath.Dir(settings), 0o700))
	require.NoError(t, os.WriteFile(settings, []byte("JEV_PANEL_ONLY=1\n"), 0o600))
	t.Cleanup(func() { require.NoError(t, os.Remove(settings)) })

	approveInPanel := func(t *testing.T, site *rig.Site, spec schemas.Spec) {
		waiting := r.Finish(t, spec)
		rig.Stopped(t, waiting, schemas.NeedsConfirmation)
		_, err := confirm(t, r, waiting.ID, waiting.Pending.Token)
		require.ErrorContains(t, err, "side panel")
		require.Empty(t, site.Reports())
		rig.Completed(t, fromPanel(t, r, "confirm", schemas.ConfirmRequest{TaskRequest: rig.Waiting(waiting.ID), Token: waiting.Pending.Token}))
	}

	t.Run("confirm", func(t *testing.T) {
		site := rig.Page(t, orderPage)
		approveInPanel(t, site, steps(site.URL, rig.Click("Place order")))
		site.Expect(t, "ordered")
	})

	t.Run("release a file", func(t *testing.T) {
		site, path := rig.Page(t, `<input type="file" aria-label="CV" onchange="report(this.files[0].name)">`), filepath.Join(t.TempDir(), "cv.txt")
		require.NoError(t, os.WriteFile(path, []byte("Ada"), 0o600))
		spec := steps(site.URL, rig.Act(schemas.OpUpload, "CV"))
		spec.Steps[0].File, spec.Files = "CV", []schemas.File{{Label: "CV", Path: path}}
		approveInPanel(t, site, spec)
		site.Expect(t, "cv.txt")
	})

	t.Run("widen the scope", func(t *testing.T) {
		site := rig.Serve(t, map[string]string{"/": `<a href="{{other}}/away">Partner</a>`, "/away": awayPage})
		spec := steps(site.URL, rig.Click("Partner"), rig.Click("Next"))
		spec.AllowOrigins = []string{"*"}
		blocked := r.Finish(t, spec)
		rig.Stopped(t, blocked, schemas.OriginBlocked)
		rig.Stopped(t, r.Patch(t, blocked.ID, schemas.Spec{AllowOrigins: []string{site.Other}}), schemas.OriginBlocked)

		grant := schemas.GrantRequest{TaskRequest: rig.Waiting(blocked.ID), Origin: site.Other}
		for method, request := range map[string]any{
			"grant": grant, "sites": schemas.SitesRequest{Add: site.Other},
			"resume": schemas.ResumeRequest{TaskRequest: grant.TaskRequest, Patch: []byte(`{"url":"` + site.Other + `/away"}`)},
		} {
			_, err := client.Call[any](t.Context(), r.Client, method, request)
			require.ErrorContains(t, err, "side panel", method)
		}
		require.Empty(t, site.Reports())
		rig.Completed(t, fromPanel(t, r, "grant", grant))
		site.Expect(t, "acted away")
	})
}
