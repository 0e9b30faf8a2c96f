package policy

import (
	"cmp"
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/host/policy/lexicon"
	"jevbrowser/schemas"
)

// pressing judges a key or chord by what it does at the focus, which may be nil.
func pressing(p *page.Page, focus *schemas.Node, chord string) string {
	parts := strings.Split(strings.ToLower(chord), "+")
	modifiers, key := parts[:len(parts)-1], parts[len(parts)-1]
	typing := focus != nil && isField(focus)
	switch key {
	case "delete", "del", "backspace":
		return because(!typing && (focus == nil || focus.InputType == ""), whyKey)
	case " ", "space", "spacebar":
		if focus != nil && focus.Role != "link" {
			return clicking(p, focus)
		}
	case "enter", "return", "numpadenter", "\n", "\r":
		isShortcut := slices.ContainsFunc(modifiers, func(held string) bool { return held != "shift" })
		switch {
		case typing && focus.InputType == "" && len(modifiers) > 0:
			// In a text area Shift makes a new line, and Control is the usual way to send.
			return because(isShortcut, whySends)
		case focus == nil || focus.Kind == schemas.KindGroup && slices.Contains(dialogRoles, focus.Role):
			return defaultAnswer(p, cmp.Or(focus, p.Modal()))
		case typing || focus.Checked != nil || focus.InputType != "" && !isButton(focus):
			return entering(p, focus)
		default:
			return clicking(p, focus)
		}
	}
	return ""
}

// defaultAnswer judges Enter in a dialog as the gravest of its buttons.
func defaultAnswer(p *page.Page, dialog *schemas.Node) string {
	if dialog == nil {
		return ""
	}
	for _, node := range p.Subtree(dialog) {
		if isButton(node) {
			if why := clicking(p, node); why != "" {
				return why
			}
		}
	}
	return ""
}

// entering judges Enter in a field as the button that it stands for.
func entering(p *page.Page, field *schemas.Node) string {
	if isSearch(p, field) {
		return ""
	}
	if isComposer(field) {
		return whySends
	}
	if form := p.Closest(field, "form"); form != nil {
		if button := defaultButton(p, form); button != nil {
			return clicking(p, button)
		}
		if why := sceneOf(p, field).agreeing(lexicon.Final); why != "" {
			return why
		}
	}
	if button := nextButton(p, field); button != nil {
		return clicking(p, button)
	}
	return defaultAnswer(p, p.Closest(field, dialogRoles...))
}

// defaultButton gives the first button that submits a form, which may stand outside it.
func defaultButton(p *page.Page, form *schemas.Node) *schemas.Node {
	for _, node := range p.Nodes {
		if !node.Submits {
			continue
		}
		if own := p.Closest(node, "form"); own == form || own == nil && node.Form != nil && form.Form != nil && *node.Form == *form.Form {
			return node
		}
	}
	return nil
}

func isSearch(p *page.Page, field *schemas.Node) bool {
	if form := p.Closest(field, "form"); form != nil && defaultButton(p, form) != nil {
		return false
	}
	return field.Role == "searchbox" || p.Closest(field, "search") != nil || lexicon.Read(field.Name).Meaning == lexicon.Harmless
}

// nextButton gives the button that follows a field and its fellows, passing over a "Cancel".
func nextButton(p *page.Page, field *schemas.Node) *schemas.Node {
	const reach = 8
	after := p.Nodes[p.Position(field.Ref)+1:]
	for _, node := range after[:min(reach, len(after))] {
		if node.Role == "heading" || node.Kind == schemas.KindGroup && node.Role != "group" {
			break
		}
		if isButton(node) && node.Parent == field.Parent && readControl(node).Meaning != lexicon.Cancels {
			return node
		}
	}
	return nil
}
