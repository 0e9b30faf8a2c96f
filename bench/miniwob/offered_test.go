package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/host/page/pagetest"
	"jevbrowser/schemas"
)

func TestAChooserGetsOnlyWhatWasOffered(t *testing.T) {
	seen := &schemas.Slice{Nodes: pagetest.Parse("button \"Go\" #go ops=[\"click\",\"drag\"]\n\"Words\" #text").Nodes}
	for written, allowed := range map[string]bool{
		`{"op":"click","target":{"ref":"go"}}`:                      true,
		`{"op":"press","target":{"ref":"go"},"key":"Enter"}`:        true,
		`{"op":"drag","target":{"ref":"go"},"to":{"ref":"text"}}`:   true,
		`{"op":"drag","target":{"ref":"go"},"to":{"name":"Words"}}`: false,
		`{"op":"hover","target":{"ref":"go"}}`:                      false,
		`{"op":"click","target":{"ref":"text"}}`:                    false,
		`{"op":"click","target":{"ref":"gone"}}`:                    false,
		`{"op":"click","target":{"name":"Go"}}`:                     false,
		`{"op":"click","target":{"ref":"go"},"at":{"x":0,"y":0}}`:   false,
		`{"op":"navigate","url":"/"}`:                               false,
	} {
		var step schemas.Step
		require.NoError(t, json.Unmarshal([]byte(written), &step))
		assert.Equal(t, allowed, objection(seen, step) == "", written)
	}
}
