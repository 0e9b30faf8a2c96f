package policy

import (
	"cmp"
	"slices"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/host/policy/lexicon"
	"jevbrowser/schemas"
)

var (
	dialogRoles = []string{"dialog", "alertdialog"}
	itemRoles   = []string{"row", "listitem", "card", "article"}
	holderRoles = slices.Concat(dialogRoles, itemRoles, []string{"form", "search"})
)

// scene is what stands around a control and says what a bare word on it would do.
type scene struct {
	page    *page.Page
	control *schemas.Node
	// dialog and form hold the control, or are nil.
	dialog, form *schemas.Node
	// nodes are those of its form, dialog or item, or else those near it.
	nodes []*schemas.Node
}

func sceneOf(p *page.Page, control *schemas.Node) scene {
	return scene{p, control, p.Closest(control, dialogRoles...), p.Closest(control, "form"), surroundings(p, control)}
}

// surroundings gives the nodes of the form, dialog or item that holds the node, or else those near it.
func surroundings(p *page.Page, node *schemas.Node) []*schemas.Node {
	const before, after = 20, 4
	if holder := p.Closest(node, holderRoles...); holder != nil {
		return p.Subtree(holder)
	}
	at := p.Position(node.Ref)
	return p.Nodes[max(0, at-before):min(len(p.Nodes), at+after)]
}

// agreeing judges a control whose own words do not say what it does.
func (s scene) agreeing(meaning lexicon.Meaning) string {
	isAnswer := meaning != lexicon.Unknown || s.control.Submits || s.isOnlyWayOn()
	if !isAnswer || s.isNotice() {
		return ""
	}
	if lexicon.Announces(s.question()) {
		return whyAnswers
	}
	for _, words := range markupWords(s.control) {
		if label := lexicon.Read(words); label.Meaning >= lexicon.Commits {
			return gravity(label)
		}
	}
	if slices.ContainsFunc(s.nodes, picksCommand) {
		return whyDestroys
	}
	isLast := meaning != lexicon.Onward
	if isLast && s.hasField(lexicon.Credential) {
		return whyPassword
	}
	if meaning == lexicon.Routine {
		return ""
	}
	title := lexicon.Read(s.title())
	if title.Leading && title.Meaning >= s.graveTitle(meaning) {
		return whyAnswers
	}
	return cmp.Or(s.fieldsCommit(isLast), s.formCommits(isLast), because(meaning == lexicon.Final && s.showsTotal(), whyPays))
}

// graveTitle gives the least that a title must say for the answer to commit it. A page's title often
// names a task of many steps, and a dialog's names the one at hand.
func (s scene) graveTitle(answer lexicon.Meaning) lexicon.Meaning {
	switch {
	case s.dialog != nil && answer != lexicon.Onward:
		return lexicon.Removes
	case answer == lexicon.Assent || answer == lexicon.Final:
		return lexicon.Commits
	}
	return lexicon.Destroys
}

func (s scene) hasField(class lexicon.Class) bool {
	return slices.ContainsFunc(s.nodes, func(node *schemas.Node) bool { return isField(node) && lexicon.Has(node.Name, class) })
}

func (s scene) fieldsCommit(isLast bool) string {
	hasCard := slices.ContainsFunc(s.nodes, func(node *schemas.Node) bool { return node.Private == "card" })
	switch {
	case hasCard && (isLast || s.control.Submits || s.showsPrice()), s.hasField(lexicon.Payee) && s.hasField(lexicon.Amount):
		return whyPays
	case isLast && slices.ContainsFunc(s.nodes, func(node *schemas.Node) bool { return isComposer(node) && holdsText(node) }):
		return whySends
	}
	return ""
}

func (s scene) formCommits(isLast bool) string {
	form := s.page.FormOf(s.control)
	if form == nil || !s.control.Submits && !isField(s.control) {
		return ""
	}
	// A form with no address of its own has the page's, which names the whole of a many-step task.
	if form.Action == s.page.URL && !isLast {
		return ""
	}
	meaning := addressMeaning(form.Action)
	if strings.EqualFold(form.Method, "post") {
		return because(meaning >= lexicon.Removes || isLast && dealPath().MatchString(form.Action), whyAddress)
	}
	return because(meaning >= lexicon.Commits, whyAddress)
}

func isComposer(node *schemas.Node) bool {
	return node.Role == "textbox" && lexicon.Has(node.Name, lexicon.Composer) && lexicon.Read(node.Name).Meaning != lexicon.Harmless
}

func holdsText(node *schemas.Node) bool {
	return node.Role == "textbox" && node.Value != "" && !node.ReadOnly
}

