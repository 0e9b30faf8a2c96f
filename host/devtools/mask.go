package devtools

import (
	"regexp"

	"jevbrowser/host/lazy"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

const (
	masked = "[hidden]"
	// minCookieBytes leaves values such as "dark" or "true" alone, which are no credential and are everywhere.
	minCookieBytes = 8
	privateName    = `[\w.-]*(?:cookie|authoriz|authent|passw|pwd|secret|token|api[_-]?key|access[_-]?key|session|csrf|xsrf|signature|credential|cvv|cvc|card[_-]?num|jwt)[\w.-]*|otp|pass|pin|card`
	// privateParameter adds the names that are credentials in an address or a form, but everyday words in JSON.
	privateParameter = privateName + `|auth|key|sig|code`
)

var (
	privateHeader = lazy.Regexp(`(?i)^(?:x-)?(?:` + privateName + `)$|-auth\b|-key$`)
	// Each pattern's first group is what stands before a private value.
	privateValues = []func() *regexp.Regexp{
		lazy.Regexp(`(?i)((?:^|[?&#;\s"])(?:` + privateParameter + `)=)[^&#;\s"]+`),
		lazy.Regexp(`(?i)(\\?"(?:` + privateName + `)\\?"\s*:\s*\\?")(?:[^"\\]|\\[^"])+`),
		lazy.Regexp(`(?i)(name="(?:` + privateParameter + `)"\r\n\r\n)[^\r]+`),
		lazy.Regexp(`(\b(?:Bearer|Basic) )[\w.~+/=-]{8,}`),
	}
)

// masker hides the task's secrets, the page's cookies, and values whose name marks them as credentials.
type masker struct {
	task    *policy.Redactor
	cookies policy.Redactor
}

func newMasker(task *policy.Redactor, cookies []string) *masker {
	m := &masker{task: task}
	for _, value := range cookies {
		if len(value) >= minCookieBytes {
			m.cookies.Add("cookie", value)
		}
	}
	return m
}

func (m *masker) mask(texts ...*string) {
	for _, text := range texts {
		*text = m.cookies.Text(m.task.Text(*text))
		for _, pattern := range privateValues {
			*text = pattern().ReplaceAllString(*text, "${1}"+masked)
		}
	}
}

func (m *masker) maskDetail(detail *schemas.RequestDetail) {
	m.mask(&detail.URL, &detail.RequestBody, &detail.Body)
	for _, headers := range []map[string]string{detail.RequestHeaders, detail.ResponseHeaders} {
		for name, value := range headers {
			if m.mask(&value); privateHeader().MatchString(name) {
				value = masked
			}
			headers[name] = value
		}
	}
}
