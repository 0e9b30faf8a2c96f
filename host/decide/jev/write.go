package jev

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/host/provider/textmodel"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

const (
	maxWrittenBytes = 2000

	askText = `A program fills in one field of a web form for a user. Write the text for "field" that "goal" states or plainly implies.
Answer {"text": "...", "personal": false}. Set "personal" to true if the field asks for a secret or for personal data,
such as a name, an address, contact details, a date of birth, or an account, card or identity number.
Set "text" to "" if it is personal, or if the goal does not settle the text. Invent no facts.`
)

var (
	personalWords = view.NewTerms(`name firstname lastname surname username user login email mail phone telephone tel mobile fax
		address street zip zipcode postcode postal birth birthday birthdate dob age gender sex nationality passport ssn social tax vat
		id identity licence license insurance account iban bic swift routing card cvv cvc expiry password passphrase pin otp code
		token key secret security signature salary income`)
	// identifier matches what looks like an email address, or a phone, card or account number.
	identifier = regexp.MustCompile(`\S+@\S+|\d(?:[ -]?\d){8,}`)
)

func personal(field *schemas.Node) bool {
	words := field.Name + " " + field.Description
	if field.Hints != nil {
		words += " " + field.Hints.Field + " " + field.Hints.ID
	}
	return field.Private != "" || slices.Contains([]string{"email", "tel", "password"}, field.InputType) || len(personalWords.In(words)) > 0
}

// write has the text model write what the goal implies for a field. It gives "" where the caller must be asked.
// The model sees the goal and the field, and neither the page's text nor the caller's values.
func (t *turn) write(ctx context.Context, field *schemas.Node) (string, error) {
	if t.options.TextModel.URL == "" || opOf(field) != schemas.OpFill || personal(field) {
		return "", nil
	}
	var answer struct {
		Text     string `json:"text"`
		Personal bool   `json:"personal"`
	}
	input := map[string]any{"goal": t.Spec.Goal, "plan": t.Spec.Plan, "field": page.Describe(field), "pageTitle": t.view.State.Page.Title}
	if !t.maySend() {
		return "", errSpent
	}
	t.usage.Requests++
	if err := textmodel.New(t.options.TextModel).Ask(ctx, askText, input, &answer); err != nil {
		return "", err
	}
	text := strings.TrimSpace(answer.Text)
	invented := slices.ContainsFunc(identifier.FindAllString(text, -1), func(found string) bool { return !strings.Contains(t.brief, found) })
	if answer.Personal || invented || len(text) > maxWrittenBytes || text == field.Value {
		return "", nil
	}
	return text, nil
}
