package policy

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/schemas"
)

func hiding(text string) *Redactor {
	var r Redactor
	r.Add("S", text)
	return &r
}

var spellings = map[string]func(string) string{
	"as it is": func(s string) string { return s },
	"upper":    strings.ToUpper,
	"lower":    strings.ToLower,
	"form":     url.QueryEscape,
	"path":     url.PathEscape,
	"twice":    func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	"html":     html.EscapeString,
	"spaces":   func(s string) string { return strings.Join(strings.Fields(s), " ") },
	"hex":      func(s string) string { return hex.EncodeToString([]byte(s)) },
	"base64":   func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"json":     func(s string) string { quoted, _ := json.Marshal(s); return string(quoted[1 : len(quoted)-1]) },
}

func TestRedactorFindsEverySpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-zA-Z%&"é]7[a-fA-F0-9 %&+\\"'<>/@#;äЖ密🔑]{4,20}[g-z]{4}`).Draw(t, "secret")
		r := hiding(secret)
		for name, spell := range spellings {
			redacted := r.Text("said: " + spell(secret) + " :done")
			require.Equal(t, "said: [hidden:S] :done", redacted, name)
			require.Equal(t, redacted, r.Text(redacted))
		}
	})
}

func TestRedactor(t *testing.T) {
	for _, c := range [][3]string{
		{"4000123456789017", "Card 4000 1234-5678 9017.", "Card [hidden:S]."},
		{"078-05-1120", "078051120", "[hidden:S]"},
		{"correct-horse-battery", "You typed correct-h…", "You typed [hidden:S]…"},
		{"correct-horse-battery", "correct-horse was kept", "[hidden:S] was kept"},
		{"correct-horse-battery", "correct answer", "correct answer"},
		{"pä55wörd", `p\u00e455w%F6rd`, "[hidden:S]"},
		{"123", "CVC 123, order 91234, a%20123", "CVC [hidden:S], order 91234, a%20[hidden:S]"},
		{"ada", "Canada, ada", "Canada, [hidden:S]"},
		{"password", "Password: password", "Password: [hidden:S]"},
		{"Password123", "Password", "Password"},
		{"hidden", "hidden [hidden:S]", "[hidden:S] [hidden:S]"},
		{"ada@example.com", "See example.com", "See example.com"},
		{" ", "a b", "a b"},
	} {
		assert.Equal(t, c[2], hiding(c[0]).Text(c[1]))
	}
}

func TestRedactorFindsATextInsideBase64(t *testing.T) {
	const secret = "s3cr3t?>~token"
	for _, user := range []string{"a:", "ab:", "abc:"} {
		for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			redacted := hiding(secret).Text(alphabet.EncodeToString([]byte(user + secret + "!")))
			assert.Regexp(t, `^.{0,6}\[hidden:S\].{0,5}$`, redacted)
		}
	}
}

func TestRedactorTakesTheLongerOfTwoTexts(t *testing.T) {
	r := hiding("tiger-lily")
	r.Add("Long", "tiger-lily-2027")
	assert.Equal(t, "[hidden:Long] [hidden:S]", r.Text("tiger-lily-2027 tiger-lily"))
}

func TestRedactedObservationHoldsNoSecret(t *testing.T) {
	const s = "zq-canary-1"
	node := &schemas.Node{
		Name: s, Text: s, Description: s, Value: s, Error: s, Look: s, Href: "https://" + s + ".test/", Options: []string{s},
		Form: &schemas.Form{Action: "/?" + s}, Hints: &schemas.Hints{ID: s, Field: s, TestID: s, Class: s},
	}
	seen := &schemas.Observation{
		URL: "https://a.test/?p=" + s, Title: s, Dialog: &schemas.Dialog{Message: s}, Tabs: []schemas.Tab{{URL: s, Title: s}},
		Documents: []schemas.Document{{URL: s, Origin: s, Limitations: []string{s}, Edits: []schemas.Edit{{Nodes: []*schemas.Node{node, nil}}}}},
	}
	hiding(s).Observation(seen)
	encoded, err := json.Marshal(seen)
	require.NoError(t, err)
	assert.NotContains(t, string(encoded), s)
}

func TestRedactorKeepsTheOriginInScope(t *testing.T) {
	seen := &schemas.Observation{URL: "https://acme-corp.test/acme-corp"}
	hiding("acme-corp").Observation(seen)
	assert.Equal(t, "https://acme-corp.test/[hidden:S]", seen.URL)
}

func FuzzRedactor(f *testing.F) {
	f.Add("pa%41ss\\u", "%25%e2%82 &#x; \\ud83d\\u")
	f.Fuzz(func(t *testing.T, secret, text string) {
		r := hiding(secret)
		r.Text(text)
		if utf8.ValidString(secret) && strings.TrimSpace(secret) != "" && !strings.Contains(r.Text(secret), Placeholder("S")) {
			t.Fatalf("%q was not hidden", secret)
		}
	})
}

func BenchmarkRedactObservation(b *testing.B) {
	nodes := make([]*schemas.Node, 50_000)
	for i := range nodes {
		nodes[i] = &schemas.Node{Name: fmt.Sprintf("Stainless kettle with a whistle, model %d", i), Href: "https://a.test/items/" + strconv.Itoa(i)}
	}
	seen := &schemas.Observation{URL: "https://a.test/", Documents: []schemas.Document{{Edits: []schemas.Edit{{Nodes: nodes}}}}}
	many := new(Redactor)
	for i := range 20 {
		many.Add("S", fmt.Sprintf("%correct-horse-battery", 'a'+i))
	}
	for name, r := range map[string]*Redactor{"empty": {}, "one secret": hiding("correct-horse-battery"), "twenty secrets": many} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r.Observation(seen)
			}
		})
	}
}
