package refind

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"

	"jevbrowser/bench/lab"
	"jevbrowser/host/client"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// perLoad is how many documents share a page load. Each has a shadow root, which keeps its ids to itself.
const perLoad = 100

// readAll gives the page that the collector makes of each document.
func readAll(ctx context.Context, c *client.Client, documents []string) (map[string]*page.Page, error) {
	batches := slices.Collect(slices.Chunk(documents, perLoad))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		batch, err := strconv.Atoi(r.URL.Query().Get("batch"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8">`)
		for i, document := range batches[batch] {
			fmt.Fprintf(w, `<div role="group" aria-label="%d"><template shadowrootmode="open">%s</template></div>`, i, document)
		}
	}))
	defer site.Close()
	read := map[string]*page.Page{}
	for i, batch := range batches {
		address := fmt.Sprint(site.URL, "/pages?batch=", i)
		task, err := lab.Open(ctx, c, address)
		if err != nil {
			return nil, err
		}
		slice, err := lab.Inspect(ctx, c, task.ID)
		if err != nil {
			return nil, err
		}
		whole := &page.Page{Nodes: slice.Nodes}
		holders := slices.DeleteFunc(slices.Clone(whole.Nodes), func(node *schemas.Node) bool { return node.Parent != "" })
		if len(holders) != len(batch) {
			return nil, fmt.Errorf("%d of %d documents were observed", len(holders), len(batch))
		}
		for j, holder := range holders {
			nodes := whole.Subtree(holder)[1:]
			for _, node := range nodes {
				if node.Parent == holder.Ref {
					node.Parent = ""
				}
			}
			read[batch[j]] = &page.Page{URL: address, Origin: site.URL, Nodes: nodes}
		}
	}
	return read, nil
}
