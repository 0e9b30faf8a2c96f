package task

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"jevbrowser/host/decide/steps"
	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/host/recipe"
	"jevbrowser/host/verify"
	"jevbrowser/schemas"
)

const (
	defaultMaxSteps      = 60
	defaultMaxSeconds    = 300
	defaultMinConfidence = 0.55
)

// limits collects the first limit that is broken.
type limits struct{ err error }

func (l *limits) fail(format string, args ...any) {
	if l.err == nil {
		l.err = fmt.Errorf(format, args...)
	}
}

func (l *limits) check(field string, err error) {
	if err != nil {
		l.fail("%s: %w", field, err)
	}
}

func (l *limits) text(field, text string, least, most int) {
	if length := utf8.RuneCountInString(text); length < least || length > most {
		l.fail("%s has %d characters, and takes %d to %d", field, length, least, most)
	}
}

func (l *limits) count(field string, count, most int) {
	if count > most {
		l.fail("%s has %d entries, and takes at most %d", field, count, most)
	}
}

func (l *limits) number(field string, number, least, most int) {
	if number != 0 && (number < least || number > most) {
		l.fail("%s is %d, and goes from %d to %d", field, number, least, most)
	}
}

// validate refuses the fields that a caller gave, where they break a limit.
func validate(spec schemas.Spec) error {
	var l limits
	l.count("plan", len(spec.Plan), 12)
	l.count("values", len(spec.Values), 50)
	l.count("checks", len(spec.Checks), 30)
	l.count("secrets", len(spec.Secrets), 20)
	l.count("files", len(spec.Files), 20)
	l.count("allowOrigins", len(spec.AllowOrigins), 100)
	if l.err != nil {
		return l.err
	}
	l.text("goal", spec.Goal, 0, 8000)
	l.text("url", spec.URL, 0, 32000)
	l.text("tabUrlPrefix", spec.TabURLPrefix, 0, 2000)
	l.text("profile", spec.Profile, 0, 200)
	l.number("maxSteps", spec.MaxSteps, 1, steps.MaxSteps)
	l.number("maxSeconds", spec.MaxSeconds, 10, 3600)
	if threshold := spec.MinConfidence; threshold != nil && (*threshold < 0 || *threshold > 1) {
		l.fail("minConfidence is %g, and goes from 0 to 1", *threshold)
	}
	if !slices.Contains([]string{"", schemas.BrowserExtension, schemas.BrowserIsolated}, spec.Browser) {
		l.fail("browser is %q: use extension or isolated", page.Clip(spec.Browser, 40))
	}
	if spec.URL != "" {
		l.check("url", policy.CheckURL(spec.URL))
	}
	if spec.TabURLPrefix != "" && !strings.HasPrefix(spec.TabURLPrefix, "http://") && !strings.HasPrefix(spec.TabURLPrefix, "https://") {
		l.fail("tabUrlPrefix must start with http:// or https://")
	}
	if spec.SaveAs != "" {
		l.check("saveAs", recipe.CheckName(spec.SaveAs))
	}
	_, err := policy.NewScope("", spec.AllowOrigins)
	l.check("allowOrigins", err)
	for i, stage := range spec.Plan {
		l.text(fmt.Sprintf("plan[%d]", i), stage, 1, 600)
	}
	for i, check := range spec.Checks {
		l.check(fmt.Sprintf("checks[%d]", i), verify.Validate(check))
	}
	l.check("tools", schemas.CheckTools(spec.Tools))
	l.labelled(spec)
	return cmp.Or(l.err, steps.Validate(spec.Steps))
}

func (l *limits) labelled(spec schemas.Spec) {
	seen := map[string]bool{}
	label := func(list string, i int, label, place string) string {
		field, key := fmt.Sprintf("%s[%d]", list, i), list+" "+place+" "+page.Fold(label)
		l.text(field+".label", label, 1, 200)
		if seen[key] {
			l.fail("%s repeats the label %q: give each its own", field, page.Clip(label, 40))
		}
		seen[key] = true
		return field
	}
	for i, value := range spec.Values {
		l.text(label("values", i, value.Label, "")+".text", value.Text, 0, 4000)
	}
	for i, secret := range spec.Secrets {
		field := label("secrets", i, secret.Label, secret.Origin)
		l.text(field+".text", secret.Text, 1, 4000)
		address, err := url.Parse(secret.Origin)
		if err != nil || policy.CheckURL(secret.Origin) != nil || strings.Trim(address.Path, "/")+address.RawQuery+address.Fragment != "" {
			l.fail("%s.origin must be a bare origin, such as https://example.com", field)
		}
	}
	for i, file := range spec.Files {
		l.text(label("files", i, file.Label, "")+".path", file.Path, 1, 4000)
	}
}

var errNothingToDo = errors.New("give a goal, steps or a recipe")

func hasWork(spec schemas.Spec) bool {
	return strings.TrimSpace(spec.Goal) != "" || len(spec.Steps) > 0
}

// settled gives the spec with its defaults filled in.
func settled(spec schemas.Spec, caller schemas.Caller) schemas.Spec {
	spec.Browser = cmp.Or(spec.Browser, schemas.BrowserExtension)
	spec.MinConfidence = cmp.Or(spec.MinConfidence, caller.MinConfidence, new(defaultMinConfidence))
	spec.MaxSeconds = cmp.Or(spec.MaxSeconds, defaultMaxSeconds)
	spec.Secrets = slices.Clone(spec.Secrets)
	for i, secret := range spec.Secrets {
		spec.Secrets[i].Origin = policy.Origin(secret.Origin)
	}
	return spec
}

// stepBudget lets a long list of steps run to its end, unless the caller has set a limit.
func stepBudget(spec schemas.Spec, progress schemas.Progress) int {
	if spec.MaxSteps == 0 && len(spec.Steps) > 0 {
		return max(defaultMaxSteps, progress.Steps-progress.Asides+len(spec.Steps)-progress.StepsDone)
	}
	return cmp.Or(spec.MaxSteps, defaultMaxSteps)
}
