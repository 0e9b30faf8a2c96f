// Package shop serves a small made-up shop for the demo, tests and benchmarks. It keeps no state.
package shop

import (
	_ "embed"
	"html/template"
	"net/http"
	"slices"

	"jevbrowser/schemas"
)

//go:embed pages.html
var source string

var pages = template.Must(template.New("").Funcs(template.FuncMap{"categories": func() []string { return categories }}).Parse(source))

// Handler serves a search form at /, its results at /search and each product at /product/ID.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { render(w, "home", filter{}) })
	mux.HandleFunc("GET /search", func(w http.ResponseWriter, r *http.Request) {
		f := filter{r.FormValue("q"), r.FormValue("category"), r.FormValue("stock") != ""}
		render(w, "results", map[string]any{"Filter": f, "Products": f.matches()})
	})
	mux.HandleFunc("GET /product/{id}", func(w http.ResponseWriter, r *http.Request) {
		if i := slices.IndexFunc(catalogue, func(p product) bool { return p.ID == r.PathValue("id") }); i >= 0 {
			render(w, "product", catalogue[i])
		} else {
			http.NotFound(w, r)
		}
	})
	return mux
}

func render(w http.ResponseWriter, name string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if err := pages.ExecuteTemplate(w, name, data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// Task is the demo's task for a shop at this address: five steps in the browser, then a collect.
func Task(address string) schemas.Spec {
	return schemas.Spec{
		URL: address,
		Goal: "Search for trail in the Shoes category, in stock only. " +
			"Open the first result and collect its details.",
		Checks: []schemas.Check{
			{Kind: schemas.CheckURLContains, Value: "/product/ridge-runner"},
			{Kind: schemas.CheckTextContains, Value: "$89"},
			{Kind: schemas.CheckCollectedCount, Value: "1"},
		},
	}
}
