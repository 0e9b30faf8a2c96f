package mcp

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/host/client"
)

var update = flag.Bool("update", false, "rewrite the snapshot of the tools")

// The snapshot makes every change to a tool show in review.
func TestTheToolsAreSmallAndAsRecorded(t *testing.T) {
	const snapshot = "testdata/tools.json"
	reply, err := json.Marshal(New(client.New()).HandleMessage(t.Context(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)))
	require.NoError(t, err)
	assert.Less(t, len(reply), 11000)
	tools := gjson.GetBytes(reply, "result.tools|@pretty").Raw
	if *update {
		require.NoError(t, os.WriteFile(snapshot, []byte(tools), 0o600))
	}
	recorded, err := os.ReadFile(snapshot)
	require.NoError(t, err)
	assert.True(t, string(recorded) == tools, "the tools have changed: run `make snapshots`, and review the diff")
}
