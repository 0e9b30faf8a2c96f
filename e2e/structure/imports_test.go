// Package structure tests the rules that keep the code base in shape.
package structure

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
)

const module = "jevbrowser/"

// layers lists the product's packages from the bottom up. Each imports only from its own layer and lower ones.
var layers = [][]string{
	{"schemas", "extension", "host/config", "host/notify", "host/dates", "host/lazy"},
	{"host/page", "host/provider", "host/store"},
	{"host/locate", "host/policy", "host/verify", "host/client"},
	{"host/decide", "host/view", "host/recipe", "host/records", "host/nativemsg"},
	{"host/loop", "host/bridge", "host/launch", "installer", "mcp"},
	{"host/devtools"},
	{"host/task"},
	{"host/service"},
	{"host/cli"},
	{"host/cmd"},
}

// aroundTheProduct may import anything, and nothing in the product imports them.
var aroundTheProduct = []string{"bench", "demo", "e2e", "examples", "scripts"}

var rules = []struct {
	from, never []string
	because     string
}{
	{
		[]string{"host/loop"}, []string{"host/bridge", "host/launch", "host/store", "host/provider", "github.com/gorilla/websocket"},
		"the loop knows only a surface, a decider and a journal",
	},
	{
		[]string{"mcp", "host/client", "host/nativemsg", "installer"}, []string{"host/store", "host/loop", "host/task", "host/bridge", "modernc.org/sqlite"},
		"only the service opens the store and drives a browser",
	},
	{
		[]string{"host/decide", "host/view"}, []string{"host/bridge", "host/store", "host/client"},
		"a decider only chooses, and sees nothing but its situation",
	},
	{
		[]string{"host/cmd"}, []string{"host/provider/double", "host/page/pagetest", "testing"},
		"test code stays out of the program",
	},
}

func under(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

// packages maps each package to a list of `go list`, such as Imports or Deps.
func packages(t *testing.T, list string) map[string][]string {
	command := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+list+` " "}}`, "./...")
	command.Dir = rig.Root()
	out, err := command.Output()
	require.NoError(t, err)
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "")) {
		if fields := strings.Fields(line); !under(fields[0], []string{"node_modules"}) {
			all[fields[0]] = fields[1:]
		}
	}
	require.Contains(t, all, "host/loop")
	return all
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return under(name, layer) })
}

func TestImportsRunOneWay(t *testing.T) {
	for name, imports := range packages(t, "Imports") {
		if under(name, aroundTheProduct) {
			continue
		}
		require.NotEqual(t, -1, layerOf(name), "give %s a layer", name)
		for _, imported := range imports {
			assert.LessOrEqual(t, layerOf(imported), layerOf(name), "%s imports %s from a higher layer", name, imported)
			assert.False(t, under(imported, aroundTheProduct), "%s imports %s", name, imported)
		}
	}
}

func TestPartsStayApart(t *testing.T) {
	for name, dependencies := range packages(t, "Deps") {
		for _, rule := range rules {
			for _, dependency := range dependencies {
				assert.False(t, under(name, rule.from) && under(dependency, rule.never), "%s depends on %s, but %s", name, dependency, rule.because)
			}
		}
	}
}

func TestTheCollectorKnowsNoChromeAPI(t *testing.T) {
	sources, err := filepath.Glob(filepath.Join(rig.Root(), "collector-js/src/*.ts"))
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	for _, source := range sources {
		code, err := os.ReadFile(source)
		require.NoError(t, err)
		assert.NotRegexp(t, `\bchrome\.[a-z]+\.|from '[./]*/extension/`, string(code), source)
	}
}
