package provider

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

var offered = []Question{
	{ID: "c", Type: Choice, Options: []Option{{Key: "a"}, {Key: "b"}}},
	{ID: "n", Type: Noul},
	{ID: "s", Type: Score, Options: make([]Option, 3)},
}

func TestChoicesAreChecked(t *testing.T) {
	for sent, fault := range map[string]string{
		`{"choice":"a","probabilities":{"a":0.6,"b":0.39}}`:       "",
		`{"choice":"a","probabilities":{"a":0.49,"b":0.5}}`:       "",
		`{"choice":"a","confidence":0.8}`:                         "",
		`{"choice":"a","probabilities":{"a":0.2,"b":0.8}}`:        "other than its most probable",
		`{"choice":"a","probabilities":{"a":0.9,"b":0.9}}`:        "add up to 1.80",
		`{"choice":"a","probabilities":{"a":0.9,"x":0.1}}`:        "not offered",
		`{"choice":"a","probabilities":{"a":"0.9","b":0.1}}`:      "lacks a number",
		`{"choice":"a","confidence":7}`:                           "lacks a number",
		`{"choice":"A"}`:                                          "not offered",
		`{"type":"noul","choice":"a","probabilities":{"a":1.00}}`: "not a choice",
		`null`: "missing",
	} {
		answer, err := readAnswer(gjson.Parse(sent), offered[0])
		if fault == "" {
			require.NoError(t, err, sent)
			require.Greater(t, answer.Probabilities["a"], 0.4, sent)
		} else {
			require.ErrorContains(t, err, fault, sent)
		}
	}
}

// FuzzReply holds that whatever is accepted was on offer and is in range.
func FuzzReply(f *testing.F) {
	const core = `{"answers":{"c":{"choice":"a","confidence":0.8,"probabilities":{"a":0.9,"b":0.1}},"n":{"noul":0.3},` +
		`"s":{"score":1.5,"probabilities":{"1":0.5,"2":0.5}}},"usage":{"input_tokens":9,"cost":"1e-3"}}`
	f.Add([]byte(core))
	f.Add([]byte(`{"success":true,"result":{"state":"Completed","result":` + core + `}}`))
	f.Add([]byte(`{"answers":{"c":{"choice":"b","confidence":1.01},"n":{"noul":1.01},"s":{"score":2}},"usage":{"input_tokens":-1,"cost":"NaN"}}`))
	f.Add([]byte(`{"error":{"code":402,"message":"\u001b[2J"}}`))
	f.Fuzz(func(t *testing.T, reply []byte) {
		result, err := unwrap(reply)
		if err != nil {
			require.NotContains(t, Endpoint{}.Fail(kindOfUnwrapped(reply), err.Error()).Message, "\x1b")
			return
		}
		usage := usageOf(result, 10)
		require.True(t, usage.InputTokens > 0 && usage.Cost >= 0)
		answers, err := readAnswers(result.answers, offered)
		if err != nil {
			return
		}
		require.True(t, offered[0].Offers(answers["c"].Choice))
		shares := []float64{answers["n"].Noul, answers["s"].Score / 2, answers["c"].Confidence, answers["s"].Confidence}
		for key, probability := range answers["c"].Probabilities {
			require.True(t, offered[0].Offers(key))
			shares = append(shares, probability)
		}
		for _, share := range shares {
			require.True(t, share >= 0 && share <= 1, share)
		}
	})
}
