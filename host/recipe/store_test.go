package recipe_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"jevbrowser/host/recipe"
	"jevbrowser/schemas"
)

func TestSaveListLoadRemove(t *testing.T) {
	store := recipe.Store{Dir: filepath.Join(t.TempDir(), "recipes")}
	_, err := store.Load("search")
	assert.ErrorContains(t, err, "none is saved yet")

	first, second := search(t), search(t)
	second.Goal = "Another"
	require.NoError(t, store.Save("search", first))
	require.NoError(t, store.Save("search", second))
	require.NoError(t, store.Save("Büro-1", first))
	loaded, err := store.Load("search")
	require.NoError(t, err)
	assert.Equal(t, second, loaded)
	former, err := os.ReadFile(store.Path("search") + ".previous")
	require.NoError(t, err)
	assert.Contains(t, string(former), "Look for {{Query}}")
	info, err := os.Stat(store.Path("search"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	names, err := store.List()
	require.NoError(t, err)
	assert.Equal(t, []string{"Büro-1", "search"}, names)

	require.NoError(t, store.Remove("search"))
	assert.NoFileExists(t, store.Path("search")+".previous")
	assert.ErrorContains(t, store.Remove("search"), "the saved ones are Büro-1")
}

func TestANameCannotLeaveTheFolder(t *testing.T) {
	store := recipe.Store{Dir: t.TempDir()}
	for _, name := range []string{"", "..", "../x", "a/b", `a\b`, ".hidden", "-f", "a\n", strings.Repeat("a", 61)} {
		_, err := store.Load(name)
		for _, err := range []error{err, store.Save(name, search(t)), store.Remove(name)} {
			assert.ErrorContains(t, err, "cannot name a recipe", name)
		}
	}
}

const written = `{
  "format": 1,
  "url": "https://shop.test/",
  "parameters": [{"label": "City", "default": "Zürich"}],
  "steps": [
    {"op": "fill", "target": {"name": "City"}, "value": "city"},
    {"op": "fill", "target": {"name": "Note"}, "text": "To {{City}}"}
  ]
}`

func load(t *testing.T, content string) error {
	store := recipe.Store{Dir: t.TempDir()}
	require.NoError(t, os.WriteFile(store.Path("r"), []byte(content), 0o600))
	r, err := store.Load("r")
	if err != nil {
		assert.ErrorContains(t, err, store.Path("r"))
		return err
	}
	spec := apply(t, r)
	assert.Equal(t, "City", spec.Steps[0].Value)
	assert.Equal(t, "To Zürich", *spec.Steps[1].Text)
	return nil
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(written)
	require.NoError(t, err)
	for _, content := range []string{written, "\ufeff" + written, strings.ReplaceAll(written, "\n", "\r\n") + "\r\n\r\n", wide} {
		assert.NoError(t, load(t, content))
	}
}

func TestASlipInAFileIsNamed(t *testing.T) {
	for _, c := range [][3]string{
		{`{{City}}"}`, `{{City}}"},`, "line 8: invalid character ']'"},
		{`"url"`, `// mine` + "\n" + `"url"`, "line 3"},
		{`"target"`, `"traget"`, `unknown field "traget"`},
		{`"Zürich"`, `8001`, "parameters.default must be a string"},
		{`ü`, "\xfc", "not UTF-8"},
		{"]\n}", "]", "cut short"},
		{"]\n}", "]\n}\n}", "more text follows"},
		{`"format": 1`, `"format": 2`, `"format": 1, not 2`},
		{`"city"`, `"town"`, `step 1 (fill): there is no parameter "town"`},
		{`{{City}}`, `{{Town}}`, `step 2 (fill): there is no parameter "Town"`},
		{`"default": "Zürich"`, `"sensitive": true`, "only a step's `value`"},
		{`"default"`, `"sensitive": true, "default"`, "cannot have a default"},
		{`"name": "City"`, `"ref": "e4"`, "one visit only"},
		{`"op": "fill"`, `"op": "type"`, `step 1: there is no op "type"`},
		{written, "", "empty"},
		{written, strings.Repeat(" ", 9<<20), "over 8 MB"},
	} {
		assert.ErrorContains(t, load(t, strings.Replace(written, c[0], c[1], 1)), c[2])
	}
}

func TestFormat1OpensWhole(t *testing.T) {
	store := recipe.Store{Dir: "../../testdata/stores"}
	r, err := store.Load("recipe-1")
	require.NoError(t, err)
	stored, err := os.ReadFile(store.Path("recipe-1"))
	require.NoError(t, err)
	read, err := recipe.Encode(r)
	require.NoError(t, err)
	assert.JSONEq(t, string(stored), string(read))

	spec := apply(t, r, schemas.Value{Label: "Item", Text: "Blue boot"}, schemas.Value{Label: "Phone", Text: "555 0100"})
	assert.Equal(t, "Blue boot", spec.Steps[5].Target.Within)
	assert.Equal(t, "One Blue boot", spec.Checks[0].Value)
}
