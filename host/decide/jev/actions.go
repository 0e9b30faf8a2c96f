package jev

import (
	"fmt"
	"slices"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/host/provider"
	"jevbrowser/host/view"
	"jevbrowser/schemas"
)

const maxCollects = 30

// actions lists what could be done next: on the controls in view, on the page, and nothing.
func (r *round) actions() []offer {
	general := r.onPage()
	if len(r.view.Hidden) > 0 && !r.swept {
		label := fmt.Sprintf("show more: %d further controls, not listed here", len(r.view.Hidden))
		general = append(general, offer{key: "more", label: label, means: unlisted})
	}
	general = append(general,
		offer{key: "other", label: "another kind of action: hover, double-click, right-click, drag, key, reload, address, window size", means: rare},
		offer{key: "wait", label: "wait: still loading", step: schemas.Step{Op: schemas.OpWaitFor}},
		offer{key: "none", label: "none of these helps", means: nothing},
		offer{key: "done", label: "done: everything already achieved", means: finished},
	)
	var usual, extra []offer
	labels := r.labels(r.view.Nodes)
	for _, node := range r.view.Nodes {
		offers := r.onNode(node, labels[node])
		if _, one := r.fieldOf(node); one != nil && len(offers) > 0 && offers[0].means == edit {
			offers[0].label += one.hint
		}
		if len(offers) > 0 {
			usual, extra = append(usual, offers[0]), append(extra, offers[1:]...)
		}
	}
	general = r.allowed(general)
	room := provider.MaxOptions - len(general)
	usual = shortlist(r.allowed(usual), r.view.Terms, room)
	extra = shortlist(r.allowed(append(extra, r.collects(labels)...)), r.view.Terms, room-len(usual))
	return slices.Concat(usual, extra, general)
}

// allowed drops what has been tried in vain.
func (t *turn) allowed(offers []offer) []offer {
	return slices.DeleteFunc(offers, func(o offer) bool {
		return t.ruledOut[o.key] || o.step.Op != "" && slices.Contains(t.Avoid, decide.Move{Step: o.step}.Key())
	})
}

// shortlist keeps the offers that share most with the terms, in their own order.
func shortlist(offers []offer, terms view.Terms, count int) []offer {
	if len(offers) <= count {
		return offers
	}
	texts := make([]string, len(offers))
	for i, o := range offers {
		texts[i] = o.label
	}
	best := view.Best(terms.Scores(texts))[:count]
	slices.Sort(best)
	kept := make([]offer, count)
	for i, at := range best {
		kept[i] = offers[at]
	}
	return kept
}

// labels names nodes so that each can be told from the rest: a twin, or a node with no name, gets its context.
func (t *turn) labels(nodes []*schemas.Node) map[*schemas.Node]string {
	labels, count := make(map[*schemas.Node]string, len(nodes)), map[string]int{}
	for _, node := range t.Page.Nodes {
		count[node.Role+node.Name]++
	}
	for _, node := range nodes {
		label := page.Label(node)
		if node.Text != "" {
			label += fmt.Sprintf(" showing %q", page.Clip(node.Text, maxTextBytes))
		}
		switch {
		case node.Name == "" && node.Kind == schemas.KindGroup:
			inside := t.Page.Subtree(node)
			label += fmt.Sprintf(" with %q", page.Clip(page.Text(inside[:min(len(inside), 12)]), maxTextBytes))
		case node.Name == "" || count[node.Role+node.Name] > 1:
			if context := t.Page.Context(node); context != "" {
				label += fmt.Sprintf(" in %q", context)
			}
		}
		labels[node] = label
	}
	return labels
}

func offerOn(node *schemas.Node, step schemas.Step, label string) offer {
	return offer{key: string(step.Op) + step.Direction + "_" + node.Ref, label: label, step: decide.On(node, step), node: node}
}

// onNode gives what the page gives evidence for on one node, the usual action first.
func (t *turn) onNode(node *schemas.Node, label string) []offer {
	var offers []offer
	if node.Disabled {
		return nil
	}
	if decide.IsField(node) {
		offers = t.onField(node, label)
	} else if node.Kind == schemas.KindControl && !onlyRare(node) {
		offers = append(offers, t.click(node, label))
	}
	for _, op := range pointerOps {
		if slices.Contains(node.Ops, op) {
			offers = append(offers, pointerOffer(node, op, label))
		}
	}
	for _, direction := range directions(node.Scroll) {
		offers = append(offers, offerOn(node, schemas.Step{Op: schemas.OpScroll, Direction: direction}, "scroll "+direction+" in "+label))
	}
	return offers
}

