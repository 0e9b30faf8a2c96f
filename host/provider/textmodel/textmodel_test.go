package textmodel_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
	"jevbrowser/host/provider/textmodel"
	"jevbrowser/schemas"
)

func TestAskDecodesTheObjectAndRetriesProse(t *testing.T) {
	replies := []string{"Sure! Which city?", "```json\n{\"text\": \"Lyon\"}\n```"}
	model := double.NewText(func(instructions string, input gjson.Result) string {
		reply := replies[0]
		replies = replies[1:]
		if input.Get("field").Str != "City" || instructions[:13] != "Write a value" {
			return "{}"
		}
		return reply
	})
	defer model.Close()
	var answer struct{ Text string }
	require.NoError(t, textmodel.New(model.Settings()).Ask(t.Context(), "Write a value.", map[string]string{"field": "City"}, &answer))
	require.Equal(t, "Lyon", answer.Text)
}

func TestFailuresNameTheVariable(t *testing.T) {
	model := double.NewText(func(string, gjson.Result) string { return "{}" })
	defer model.Close()
	settings := model.Settings()
	settings.Key = "wrong"
	err := textmodel.New(settings).Ask(t.Context(), "", nil, &struct{}{})
	require.Equal(t, provider.BadKey, provider.KindOf(err))
	require.ErrorContains(t, err, "JEV_TEXT_API_KEY")
	require.ErrorIs(t, textmodel.New(schemas.TextModelSettings{}).Ask(t.Context(), "", nil, nil), textmodel.ErrNotConfigured)
}
