package locate

import (
	"slices"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// rank orders matches: each criterion counts only among matches that are equal in all before it.
type rank uint32

func (r rank) then(holds bool) rank {
	if holds {
		return r<<1 | 1
	}
	return r << 1
}

// rankOf ranks a node whose name matched, or says that the operation cannot mean it.
func rankOf(p *page.Page, node *schemas.Node, op schemas.Op, found match, fit roleFit) (rank, bool) {
	suits, control := Suits(node, op), node.Kind == schemas.KindControl
	actable := control || node.Kind == schemas.KindText && inControl(p, node)
	whole := found.closeness >= sameWords
	first := true
	switch {
	case op == schemas.OpFill || op == schemas.OpFillSecret:
		// A box with no role may turn into an editor. A button, a link or a label will not.
		if !suits && (!control || node.Evidence == "") {
			return 0, false
		}
		first = suits
	case needsField(op) || op == Read:
		first = suits
	case op == schemas.OpClick || op == schemas.OpPress:
		first = actable
	}
	// A sentence that mentions a name is not the thing to act on.
	if !suits && !actable && !whole && (op == schemas.OpClick || needsField(op)) {
		return 0, false
	}
	r := rank(0).then(first).then(actable && needsField(op)).
		then(whole).
		then(!p.BehindModal(node)).
		then(found.source > fromNearby).
		then(suits).then(control).then(node.Evidence == "").
		then(found.closeness == exactly).
		then(found.source != fromNeighbour).then(found.source >= fromText).then(found.source == fromName).
		then(fit == sameRole).
		then(!node.Disabled || op == Read).
		then(found.sameCase)
	return r, true
}

func inControl(p *page.Page, node *schemas.Node) bool {
	parent := p.Node(node.Parent)
	return parent != nil && parent.Kind == schemas.KindControl
}

// needsField says whether only one kind of control can take the operation.
func needsField(op schemas.Op) bool {
	switch op {
	case schemas.OpFill, schemas.OpFillSecret, schemas.OpSelect, schemas.OpSetChecked, schemas.OpUpload:
		return true
	}
	return false
}

// Suits says whether a node is of the kind that the operation is usually meant for.
func Suits(node *schemas.Node, op schemas.Op) bool {
	control := node.Kind == schemas.KindControl
	switch op {
	case schemas.OpClick:
		return control && node.Role != "textbox" && node.Role != "searchbox"
	case schemas.OpFill, schemas.OpFillSecret, schemas.OpPress:
		return takesText(node)
	case schemas.OpSelect:
		return slices.Contains(node.Ops, op) || len(node.Options) > 0 || node.Role == "combobox" || node.Role == "listbox"
	case schemas.OpSetChecked:
		return slices.Contains(node.Ops, op) || node.Checked != nil || node.Pressed != nil
	case schemas.OpUpload:
		return slices.Contains(node.Ops, op) || node.InputType == "file"
	case schemas.OpScroll:
		return node.Scroll != nil
	case Drop, schemas.OpCollect:
		return node.Kind == schemas.KindGroup
	case Read:
		return control
	}
	return slices.Contains(node.Ops, op)
}

func takesText(node *schemas.Node) bool {
	switch node.Role {
	case "textbox", "searchbox", "spinbutton", "slider", "combobox":
		return true
	}
	return node.Private != "" || slices.Contains(node.Ops, schemas.OpFill)
}
