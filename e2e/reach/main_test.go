// Package reach tests the extension in a background tab of a windowed Chrome, where tabs are throttled as on a desktop.
package reach

import (
	"context"
	"flag"
	"log"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

var (
	isolated = flag.Bool("isolated", false, "run the page cases in an isolated browser")
	jev      *rig.Rig
	chrome   *rig.Chrome
)

func TestMain(m *testing.M) {
	var err error
	if jev, err = rig.Start(); err != nil {
		log.Fatal(err)
	}
	options := rig.ChromeOptions{Windowed: true, Extensions: []string{filepath.Join(rig.Root(), "e2e/reach/testdata/password-manager")}}
	code := 1
	if chrome, err = jev.StartChrome(context.Background(), options); err != nil {
		log.Print(err)
	} else {
		code = m.Run()
		chrome.Close()
	}
	if err := jev.Close(); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

type (
	steps = []schemas.Step
	pages = map[string]string
)

// pageCase is a page, steps on it, and exactly what the page must then have reported.
type pageCase struct {
	page    string
	more    pages
	steps   steps
	reports []string
	checks  []schemas.Check
	// stops is the reason to hand back for, and says a part of the message.
	stops schemas.Reason
	says  string
}

func says(reports ...string) []string { return reports }

func runCases(t *testing.T, cases map[string]pageCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			all := pages{"/": c.page}
			maps.Copy(all, c.more)
			site := rig.Serve(t, all)
			spec := schemas.Spec{URL: site.URL, Steps: c.steps, Checks: c.checks, Files: files(t)}
			if !*isolated {
				spec.Browser = schemas.BrowserExtension
			}
			summary := jev.Finish(t, spec)
			rig.Stopped(t, summary, c.stops)
			require.Contains(t, summary.Message, c.says)
			site.Expect(t, c.reports...)
		})
	}
}

// run carries out steps in the user's browser.
func run(t *testing.T, url string, all ...schemas.Step) *schemas.Summary {
	t.Helper()
	return jev.Finish(t, schemas.Spec{URL: url, Browser: schemas.BrowserExtension, Steps: all})
}

func files(t *testing.T) []schemas.File {
	path := filepath.Join(t.TempDir(), "notes ü.txt")
	require.NoError(t, os.WriteFile(path, []byte("hello"), 0o600))
	return []schemas.File{{Label: "Notes", Path: path}}
}

var (
	click  = rig.Click
	fill   = rig.Fill
	pick   = rig.Select
	press  = rig.Press
	within = rig.Within
	act    = rig.Act
)

func drag(name, to string) schemas.Step {
	step := act(schemas.OpDrag, name)
	step.To = &schemas.Target{Name: to}
	return step
}

func upload(name string) schemas.Step {
	step := act(schemas.OpUpload, name)
	step.File = "Notes"
	return step
}

func at(step schemas.Step, x, y float64) schemas.Step {
	step.At = &schemas.Point{X: x, Y: y}
	return step
}

func withKey(step schemas.Step, key string) schemas.Step {
	step.Key = key
	return step
}
