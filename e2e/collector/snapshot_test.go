package collector

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

var update = flag.Bool("update", false, "rewrite the expected output of the pages")

func TestSnapshots(t *testing.T) {
	site := servePages(t)
	paths, _ := filepath.Glob(filepath.Join(pages, "*.html"))
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			b := open(t, site.URL+"/"+filepath.Base(path))
			records, err := b.Records(t.Context(), schemas.ReadRecords{})
			require.NoError(t, err)
			got := strings.ReplaceAll(outline(b.Last())+"\nRecords\n"+listing(records), site.URL, "")

			// The pages mark their own words, so that no update can make a leak or a loss the expected output.
			assert.NotContains(t, got, "UNSEEN")
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, strings.Count(string(source), "SHOWN"), strings.Count(page.Text(b.Last().Nodes), "SHOWN"))

			expected := strings.TrimSuffix(path, ".html") + ".txt"
			if *update {
				require.NoError(t, os.WriteFile(expected, []byte(got), 0o644))
			}
			want, err := os.ReadFile(expected)
			require.NoError(t, err)
			assert.Equal(t, string(want), got, "if the change is right, run `make snapshots`")
		})
	}
}

// outline gives every field of every node but its ref and hints. A star marks a control.
func outline(p *page.Page) string {
	var text strings.Builder
	for _, node := range p.Nodes {
		text.WriteString(strings.Repeat("  ", len(p.Ancestors(node))))
		if node.Kind == schemas.KindControl {
			text.WriteByte('*')
		}
		text.WriteString(node.Role)
		if node.Name != "" {
			fmt.Fprintf(&text, " %q", node.Name)
		}
		rest := *node
		rest.Ref, rest.Parent, rest.Kind, rest.Role, rest.Name, rest.Hints = "", "", "", "", "", nil
		text.WriteString(fields(rest))
		if node.Ref == p.Focus {
			text.WriteString(" focused")
		}
		text.WriteByte('\n')
	}
	if p.Challenge {
		text.WriteString("challenge\n")
	}
	return text.String() + limitations(p.Limitations)
}

func listing(read *schemas.PageRecords) string {
	var text strings.Builder
	table := -1
	for _, record := range read.Records {
		if record.Kind == schemas.RecordRow && record.Table != table {
			table = record.Table
			fmt.Fprintf(&text, "columns %q\n", read.Headers[table])
		}
		text.WriteString(string(record.Kind))
		record.Kind, record.Table = "", 0
		text.WriteString(fields(record) + "\n")
	}
	return text.String() + limitations(read.Limitations)
}

func limitations(all []string) (text string) {
	for _, limitation := range all {
		text += "limitation: " + limitation + "\n"
	}
	return text
}

func fields(value any) (text string) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	gjson.Parse(encoded.String()).ForEach(func(key, field gjson.Result) bool {
		if field.Raw != `""` {
			text += " " + key.String() + "=" + field.Raw
		}
		return true
	})
	return text
}
