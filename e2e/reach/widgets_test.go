package reach

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

// Each widget is a published package, and is judged by the state that it holds itself.
func TestWidgets(t *testing.T) {
	built := t.TempDir()
	sources, err := filepath.Glob("testdata/widgets/*")
	require.NoError(t, err)
	options := []string{"--bundle", "--minify", "--jsx=automatic", "--tsconfig-raw={}", "--outdir=" + built}
	output, err := exec.Command(filepath.Join(rig.Root(), "node_modules/.bin/esbuild"), append(options, sources...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)

	const code = "if (a) {\n  b(\"<c>\");\n}"
	for name, c := range map[string]struct {
		steps steps
		state string
	}{
		"components": {steps{
			click("View"), act(schemas.OpHover, "Arrange by"), click("Age"),
			click("Settings"), fill("Name", "Ada"), pick("Fruit", "Plum"), fill("Volume", "35"), click("Close"),
		}, "Ada,Plum,35,age"},
		"searchable-select": {steps{pick("City", "Bern"), pick("Colours", "Blue"), pick("Colours", "Red")}, "Bern,Blue,Red"},
		"date-picker":       {steps{click("Arrival"), pick("Month", "May"), click("May 17, 2027"), fill("Departure", "2027-06-02"), press("Enter")}, "2027-05-17,2027-06-02"},
		"rich-text":         {steps{fill("Letter", "Dear Ada,\nthank you"), press("Shift+Home"), click("bold")}, "<p>Dear Ada,</p><p><strong>thank you</strong></p>"},
		"code-editor":       {steps{fill("Source", code)}, code},
		"sortable":          {steps{drag("Ash", "Cedar"), drag("Rose", "Lily")}, "Beech,Cedar,Ash,Elm,Iris,Rose,Lily,Poppy"},
		"virtual-list":      {steps{click("Ticket 90")}, "90"},
		"masks":             {steps{fill("Phone", "2075550142"), fill("Price", "1234.5")}, "442075550142,1234.5"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := rig.Page(t, `<link rel="stylesheet" href="/built/`+name+`.css"><button onclick="report(state())">Tell</button>
				<div id="root"></div><script src="/built/`+name+`.js"></script>`)
			site.Mux.Handle("/built/", http.StripPrefix("/built/", http.FileServer(http.Dir(built))))
			rig.Completed(t, run(t, site.URL, append(c.steps, click("Tell"))...))
			site.Expect(t, c.state)
		})
	}
}
