package policy

import (
	"cmp"
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/host/policy/lexicon"
	"jevbrowser/schemas"
)

// The reasons for a stop. Each can follow "because".
const (
	whyDestroys = "its words say that it deletes or ends something"
	whyCommits  = "its words say that it buys, sends or commits something"
	whyAnswers  = "it agrees to something that may not be undone"
	whyPays     = "it completes a payment"
	whySends    = "it sends a message"
	whyPassword = "it replaces a password"
	whyAddress  = "the address that it calls names a deletion, a payment or a message"
	whyDialog   = "it accepts the page's own question"
	whyKey      = "outside a text field this key deletes what is selected"
	whyBin      = "it drops something where things are deleted"
)

// Irreversible says why an action needs the user's word, or "" when it is free to go.
func Irreversible(p *page.Page, action schemas.Action) (why string) {
	target := targetOf(p, action)
	switch {
	case action.Op == schemas.OpAnswerDialog:
		return because(action.Accept, whyDialog)
	case action.Op == schemas.OpNavigate:
		return because(addressDestroys(action.URL), whyAddress)
	case action.Op == schemas.OpPress:
		return pressing(p, target, action.Key)
	case target == nil:
		return ""
	}
	switch action.Op {
	case schemas.OpClick, schemas.OpDoubleClick, schemas.OpSetChecked:
		return clicking(p, target)
	case schemas.OpSelect:
		return selecting(p, target, action.Option)
	case schemas.OpDrag:
		return dragging(p, target, p.Node(action.ToRef))
	case schemas.OpUpload:
		// What is no file input is clicked, to see whether it asks for a file.
		if target.InputType != "file" {
			return clicking(p, target)
		}
	case schemas.OpFill, schemas.OpFillSecret:
		// What is no field is clicked, to see whether it opens one.
		if !slices.Contains(target.Ops, schemas.OpFill) && !slices.Contains(target.Ops, schemas.OpFillSecret) && target.Role != "textbox" {
			return clicking(p, target)
		}
		// Typed key by key into a one-line field, a line break is Enter.
		if target.InputType != "" && strings.ContainsAny(action.Text, "\r\n") {
			return entering(p, target)
		}
	}
	return ""
}

func because(holds bool, why string) string {
	if holds {
		return why
	}
	return ""
}

// targetOf gives the node that takes the action's input, or nil.
func targetOf(p *page.Page, action schemas.Action) *schemas.Node {
	if action.Op == schemas.OpPress {
		return p.Node(cmp.Or(action.Ref, p.Focus))
	}
	return p.Node(action.Ref)
}

// selecting judges a choice that acts at once. Where a form waits for its button, that button is judged.
func selecting(p *page.Page, list *schemas.Node, option string) string {
	label := lexicon.Read(option)
	if list.Options == nil && list.Role != "combobox" && list.Role != "listbox" {
		// What opens a menu is clicked first, and then the entry.
		return cmp.Or(clicking(p, list), gravity(label))
	}
	if form := p.Closest(list, "form"); form != nil && defaultButton(p, form) != nil {
		return ""
	}
	return because(isCommand(list, label), gravity(label))
}

// isCommand tells an entry that does something from one that describes a choice, such as "Pay by card".
func isCommand(list *schemas.Node, entry lexicon.Label) bool {
	return entry.Leading && (entry.Meaning == lexicon.Destroys || list != nil && lexicon.Has(list.Name, lexicon.Actions))
}

func dragging(p *page.Page, source, destination *schemas.Node) string {
	const maxWords = 5
	if destination == nil {
		return ""
	}
	if name := destination.Name; len(page.Words(name)) <= maxWords &&
		(destination.Kind != schemas.KindText && p.Closest(destination, itemRoles...) == nil || len(page.Words(name)) == 1 || lexicon.Has(name, lexicon.Gesture)) &&
		(lexicon.Has(name, lexicon.Bin) || showsBin(name) || lexicon.Read(name).Meaning == lexicon.Destroys) {
		return whyBin
	}
	for _, node := range [...]*schemas.Node{source, destination} {
		if lexicon.Has(node.Name, lexicon.Gesture) {
			if label := lexicon.Read(node.Name); label.Meaning >= lexicon.Final {
				return cmp.Or(gravity(label), whyAnswers)
			}
		}
	}
	return ""
}

// gravity gives the reason that words are by themselves, or "".
func gravity(label lexicon.Label) string {
	switch label.Meaning {
	case lexicon.Destroys, lexicon.Removes:
		return whyDestroys
	case lexicon.Commits, lexicon.MayCommit:
		return whyCommits
	}
	return ""
}
