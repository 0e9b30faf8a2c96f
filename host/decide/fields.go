package decide

import (
	"fmt"
	"slices"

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
