package jev

import (
	"fmt"
	"slices"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/host/provider"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

const (
	// A step's request spends so many bytes on fields for each control of its view's budget, and lists so many
	// entries for a field. The rest can be asked for.
	fieldBytes = 300
	maxEntries = 50
	maxEndings = 8
	maxHinted  = 6
)

// field is one thing to fill in: a control, or a group of radio buttons.
type field struct {
	nodes []*schemas.Node
	title string
	// hint tells, in the list of actions, what the field would get.
	hint string
	// offers is empty for a field that the step's request does not ask about.
	offers []offer
	answer ranking
}

func (f *field) id() string { return "field_" + f.nodes[0].Ref }

// form holds the fields that are filled in together.
type form struct {
	// group is the form or dialog. It is nil for the fields that stand in none.
	group  *schemas.Node
	fields []*field
	// partial says that some of its fields did not fit the request.
	partial bool
	// endings are what could follow once it is filled in. The first is to look again.
	endings []offer
	ending  ranking
}

func (f *form) id() string { return "after_" + f.fields[0].id() }

func (f *form) names() string {
	const named = 4
	var names []string
	for _, one := range f.fields[:min(named, len(f.fields))] {
		names = append(names, fmt.Sprintf("%q", page.Clip(one.nodes[0].Name, maxTextBytes)))
	}
	if len(f.fields) > named {
		names = append(names, "and the rest of that form")
	}
	return strings.Join(names, ", ")
}

func (f *form) read(answers map[string]provider.Answer) {
	for _, one := range f.fields {
		if len(one.offers) > 0 {
			one.answer = rank(answers[one.id()], one.offers)
		}
	}
	if len(f.endings) > 0 {
		f.ending = rank(answers[f.id()], f.endings)
	}
}

func groupOf(p *page.Page, node *schemas.Node) *schemas.Node {
	return p.Closest(node, "form", "search", "dialog", "alertdialog")
}

func (r *round) fieldOf(node *schemas.Node) (*form, *field) {
	for _, f := range r.forms {
		for _, one := range f.fields {
			if slices.Contains(one.nodes, node) {
				return f, one
			}
		}
	}
	return nil, nil
}

func (t *turn) formsInView() []*form {
	var forms []*form
	named := map[string]bool{}
	for _, node := range t.view.Nodes {
		if !decide.IsField(node) || node.Disabled {
			continue
		}
		group := groupOf(t.Page, node)
		at := slices.IndexFunc(forms, func(f *form) bool { return f.group == group })
		if at < 0 {
			at, forms = len(forms), append(forms, &form{group: group})
		}
		f := forms[at]
		if i := slices.IndexFunc(f.fields, func(one *field) bool { return sameRadioGroup(one.nodes[0], node) }); i >= 0 {
			f.fields[i].nodes = append(f.fields[i].nodes, node)
			continue
		}
		f.fields = append(f.fields, &field{nodes: []*schemas.Node{node}})
		named[plain(node.Name)] = true
	}
	labels := t.labels(t.view.Nodes)
	room := fieldBytes * t.view.Budget.Controls
	for _, f := range forms {
		f.partial = slices.ContainsFunc(t.view.Hidden, func(node *schemas.Node) bool { return decide.IsField(node) && groupOf(t.Page, node) == f.group })
		f.endings = t.endings(f, labels)
		for _, one := range f.fields {
			one.title = t.title(one, labels)
			switch {
			case t.settled(one):
			case room <= 0:
				f.partial = true
			default:
				t.offerEntries(one, named)
				room -= len(askField) + len(one.title) + sizeOf(one.offers)
			}
		}
	}
	return forms
}

func sameRadioGroup(a, b *schemas.Node) bool {
	if !isRadio(a) || !isRadio(b) {
		return false
	}
	if a.Hints != nil && b.Hints != nil && a.Hints.Field+b.Hints.Field != "" {
		return a.Hints.Field == b.Hints.Field
	}
	return a.Parent == b.Parent
}

func (t *turn) title(one *field, labels map[*schemas.Node]string) string {
	node := one.nodes[0]
	title := labels[node]
	if isRadio(node) {
		title = fmt.Sprintf("the radio buttons that begin with %q", page.Clip(node.Name, maxTextBytes))
	}
	if group := t.Page.Closest(node, "group", "radiogroup"); group != nil && group.Name != "" {
		title += fmt.Sprintf(" under %q", page.Clip(group.Name, maxTextBytes))
	}
	title += " [" + node.Ref + "]"
	switch ticked := slices.IndexFunc(one.nodes, decide.IsChecked); {
	case ticked >= 0 && isRadio(node):
		return title + fmt.Sprintf(", now set to %q", page.Clip(one.nodes[ticked].Name, maxTextBytes))
	case ticked >= 0:
		return title + ", now ticked"
	case node.Checked != nil:
		return title + ", now unticked"
	case node.Value != "":
		return title + fmt.Sprintf(", now holding %q", page.Clip(node.Value, maxTextBytes))
	case node.Filled:
		return title + ", now filled in"
	}
	return title + ", now empty"
}

// offerEntries lists the likely entries of a field. A supply whose label names another field is left to that
// one, which keeps a form's request about linear in its size.
func (t *turn) offerEntries(one *field, named map[string]bool) {
	node := one.nodes[0]
	if opOf(node) == schemas.OpSetChecked {
		var toggles []offer
		for _, box := range one.nodes {
			if !isRadio(box) || !decide.IsChecked(box) {
				toggles = append(toggles, toggle(box, page.Label(box)))
			}
		}
		if toggles = t.allowed(toggles); len(toggles) > 0 {
			one.offers = append([]offer{leave}, toggles...)
		}
		return
	}
	supplies, name, terms := t.supplies(node), plain(node.Name), view.NewTerms(node.Name)
	own := slices.IndexFunc(supplies, func(s supply) bool { return s.name == name })
	if own >= 0 && supplies[own].step.Value != "" && supplies[own].text == node.Value {
		return
	}
	if own >= 0 && len(node.Options) == 0 && node.Value == "" && !node.Filled {
		one.hint = ": " + supplies[own].label
	}
	entries := t.entriesFrom(node, slices.DeleteFunc(supplies, func(s supply) bool {
		if own >= 0 {
			return s.name != name && (named[s.name] || len(terms.In(s.name)) == 0)
		}
		return named[s.name] && len(terms.In(s.name)) == 0
	}))
	if len(node.Options) > 0 {
		for _, entry := range shortlist(entries, t.view.Terms, maxHinted) {
			one.hint += "," + strings.TrimPrefix(entry.label, "select")
		}
		one.hint = strings.Replace(one.hint, ",", ", such as", 1)
	}
	one.offers = append([]offer{leave}, shortlist(entries, t.view.Terms, maxEntries)...)
	if len(entries) > maxEntries {
		one.offers = append(one.offers, offer{key: "more", label: "select one of its other options, which are not listed here", means: unlisted})
	} else {
		one.offers = append(one.offers, notGiven)
	}
}

// endings lists the ways to send a form. A disabled button is among them, since filling in may enable it.
func (t *turn) endings(f *form, labels map[*schemas.Node]string) []offer {
	var senders, others []offer
	for _, node := range t.view.Nodes {
		switch {
		case node.Role != "button" || groupOf(t.Page, node) != f.group || decide.IsField(node):
		case node.Submits:
			senders = append(senders, t.click(node, labels[node]))
		default:
			others = append(others, t.click(node, labels[node]))
		}
	}
	endings := shortlist(senders, t.view.Terms, maxEndings)
	endings = append(endings, shortlist(others, t.view.Terms, maxEndings-len(endings))...)
	for _, one := range f.fields {
		if node := one.nodes[0]; len(senders) == 0 && opOf(node) == schemas.OpFill && (len(f.fields) == 1 || decide.Searches(t.Page, node)) {
			endings = append(endings, pressEnter(node, labels[node]))
		}
	}
	if endings = t.allowed(endings); len(endings) == 0 {
		return nil
	}
	return append([]offer{{key: "look", label: "none of these yet: look again first", means: nothing}}, endings...)
}