func onlyRare(node *schemas.Node) bool {
	return len(node.Ops) > 0 && !slices.ContainsFunc(node.Ops, func(op schemas.Op) bool { return !slices.Contains(pointerOps, op) })
}

func (t *turn) click(node *schemas.Node, label string) offer {
	o := offerOn(node, schemas.Step{Op: schemas.OpClick}, "click "+label)
	if locate.Leads(t.Page, node) {
		o.leadsTo = node.Href
	}
	return o
}

func pressEnter(node *schemas.Node, label string) offer {
	return offerOn(node, schemas.Step{Op: schemas.OpPress, Key: "Enter"}, "press Enter in "+label)
}

func (t *turn) onField(node *schemas.Node, label string) []offer {
	open := offer{key: "fill_" + node.Ref, means: edit, node: node}
	switch opOf(node) {
	case schemas.OpSetChecked:
		if isRadio(node) && decide.IsChecked(node) {
			return nil
		}
		o := toggle(node, label)
		o.means = edit
		return []offer{o}
	case schemas.OpUpload:
		open.key, open.label = "upload_"+node.Ref, "upload a file to "+label
		return []offer{open}
	case schemas.OpSelect:
		open.key, open.label = "select_"+node.Ref, "select an option in "+label
		if len(node.Options) > 0 {
			return []offer{open}
		}
		// A custom list shows its options once it is open, and they are then controls like any other.
		if len(t.related(node)) == 0 {
			return []offer{t.click(node, label)}
		}
		return []offer{open, t.click(node, label)}
	}
	open.label = "fill in " + label
	offers := []offer{open}
	if node.Value != "" || node.Filled {
		offers[0].label = "refill " + label
		if node.Ref == t.Page.Focus || decide.Searches(t.Page, node) {
			offers = append(offers, pressEnter(node, label))
		}
	}
	if node.Role == "combobox" || node.Expanded != nil {
		offers = append(offers, t.click(node, label))
	}
	return offers
}

func directions(room *schemas.ScrollRoom) []string {
	if room == nil {
		return nil
	}
	var open []string
	for i, has := range [...]bool{room.Down, room.Up, room.Right, room.Left} {
		if has {
			open = append(open, [...]string{"down", "up", "right", "left"}[i])
		}
	}
	return open
}

func (t *turn) onPage() []offer {
	var offers []offer
	if t.Page.Scroll.Down {
		offers = append(offers, offer{key: "scroll", label: "scroll down: further content may load", step: schemas.Step{Op: schemas.OpScroll, Direction: "bottom"}})
	}
	if len(t.Navigations) > 1 {
		offers = append(offers, offer{key: "back", label: "go back one page", step: schemas.Step{Op: schemas.OpBack}})
	}
	if t.Page.Modal() != nil {
		offers = append(offers, offer{key: "escape", label: "press Escape to close the dialog", step: schemas.Step{Op: schemas.OpPress, Key: "Escape"}})
	}
	for i, tool := range t.Spec.Tools {
		label := strings.TrimSuffix(fmt.Sprintf("run the page tool %q: %s", tool.ID, tool.Description), ": ")
		offers = append(offers, offer{key: fmt.Sprint("tool_", i), label: label, step: schemas.Step{Op: schemas.OpRunTool, Tool: tool.ID}})
	}
	if !t.collectedHere("") {
		offers = append(offers, offer{key: "collect", label: "collect this whole page", step: schemas.Step{Op: schemas.OpCollect}})
	}
	return offers
}

// collects offers the parts of the page, where the task speaks of collecting.
func (t *turn) collects(labels map[*schemas.Node]string) []offer {
	if !slices.ContainsFunc(t.Spec.Checks, func(c schemas.Check) bool { return c.Kind == schemas.CheckCollectedCount }) &&
		!slices.ContainsFunc(t.orders, func(c goal.Clause) bool { return c.Verb == goal.Collect }) {
		return nil
	}
	var offers []offer
	for _, node := range t.view.Nodes {
		worthIt := locate.IsItem(node) || slices.Contains([]string{"table", "grid", "list", "region", "dialog"}, node.Role)
		if worthIt && node.Kind == schemas.KindGroup && !t.collectedHere(node.Ref) {
			offers = append(offers, offerOn(node, schemas.Step{Op: schemas.OpCollect}, "collect "+labels[node]))
		}
	}
	return shortlist(offers, t.view.Terms, maxCollects)
}

// collectedHere says whether a node, or the page, has been collected since the last action of another kind.
func (t *turn) collectedHere(ref string) bool {
	for _, entry := range slices.Backward(t.History) {
		if entry.Op != schemas.OpCollect {
			return false
		}
		if entry.Target == ref {
			return true
		}
	}
	return false
}
