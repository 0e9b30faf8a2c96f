package decide

import (
	"fmt"
	"slices"
	"strings"

	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// MaxAlternatives is how many moves a decision offers to the caller.
const MaxAlternatives = 5

// Takes says whether the page gives evidence that an operation works on a control. It is stricter than a
// lookup by name, since nobody has asked for this control.
func Takes(node *schemas.Node, op schemas.Op) bool {
	if op == schemas.OpFill || op == schemas.OpFillSecret {
		if node.ReadOnly || node.Role == "combobox" && !slices.Contains(node.Ops, schemas.OpFill) {
			return false
		}
	}
	if op == schemas.OpSetChecked && node.Checked == nil {
		return false
	}
	return node.Kind == schemas.KindControl && locate.Suits(node, op)
}

var editOps = []schemas.Op{schemas.OpFill, schemas.OpFillSecret, schemas.OpSelect, schemas.OpSetChecked, schemas.OpUpload}

// Edits says whether an operation only changes a field.
func Edits(op schemas.Op) bool { return slices.Contains(editOps, op) }

// IsField says whether a control holds a text, an option, a tick or a file.
func IsField(node *schemas.Node) bool {
	return slices.ContainsFunc(editOps, func(op schemas.Op) bool { return Takes(node, op) })
}

// IsChecked says whether a box or radio button is ticked.
func IsChecked(node *schemas.Node) bool { return node.Checked != nil && *node.Checked }

// On gives a step that is aimed at a node.
func On(node *schemas.Node, step schemas.Step) schemas.Step {
	step.Target = &schemas.Target{Ref: node.Ref}
	return step
}

// Searches says whether a field is a search box, by its role, its form or its name.
func Searches(p *page.Page, field *schemas.Node) bool {
	return field.Role == "searchbox" || p.Closest(field, "search") != nil ||
		slices.ContainsFunc(page.Words(field.Name), func(word string) bool {
			return slices.Contains([]string{"search", "query", "keyword", "keywords", "find"}, word)
		})
}

// Needs is the stop for a field whose value, secret or file the caller has not given.
func Needs(field *schemas.Node) *Stop {
	reason, list := schemas.NeedsValue, "values"
	switch {
	case field.Private != "":
		reason, list = schemas.NeedsSecret, "secrets"
	case Takes(field, schemas.OpUpload):
		reason, list = schemas.NeedsFile, "files"
	}
	return &Stop{
		Reason: reason, Ref: field.Ref, Label: field.Name,
		Message: fmt.Sprintf("Nothing was given for %s. Add it to %s and resume.", page.Label(field), list),
	}
}

// MaySearch says whether a field could be a search box with another name: plain text that no form posts.
func MaySearch(p *page.Page, field *schemas.Node) bool {
	return (field.InputType == "" || field.InputType == "text") && field.Private == "" && OnlyReads(p.Closest(field, "form", "search"))
}

// OnlyReads says whether a form, if there is one, is of the kind that looks something up.
func OnlyReads(form *schemas.Node) bool {
	return form == nil || form.Form == nil || strings.EqualFold(form.Form.Method, "get")
}
