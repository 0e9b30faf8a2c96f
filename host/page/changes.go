package page

import (
	"strings"

	"jevbrowser/schemas"
)

// Changes says in at most limit bytes what appeared, changed and went between two pages of one tab.
func Changes(before, after *Page, limit int) string {
	switch {
	case before == nil || after == nil:
		return ""
	case after.Dialog != nil:
		return Clip("a dialog asks: "+after.Dialog.Message, limit)
	case before.URL != after.URL:
		return Clip("went to "+after.URL, limit)
	}
	old, now := differing(before.Nodes, after.Nodes)
	var lines []string
	size := 0
	note := func(what string, node *schemas.Node) {
		if node.Kind != schemas.KindGroup || node.Name != "" {
			lines = append(lines, what+" "+Describe(node))
			size += len(lines[len(lines)-1])
		}
	}
	was := byRef(old)
	for _, node := range now {
		switch earlier := was[node.Ref]; {
		case size > limit:
		case earlier == nil:
			note("new", node)
		case earlier != node && Describe(earlier) != Describe(node):
			note("now", node)
		}
		delete(was, node.Ref)
	}
	for _, node := range old {
		if size <= limit && was[node.Ref] != nil {
			note("gone", node)
		}
	}
	return Clip(strings.Join(lines, "; "), limit)
}

// differing drops the nodes that both lists start and end with, which the mirror shares between pages.
func differing(a, b []*schemas.Node) (_, _ []*schemas.Node) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

func byRef(nodes []*schemas.Node) map[string]*schemas.Node {
	index := make(map[string]*schemas.Node, len(nodes))
	for _, node := range nodes {
		index[node.Ref] = node
	}
	return index
}
