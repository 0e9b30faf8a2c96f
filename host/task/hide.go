package task

import (
	"slices"

	"jevbrowser/host/lazy"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// privateLabel finds the labels of texts that are sensitive although the caller did not say so.
var privateLabel = lazy.Regexp(`(?i)\b(pass(word|wort|phrase|code)|kennwort|contraseña|senha|mot de passe|cvv|cvc|otp|card number|(one.time|security|verification) code|api key)\b|пароль|密码|パスワード|비밀번호`)

func hidesText(spec schemas.Spec) bool {
	return len(spec.Secrets) > 0 || slices.ContainsFunc(spec.Values, isSensitive) || slices.ContainsFunc(spec.Steps, typesPrivateText)
}

func isSensitive(value schemas.Value) bool {
	return value.Sensitive || privateLabel().MatchString(value.Label)
}

func typesPrivateText(step schemas.Step) bool {
	return step.Text != nil && step.Target != nil && privateLabel().MatchString(step.Target.Name)
}

// learn has the redactor mask a spec's secrets and sensitive texts from now on.
func learn(redactor *policy.Redactor, spec schemas.Spec) {
	add := func(label, text string) {
		if text != "" && !policy.HasPlaceholder(text) {
			redactor.Add(label, text)
		}
	}
	for _, secret := range spec.Secrets {
		add(secret.Label, secret.Text)
	}
	for _, value := range spec.Values {
		if isSensitive(value) {
			add(value.Label, value.Text)
		}
	}
	for _, step := range spec.Steps {
		if typesPrivateText(step) {
			add(step.Target.Name, *step.Text)
		}
	}
}

// shown gives a copy of the spec that a model may see and the store may keep.
func shown(redactor *policy.Redactor, spec schemas.Spec) schemas.Spec {
	hide := func(texts ...*string) {
		for _, text := range texts {
			*text = redactor.Text(*text)
		}
	}
	hide(&spec.Goal, &spec.URL, &spec.TabURLPrefix)
	spec.Plan = edited(spec.Plan, func(stage *string) { hide(stage) })
	spec.Checks = edited(spec.Checks, func(check *schemas.Check) { hide(&check.Value, &check.Name) })
	spec.Secrets = edited(spec.Secrets, func(secret *schemas.Secret) { secret.Text = "" })
	spec.Values = edited(spec.Values, func(value *schemas.Value) {
		if isSensitive(*value) && value.Text != "" {
			value.Text = policy.Placeholder(value.Label)
		}
		hide(&value.Text)
		value.Sensitive = value.Sensitive || policy.HasPlaceholder(value.Text)
	})
	spec.Steps = edited(spec.Steps, func(step *schemas.Step) {
		hide(&step.Option, &step.URL)
		if step.Text != nil {
			step.Text = new(redactor.Text(*step.Text))
		}
		if step.Check != nil {
			step.Check = new(*step.Check)
			hide(&step.Check.Value, &step.Check.Name)
		}
		for _, target := range []**schemas.Target{&step.Target, &step.To, &step.Next} {
			if *target != nil {
				*target = new(**target)
				hide(&(*target).Name, &(*target).Within)
			}
		}
	})
	return spec
}

func edited[Item any](items []Item, edit func(*Item)) []Item {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}
