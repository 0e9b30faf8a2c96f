package jev

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/host/page"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

const (
	maxTextBytes = 100
	maxOwnTexts  = 12
)

var (
	number = regexp.MustCompile(`(?:\B-)?\d+(?:[.,]\d+)*`)

	leave    = offer{key: "leave", label: "leave unchanged", means: nothing}
	notGiven = offer{key: "missing", label: "must be filled, but nothing listed fits", means: missing}
)

func isRadio(node *schemas.Node) bool { return node.Role == "radio" || node.Role == "menuitemradio" }

// opOf gives the operation that changes a field.
func opOf(node *schemas.Node) schemas.Op {
	switch {
	case decide.Takes(node, schemas.OpUpload):
		return schemas.OpUpload
	case decide.Takes(node, schemas.OpSetChecked):
		return schemas.OpSetChecked
	case len(node.Options) == 0 && decide.Takes(node, schemas.OpFill):
		return schemas.OpFill
	}
	return schemas.OpSelect
}

func toggle(node *schemas.Node, label string) offer {
	verb := "tick "
	if isRadio(node) {
		verb = "choose "
	} else if decide.IsChecked(node) {
		verb = "untick "
	}
	return offerOn(node, schemas.Step{Op: schemas.OpSetChecked, Checked: new(!decide.IsChecked(node))}, verb+label)
}

// supply is a value, secret or file of the caller's, as an offer for one field.
type supply struct {
	offer
	// name is the caller's label in plain form, and text what a field shows once it holds a value.
	name, text string
}

// supplies gives all that the caller gave and that a field could take.
func (t *turn) supplies(node *schemas.Node) []supply {
	var all []supply
	add := func(kind, name, text, label string, step schemas.Step) {
		key := fmt.Sprintf("%s_%d", kind, len(all)+1)
		all = append(all, supply{offer{key: key, label: label, step: decide.On(node, step), node: node}, plain(name), text})
	}
	op := opOf(node)
	if op == schemas.OpUpload {
		for _, file := range t.Spec.Files {
			add("file", file.Label, "", fmt.Sprintf("upload the file %q", file.Label), schemas.Step{Op: op, File: file.Label})
		}
		return all
	}
	for _, value := range t.Spec.Values {
		// A native list offers its own options, but a sensitive value cannot be seen among them.
		if len(node.Options) == 0 || value.Sensitive {
			add("value", value.Label, value.Text, "enter "+view.Value(value), schemas.Step{Op: op, Value: value.Label})
		}
	}
	for _, secret := range t.Spec.Secrets {
		if op == schemas.OpFill && t.fitForSecret(node, secret.Label) {
			add("secret", secret.Label, "", fmt.Sprintf("enter the secret %q", secret.Label), schemas.Step{Op: schemas.OpFillSecret, Secret: secret.Label})
		}
	}
	return all
}

// fitForSecret keeps a page from talking the model into typing a secret where others can read it.
func (t *turn) fitForSecret(node *schemas.Node, label string) bool {
	return node.Private != "" || page.HasPhrase(plain(node.Name), plain(label)) ||
		!slices.ContainsFunc(page.Words(label), func(word string) bool { return slices.Contains(passwordWords, word) }) &&
			t.Page.Closest(node, "form") != nil && slices.ContainsFunc(t.Page.Subtree(t.Page.Closest(node, "form")), isPrivate)
}

var passwordWords = []string{"password", "passphrase", "pass", "pin", "token", "key", "secret"}

func isPrivate(node *schemas.Node) bool { return node.Private != "" }

// plain is a name in the form in which a label and a field's name are the same.
func plain(name string) string { return strings.Join(page.Words(name), " ") }

func shareWords(a, b string) bool { return len(view.NewTerms(a).In(b)) > 0 }

// related gives the supplies whose label has a word of the field's name.
func (t *turn) related(node *schemas.Node) []supply {
	return slices.DeleteFunc(t.supplies(node), func(s supply) bool { return !shareWords(s.name, node.Name) })
}

// entries gives all that could be entered in a text field, list or file field.
func (t *turn) entries(node *schemas.Node) []offer {
	return t.entriesFrom(node, t.supplies(node))
}

func (t *turn) entriesFrom(node *schemas.Node, supplies []supply) []offer {
	var offers []offer
	for _, s := range supplies {
		if s.step.Value == "" || s.text != node.Value {
			offers = append(offers, s.offer)
		}
	}
	for i, option := range node.Options {
		if option != node.Value {
			offers = append(offers, offer{
				key: "option_" + strconv.Itoa(i+1), label: fmt.Sprintf("select %q", page.Clip(option, maxTextBytes)),
				step: decide.On(node, t.selecting(node, option)), node: node,
			})
		}
	}
	for i, text := range t.ownTexts(node) {
		offers = append(offers, offer{
			key: "text_" + strconv.Itoa(i+1), label: fmt.Sprintf("enter %q", page.Clip(text, maxTextBytes)),
			step: decide.On(node, schemas.Step{Op: schemas.OpFill, Text: &text}), node: node,
		})
	}
	if opOf(node) == schemas.OpFill && node.Value != "" && node.Role != "slider" {
		offers = append(offers, offer{key: "clear", label: "empty it", step: decide.On(node, schemas.Step{Op: schemas.OpFill, Text: new("")}), node: node})
	}
	return t.allowed(offers)
}

// selecting names the caller's value where the option is that value, so that a recipe gets it as a parameter.
func (t *turn) selecting(node *schemas.Node, option string) schemas.Step {
	for _, value := range t.Spec.Values {
		if value.Text == option && shareWords(value.Label, node.Name) {
			return schemas.Step{Op: schemas.OpSelect, Value: value.Label}
		}
	}
	return schemas.Step{Op: schemas.OpSelect, Option: option}
}

// ownTexts gives the goal's own words that a field could take: its quotations, its numbers and, with no
// values given, what it may be searching for.
func (t *turn) ownTexts(node *schemas.Node) []string {
	if opOf(node) != schemas.OpFill || node.Private != "" {
		return nil
	}
	var texts []string
	searches := len(t.Spec.Values) == 0 && t.takesQuery(node)
	for _, clause := range t.orders {
		texts = append(texts, clause.Quotations()...)
		if node.Role == "slider" || node.Role == "spinbutton" {
			texts = append(texts, number.FindAllString(clause.Between(0, len(clause.Words)), -1)...)
		}
		if searches {
			texts = append(texts, clause.Topics()...)
		}
	}
	if searches && len(texts) == 0 && t.Spec.Goal != "" {
		texts = append(texts, t.Spec.Goal)
	}
	seen := map[string]bool{"": true, page.Fold(node.Value): true}
	for _, value := range t.Spec.Values {
		seen[page.Fold(value.Text)] = true
	}
	texts = slices.DeleteFunc(texts, func(text string) bool {
		known := seen[page.Fold(text)]
		seen[page.Fold(text)] = true
		return known
	})
	return texts[:min(len(texts), maxOwnTexts)]
}

func (t *turn) takesQuery(node *schemas.Node) bool {
	return decide.Searches(t.Page, node) ||
		slices.ContainsFunc(t.orders, func(c goal.Clause) bool { return c.Verb == goal.Search }) && decide.MaySearch(t.Page, node)
}
