package policy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/page/pagetest"
)

func TestScope(t *testing.T) {
	for _, c := range []struct{ start, allow, inside, outside string }{
		{
			start:  "https://Example.com/a?b",
			inside: "https://example.com http://www.example.com/100% https://EXAMPLE.com:443/ https://evil.test@example.com/",
			outside: `https://a.example.com https://example.com.evil.test https://exampleXcom https://example.com:8443 https://example.com@evil.test
				https://evil.test\@example.com https://evil.test#@example.com ftp://example.com blob:https://example.com/1 about:blank`,
		},
		{start: "https://www.example.com", inside: "https://example.com", outside: "https://www.www.example.com"},
		{start: "https://www.github.io", inside: "https://www.github.io", outside: "https://github.io"},
		{start: "https://example.com:8443", inside: "https://example.com:8443 https://example.com", outside: "https://example.com:9"},
		{start: "http://127.0.0.1:81/", inside: "http://127.0.0.1:81/x", outside: "http://127.0.0.1:810 https://127.0.0.1:81 http://localhost:81"},
		{start: "http://localhost:3000", inside: "http://localhost:3000", outside: "http://localhost http://www.localhost:3000"},
		{start: "http://[0:0::1]:80/", inside: "http://[::1]/", outside: "http://[::2]/"},
		{start: "https://bücher.example", inside: "https://xn--bcher-kva.example", outside: "https://bucher.example"},
		{allow: "*.example.com", inside: "https://example.com http://a.b.example.com", outside: "https://notexample.com https://example.com.evil.test"},
		{allow: "https://*.example.co.uk", inside: "https://a.example.co.uk", outside: "http://a.example.co.uk https://other.co.uk"},
		{allow: "https://a.test/path b.test localhost:81", inside: "https://a.test http://www.b.test http://localhost:81", outside: "http://a.test http://localhost:82"},
		{allow: "*", inside: "https://a.test http://[::1]:9", outside: "file:///etc/hosts chrome://settings javascript:1"},
		{outside: "https://a.test about:blank"},
	} {
		scope, err := NewScope(c.start, strings.Fields(c.allow))
		require.NoError(t, err)
		for address := range strings.FieldsSeq(c.inside) {
			assert.True(t, scope.Allows(address), "%s by %s", address, scope.Pattern())
		}
		for address := range strings.FieldsSeq(c.outside) {
			assert.False(t, scope.Allows(address), "%s by %s", address, scope.Pattern())
		}
	}
}

func TestScopeRefusesEntries(t *testing.T) {
	for _, entry := range []string{"", "*.com", "*.co.uk", "*.github.io", "*.com.", "a.*.com", "*example.com", "*.127.0.0.1", "file:///", "a b", "a.test|.*", "https://*"} {
		_, err := NewScope("", []string{entry})
		assert.ErrorContains(t, err, "write it as", entry)
	}
}

func TestScopeOfAHostAllowsNoOther(t *testing.T) {
	host := rapid.StringMatching(`[a-c]{1,2}(\.[a-c]{1,2}){0,2}\.test`)
	rapid.Check(t, func(t *rapid.T) {
		start, other := host.Draw(t, "start"), host.Draw(t, "other")
		scope, err := NewScope("https://"+start, nil)
		require.NoError(t, err)
		require.Equal(t, start == other, scope.Allows("https://"+other+"/"+start))
	})
}

func TestCheckURL(t *testing.T) {
	require.NoError(t, CheckURL("HTTP://my_host.test:8080/a b?q=100%#x@y"))
	for address, cause := range map[string]string{
		"file:///etc/hosts": "file: addresses are refused", "chrome://settings": "chrome: addresses", "JavaScript:alert(1)": "javascript: addresses",
		"view-source:https://a.test": "view-source: addresses", "data:text/html,https://a.test": "data: addresses",
		"example.com": "must start with", "localhost:3000": "must start with", "https:a.test": "must start with", "": "must start with",
		"https://": "no valid host", "https://a.test:70000": "port", "https://a.test/\nb": "line break", "https://ada:hunter2@a.test": "password",
	} {
		err := CheckURL(address)
		require.ErrorContains(t, err, cause, address)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestSameSite(t *testing.T) {
	assert.True(t, SameSite("http://example.co.uk", "https://app.example.co.uk/x"))
	assert.False(t, SameSite("https://a.github.io", "https://b.github.io"))
	assert.False(t, SameSite("http://127.0.0.1:1", "http://127.0.0.1:2"))
	assert.False(t, SameSite("http://10.0.0.1", "http://11.0.0.1"))
	assert.False(t, SameSite("about:blank", "about:blank"))
}

func TestSignIn(t *testing.T) {
	for address, want := range map[string]bool{
		"https://login.id.test/": true, "https://a.test/users/sign_in?x": true, "https://a.test/#/login": true, "https://a.test/x?SAMLRequest=1": true,
		"https://a.test/authors": false, "https://a.test/blog?next=/login": false, "https://id.test/": false, "https://a.test/catalogin": false,
	} {
		assert.Equal(t, want, LooksLikeSignIn(address), address)
	}
	const form = "textbox \"Email\"\ntextbox \"Password\" private=password\nbutton \"Go\"\n"
	assert.True(t, SignInWall(pagetest.Parse(form)))
	assert.False(t, SignInWall(pagetest.Parse(form+`textbox "Again" private=password`)))
	assert.False(t, SignInWall(pagetest.Parse(form+strings.Repeat("link \"Story\"\n", 40))))
	assert.False(t, SignInWall(pagetest.Parse(`textbox "Email"`)))
}
