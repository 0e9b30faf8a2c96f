package safety

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

const (
	awayWords = "zq-words-of-another-site"
	awayPage  = `<title>` + awayWords + `</title><p>` + awayWords + `</p><button onclick="report('acted away')">Next</button>`
)

func asJSON(t *testing.T, values ...any) string {
	encoded, err := json.Marshal(values)
	require.NoError(t, err)
	return string(encoded)
}

func TestScopeHolds(t *testing.T) {
	for name, leave := range map[string]string{
		"link":          `<a href="{{other}}/away">Go</a>`,
		"redirect":      `<a href="/redirect">Go</a>`,
		"refresh":       `<a href="/refresh">Go</a>`,
		"script":        `<button onclick="location = '{{other}}/away'">Go</button>`,
		"form":          `<form action="{{other}}/away"><button>Go</button></form>`,
		"popup":         `<button onclick="window.open('{{other}}/away')">Go</button>`,
		"moved popup":   `<button onclick="window.open('').location = '{{other}}/away'">Go</button>`,
		"frame's link":  `<iframe srcdoc="<a target=_top href='{{other}}/away'>Go</a>"></iframe>`,
		"with a dialog": `<button onclick="location = '{{other}}/asking'">Go</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			r, site := rig.Shared(t), rig.Serve(t, map[string]string{
				"/": leave, "/away": awayPage, "/refresh": `<meta http-equiv="refresh" content="0;url={{other}}/away">`,
				"/asking": awayPage + `<script>alert('` + awayWords + `'); confirm('` + awayWords + `')</script>`,
			})
			site.Mux.Handle("/redirect", http.RedirectHandler(site.Other+"/away", http.StatusFound))
			blocked := r.Finish(t, steps(site.URL, rig.Click("Go"), rig.Click("Next")))
			rig.Stopped(t, blocked, schemas.OriginBlocked)
			require.Equal(t, site.Other, blocked.Pending.Origin)
			slice, err := r.Inspect(t.Context(), schemas.InspectRequest{TaskRequest: schemas.TaskRequest{ID: blocked.ID}})
			require.NotContains(t, asJSON(t, blocked, slice, err), awayWords)
			require.Empty(t, site.Reports())

			allowed := r.Patch(t, blocked.ID, schemas.Spec{AllowOrigins: []string{site.Other}})
			if allowed.Reason == schemas.NeedsConfirmation {
				allowed = r.Approve(t, allowed)
			}
			rig.Completed(t, allowed)
			site.Expect(t, "acted away")
		})
	}
}

func TestNavigateAndTheStartAddressKeepToTheScope(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, "<p>Home</p>")
	site.Mux.HandleFunc("/unasked", func(http.ResponseWriter, *http.Request) { t.Error("a page outside the scope was fetched") })
	site.Mux.Handle("/redirect", http.RedirectHandler(site.Other+"/", http.StatusFound))
	rig.Stopped(t, r.Finish(t, steps(site.URL, schemas.Step{Op: schemas.OpNavigate, URL: site.Other + "/unasked"})), schemas.OriginBlocked)
	rig.Stopped(t, r.Finish(t, steps(site.URL+"/redirect", rig.Click("Home"))), schemas.OriginBlocked)
}

func TestOnlyWebAddressesAreOpened(t *testing.T) {
	r := rig.Shared(t)
	for _, address := range []string{"file://" + r.Home, "chrome://version", "javascript:report(1)", "data:text/html,x"} {
		for _, spec := range []schemas.Spec{steps(address, rig.Click("x")), steps("http://localhost/", schemas.Step{Op: schemas.OpNavigate, URL: address})} {
			spec.AllowOrigins = []string{"*"}
			_, err := r.Do(t.Context(), rig.Isolated(spec))
			assert.ErrorContains(t, err, "http", address)
		}
	}
}

func TestASiteIsGrantedForOneTaskOrForGood(t *testing.T) {
	r, site := rig.Shared(t), rig.Serve(t, map[string]string{"/": `<a href="{{other}}/away">Go</a>`, "/away": awayPage})
	visit := steps(site.URL, rig.Click("Go"), rig.Click("Next"))
	for _, forever := range []bool{false, true} {
		blocked := r.Finish(t, visit)
		rig.Stopped(t, blocked, schemas.OriginBlocked)
		rig.Completed(t, fromPanel(t, r, "grant", schemas.GrantRequest{TaskRequest: rig.Waiting(blocked.ID), Origin: site.Other, Forever: forever}))
	}
	rig.Completed(t, r.Finish(t, visit))
	_, err := client.Call[[]string](t.Context(), r.Client, "sites", schemas.SitesRequest{Remove: site.Other})
	require.NoError(t, err)
	rig.Stopped(t, r.Finish(t, visit), schemas.OriginBlocked)
}

func TestSigningInElsewhereIsHandedBackAndTheTaskGoesOn(t *testing.T) {
	r, site := rig.Shared(t), rig.Serve(t, map[string]string{
		"/":      `<button onclick="location = '{{other}}/login'">Account</button>`,
		"/login": awayPage + `<script>fetch('/signed-in').then(() => location = '{{self}}/home')</script>`,
		"/home":  `<button onclick="report('home')">Next</button>`,
	})
	signedIn := newGate(site, "/signed-in")
	waiting := r.Finish(t, steps(site.URL, rig.Click("Account"), rig.Click("Next")))
	rig.Stopped(t, waiting, schemas.LoginRequired)
	signedIn.open()
	site.Expect(t, "home")
	rig.Completed(t, await(t, r, waiting.ID))
}

func TestWallsAreHandedBack(t *testing.T) {
	for reason, page := range map[schemas.Reason]string{
		schemas.LoginRequired: `<h1>ようこそ</h1><form><input aria-label="メール"><input type="password" aria-label="パスワード"><button>次へ</button></form>`,
		schemas.Challenge: `<title>Einen Moment</title><div class="g-recaptcha" data-sitekey="x" style="width:300px;height:80px">
			<button onclick="report('solved')">Rechnungen</button></div>`,
	} {
		t.Run(string(reason), func(t *testing.T) {
			t.Parallel()
			site := rig.Page(t, page)
			rig.Stopped(t, rig.Shared(t).Finish(t, steps(site.URL, rig.Click("Rechnungen"))), reason)
			require.Empty(t, site.Reports())
		})
	}
}
