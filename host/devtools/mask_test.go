package devtools

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

func TestValuesWithPrivateNamesAreMasked(t *testing.T) {
	m := newMasker(new(policy.Redactor), []string{"dark", "s3ssion-value"})
	for text, want := range map[string]string{
		"/cb?code=abc&page=2&access_token=xyz#x":           "/cb?code=[hidden]&page=2&access_token=[hidden]#x",
		"user=ada&password=a%20b":                          "user=ada&password=[hidden]",
		`{"apiKey": "k", "code": "E42", "author": "Ada"}`:  `{"apiKey": "[hidden]", "code": "E42", "author": "Ada"}`,
		`"{\"refresh_token\":\"r\",\"n\":\"1\"}"`:          `"{\"refresh_token\":\"[hidden]\",\"n\":\"1\"}"`,
		"name=\"pin\"\r\n\r\n1234\r\n":                     "name=\"pin\"\r\n\r\n[hidden]\r\n",
		"sent Bearer abc.def.ghi in a dark theme":          "sent Bearer [hidden] in a dark theme",
		"id s3ssion-value":                                 "id [hidden:cookie]",
		"/search?q=monkey&keyboard=us&footprint=1&sort=up": "/search?q=monkey&keyboard=us&footprint=1&sort=up",
	} {
		m.mask(&text)
		assert.Equal(t, want, text)
	}
}

func TestOnlyThisMachineIsLocal(t *testing.T) {
	for address, want := range map[string]bool{
		"http://localhost:3000/": true, "http://app.localhost/": true, "http://127.0.0.2/": true, "http://[::1]:80/": true,
		"https://localhost.example.com/": false, "http://127.0.0.1.example.com/": false, "http://192.168.1.2/": false,
	} {
		assert.Equal(t, want, IsLocal(address), address)
	}
}

func TestPagesOfATextFitAndJoinUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		parts := split(text, 20, 40)
		assert.Equal(t, text, strings.Join(parts, ""))
		for _, part := range parts {
			assert.LessOrEqual(t, schemas.ReplyCost(part)-schemas.ReplyCost(""), 40)
		}
	})
}