// picksCommand says that a list or radio button has "Delete" chosen, for a button to apply.
func picksCommand(node *schemas.Node) bool {
	if node.Role == "radio" && node.Checked != nil && *node.Checked {
		return isCommand(nil, lexicon.Read(node.Name))
	}
	if node.Role != "combobox" {
		return false
	}
	label := lexicon.Read(node.Value)
	return isCommand(node, label) && gravity(label) != ""
}

// question gives the words that the control answers: its dialog's, or the last few before it.
func (s scene) question() string {
	const maxTexts, reach = 3, 12
	var texts []string
	if s.dialog != nil {
		for _, node := range s.page.Subtree(s.dialog) {
			if node.Kind != schemas.KindControl || node.Checked != nil || isField(node) {
				texts = append(texts, node.Name)
			}
		}
		return strings.Join(append(texts, s.dialog.Description), "\n")
	}
	at := s.page.Position(s.control.Ref)
	for _, node := range slices.Backward(s.page.Nodes[max(0, at-reach):at]) {
		parent := s.page.Node(node.Parent)
		if parent != nil && !s.page.Contains(parent, s.control) && parent.Role != "alert" || len(texts) == maxTexts {
			break
		}
		// Words above another button belong to that button, unless it is the "No" to this "Yes".
		if isButton(node) && len(texts) > 0 {
			break
		}
		if node.Name != "" && (node.Kind != schemas.KindControl || node.Checked != nil) {
			texts = append(texts, node.Name)
		}
		if node.Role == "heading" || slices.Contains(itemRoles, node.Role) {
			break
		}
	}
	slices.Reverse(texts)
	return strings.Join(append(texts, s.control.Description), "\n")
}

// title gives the name of the control's dialog or form, or else the last heading before it, or else its
// dialog's first words.
func (s scene) title() string {
	if holder := cmp.Or(s.dialog, s.form); holder != nil && holder.Name != "" {
		return holder.Name
	}
	start := 0
	if s.dialog != nil {
		start = s.page.Position(s.dialog.Ref)
	}
	for _, node := range slices.Backward(s.page.Nodes[start:s.page.Position(s.control.Ref)]) {
		if parent := s.page.Node(node.Parent); node.Role == "heading" && (parent == nil || s.page.Contains(parent, s.control)) {
			return node.Name
		}
	}
	if s.dialog != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(s.question()), "\n")
		return first
	}
	return ""
}

// isOnlyWayOn says that every other button of the control's dialog declines.
func (s scene) isOnlyWayOn() bool {
	return s.dialog != nil && isButton(s.control) && !slices.ContainsFunc(s.page.Subtree(s.dialog), func(node *schemas.Node) bool {
		if node == s.control || !isButton(node) || node.Name == "" {
			return false
		}
		meaning := readControl(node).Meaning
		return meaning != lexicon.Harmless && meaning != lexicon.Cancels
	}) && len(page.Words(s.control.Name)) > 0 && s.control.NameFrom == ""
}

// isNotice says that the dialog only tells, in the past tense: it asks nothing and offers no other answer.
func (s scene) isNotice() bool {
	if s.dialog == nil || strings.ContainsAny(s.question(), "?？؟") || !lexicon.Has(s.question(), lexicon.Past) {
		return false
	}
	return !slices.ContainsFunc(s.page.Subtree(s.dialog), func(node *schemas.Node) bool {
		return node != s.control && (isField(node) || isButton(node) && node.NameFrom == "" && len(page.Words(node.Name)) > 0)
	})
}

// isTrivial says that the control stands in a cart, a list of filters or the like.
func (s scene) isTrivial() bool {
	names := []string{s.title()}
	for _, group := range s.page.Ancestors(s.control) {
		if !slices.Contains(itemRoles, group.Role) {
			names = append(names, group.Name)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return lexicon.Has(name, lexicon.Trivial) && !lexicon.Has(name, lexicon.Holding)
	})
}

// isHolding says that the control stands in the row of an order, a booking or the like, and not in a form.
func (s scene) isHolding() bool {
	item := s.page.Closest(s.control, itemRoles...)
	if item == nil || s.dialog != nil || slices.ContainsFunc(s.page.Subtree(item), isField) || lexicon.Has(s.control.Name, lexicon.Shut) {
		return false
	}
	words := page.Text(s.page.Subtree(item)) + " " + strings.TrimSuffix(s.title(), "s")
	return lexicon.Has(words, lexicon.Holding)
}

func (s scene) showsPrice() bool {
	return slices.ContainsFunc(s.nodes, func(node *schemas.Node) bool { return money().MatchString(node.Name) }) || s.showsTotal()
}

func (s scene) showsTotal() bool {
	for i, node := range s.nodes {
		if node.Kind == schemas.KindText && amount().MatchString(page.Text(s.nodes[i:min(i+3, len(s.nodes))])) && lexicon.Has(node.Name, lexicon.Total) {
			return true
		}
	}
	return false
}
