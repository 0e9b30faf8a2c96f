package schemas_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/schemas"
)

func TestUnpack(t *testing.T) {
	shapes := []schemas.Node{{Ref: "x", Name: "stale", Kind: schemas.KindControl, Role: "link"}}
	unpack := func(shape []int, texts ...string) (schemas.Edit, error) {
		edits := []schemas.Edit{{Packed: &schemas.Packed{Shapes: shapes, Shape: shape, Texts: texts}}}
		err := (&schemas.Observation{Documents: []schemas.Document{{Edits: edits}}}).Unpack()
		return edits[0], err
	}
	edit, err := unpack([]int{0, 0}, "a1", "", "Home", "/", "a2", "a1", "", "")
	require.NoError(t, err)
	assert.Equal(t, schemas.Edit{Nodes: []*schemas.Node{
		{Ref: "a1", Kind: schemas.KindControl, Role: "link", Name: "Home", Href: "/"},
		{Ref: "a2", Parent: "a1", Kind: schemas.KindControl, Role: "link"},
	}}, edit)

	_, err = unpack([]int{0}, "a1")
	require.ErrorContains(t, err, "1 texts for 1 nodes")
	_, err = unpack([]int{1}, "a1", "", "", "")
	require.ErrorContains(t, err, "shape 1")
}
