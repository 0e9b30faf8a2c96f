package survey_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/config"
)

// The files in surveys-1 hold the double's answers about the tickets, under the names for this address.
func TestTheFirstReleasesAnswersAreNotPaidForAgain(t *testing.T) {
	stored, err := filepath.Abs("../../../testdata/stores/surveys-1")
	require.NoError(t, err)
	d := newDesk(t)
	const results = "[complete,evaluated,screened_out,questions,crosstabs,uncertain_ids]"
	asked := d.survey(0, "--input tickets.csv").Get(results).Raw

	d.set("HOME="+t.TempDir(), "JEV_ENDPOINT=https://jev.invalid/v1/systemone")
	require.NoError(t, os.CopyFS(config.Data().Surveys(), os.DirFS(stored)))
	require.Equal(t, "[5,0]", d.survey(0, "--input tickets.csv --dry-run").Get("[reused,requests]").Raw)
	require.JSONEq(t, asked, d.survey(0, "--input tickets.csv").Get(results).Raw)
}
