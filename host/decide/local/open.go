package local

import (
	"fmt"
	"slices"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/host/locate"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// travel serves a stage that is meant for the browser itself. The address at which the task has just started
// takes no step.
func (t *turn) travel(s *stage) *decide.Decision {
	if s.Verb != goal.Open {
		return nil
	}
	if addresses := goal.Addresses(s.Between(s.VerbAt, len(s.Words))); len(addresses) == 1 {
		s.use(addresses[0])
		switch {
		case len(t.done) == 0 && strings.TrimSuffix(addresses[0], "/") == strings.TrimSuffix(t.Spec.URL, "/"):
			s.served = len(s.rest()) == 0
			return nil
		case len(s.rest()) > 0:
			return t.handBack(s, fmt.Sprintf("%q names both an address and something there", s), nil)
		}
		return t.only(s, schemas.Step{Op: schemas.OpNavigate, URL: addresses[0]})
	}
	switch verb, object := s.Words[s.VerbAt].Text, page.Fold(s.object()); {
	case len(t.clickable(s)) > 0:
	case verb == "go" && object == "back":
		return t.only(s, schemas.Step{Op: schemas.OpBack})
	case (verb == "reload" || verb == "refresh") && object == "":
		return t.only(s, schemas.Step{Op: schemas.OpReload})
	}
	return nil
}

// linksOfItem gives the links, one for each address, of the rows or cards that bear a title.
func (t *turn) linksOfItem(title string) []*schemas.Node {
	if title == "" || t.forbidden(title) {
		return nil
	}
	links := locate.Inside(t.Page, title, where(t.controls, func(node *schemas.Node) bool {
		return locate.Leads(t.Page, node) && locate.ItemOf(t.Page, node) != nil && t.mayClick(node) && !slices.ContainsFunc(page.Words(node.Name), goal.Changes)
	}))
	return slices.CompactFunc(links, func(a, b *schemas.Node) bool { return a.Href == b.Href })
}

// resultAt gives the leading link of an item, by its place, in each list of the page's content.
func (t *turn) resultAt(place string) []*schemas.Node {
	var lists []string
	links := map[string][]*schemas.Node{}
	var last *schemas.Node
	for _, node := range t.controls {
		item := locate.ItemOf(t.Page, node)
		if item == nil || item == last || !locate.Leads(t.Page, node) || t.Page.Closest(node, "navigation", "banner", "contentinfo", "complementary") != nil {
			continue
		}
		if last = item; links[item.Parent] == nil {
			lists = append(lists, item.Parent)
		}
		links[item.Parent] = append(links[item.Parent], node)
	}
	var found []*schemas.Node
	for _, list := range lists {
		at, known := map[string]int{"top": 0, "first": 0, "second": 1, "third": 2, "last": len(links[list]) - 1}[place]
		if known && at < len(links[list]) && !t.forbidden(links[list][at].Name) {
			found = append(found, links[list][at])
		}
	}
	return found
}
