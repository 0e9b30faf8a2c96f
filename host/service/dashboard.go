package service

import (
	"cmp"
	"net/http"
	"strings"

	"jevbrowser/extension"
)

const dashboardPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// routeDashboard serves the dashboard's files, and no others of the extension. They hold no data: that comes
// from the API, behind the token.
func routeDashboard(mux *http.ServeMux) {
	for _, path := range []string{"/{$}", "/dashboard.js", "/styles/{file}", "/icons/{file}"} {
		mux.HandleFunc("GET "+path, serveDashboardFile)
	}
}

func serveDashboardFile(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", dashboardPolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	// Not no-referrer, under which a browser may send "Origin: null" to the API.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	http.ServeFileFS(w, r, extension.Files(), cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "dashboard.html"))
}
