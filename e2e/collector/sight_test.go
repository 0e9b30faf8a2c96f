package collector

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

// On a large page, like elements share their styles. Each rule here hides some of them.
func TestLikeElementsThatARuleTellsApart(t *testing.T) {
	const rules = `<style>
		p:nth-child(350), #p351, [data-n="352"], [DATA-N^="353"], #p354 + p, p:has(> [data-m="356"]) b,
		.a\:b > :is(:nth-child(358)), .list > :not(:nth-child(-n + 398)) { color: white }
		.list { & > :nth-child(360) { font-size: 0 } }
		@media screen { #\70 361 ~ p:nth-child(-n + 364) { text-indent: -9999px } }</style>`
	hidden := map[int]bool{349: true, 351: true, 352: true, 353: true, 355: true, 356: true, 357: true, 359: true, 362: true, 363: true, 370: true, 398: true, 399: true}
	var want []string
	for i := range 400 {
		if !hidden[i] {
			want = append(want, fmt.Sprint("line", i))
		}
	}
	html := repeated(rules+`<div class="list a:b">`, `<p id="p#" data-n="#"><b data-m="#">line#</b></p>`, 400) +
		`</div><script>$('p370').animate({ color: 'white' }, { duration: 0, fill: 'forwards' })</script>`
	assert.Equal(t, want, strings.Fields(openHTML(t, html).text()))
}

func TestChallenges(t *testing.T) {
	const answer = `<textarea hidden name="g-recaptcha-response">%s</textarea>`
	cases := []struct {
		name, html string
		challenge  bool
	}{
		{"a widget", `<div class="g-recaptcha" data-sitekey="k" style="height:78px"></div>` + fmt.Sprintf(answer, ""), true},
		{"a solved widget", `<div class="g-recaptcha" data-sitekey="k" style="height:78px"></div>` + fmt.Sprintf(answer, "token"), false},
		{"a frame", `<iframe src="/turnstile/widget"></iframe>`, true},
		{"a waiting page", `<form id="challenge-form">Checking your browser</form>`, true},
		{"a picture to copy", `<input name="captcha" aria-label="Letters">`, true},
		{"a badge", `<iframe src="/recaptcha/anchor?size=invisible"></iframe><button class="g-recaptcha" data-sitekey="k">Send</button>`, false},
		{"a hidden widget", `<div data-sitekey="k" hidden>Check</div>`, false},
		{"an article", `<h1>How a CAPTCHA asks you to verify that you are human</h1><input aria-label="Search">`, false},
	}
	sources := map[string]string{"/": "Start"}
	for i, c := range cases {
		sources[fmt.Sprint("/", i)] = c.html
	}
	site := rig.Serve(t, sources)
	b := open(t, site.URL)
	for i, c := range cases {
		b.act(schemas.Action{Op: schemas.OpNavigate, URL: fmt.Sprint(site.URL, "/", i)})
		assert.Equal(t, c.challenge, b.page.Challenge, c.name)
	}
}
