package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/records/extract"
	"jevbrowser/schemas"
)

func TestEveryKindOfFindingGivesRows(t *testing.T) {
	for want, finding := range map[string]schemas.Evidence{
		"Price,found at,found at_\n'=1+1,Oslo,u\n":  {Records: []schemas.Record{{Fields: []byte(`{"Price":"=1+1","found at":"Oslo"}`)}}},
		"found at,text\nu,a\nu,\"{\"\"n\"\":1}\"\n": {Tool: "t", Snapshot: `["a",{"n":1}]`},
		"found at,text\nu,7\n":                      {Tool: "t", Snapshot: `7`},
		"group,role,value,found at,text,href\ng,checkbox,false,u,Gift,\ng,link,,u,Help,h\n": {Nodes: []*schemas.Node{
			{Ref: "g", Role: "form"},
			{Parent: "g", Role: "checkbox", Name: "Gift", Checked: new(false)},
			{Parent: "g", Role: "link", Name: "Help", Href: "h"},
		}},
	} {
		finding.URL = "u"
		var table strings.Builder
		require.NoError(t, extract.Write(&table, &schemas.Extraction{Records: findingRows([]schemas.Evidence{finding})}, "csv"))
		require.Equal(t, want, table.String())
	}
}
