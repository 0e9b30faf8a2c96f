package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxStakeItems = 8
	maxStakeBytes = 120
)

// Stakes says what an action would do, for the person who is asked to confirm it. The page's words are
// quoted, so they cannot pass for JEV's.
func Stakes(p *page.Page, action schemas.Action) string {
	site := Origin(p.URL)
	if action.Op == schemas.OpAnswerDialog && p.Dialog != nil {
		if p.Dialog.Type == "beforeunload" {
			return "Leave the page on " + site + ", which warns that changes may be lost."
		}
		return fmt.Sprintf("Accept the %s dialog %q on %s.", p.Dialog.Type, page.Clip(p.Dialog.Message, 4*maxStakeBytes), site)
	}
	target := targetOf(p, action)
	sentences := []string{deed(p, action, target) + " on " + site + "."}
	if target == nil {
		return sentences[0]
	}
	around := surroundings(p, target)
	for _, part := range [...]struct {
		title string
		items []string
	}{
		{"Near it", nearWords(p, target)},
		{"Amounts", amounts(around, p.Nodes)},
		{"Fields", fieldValues(around)},
	} {
		if more := len(part.items) - maxStakeItems; more > 0 {
			part.items = append(part.items[:maxStakeItems], fmt.Sprintf("and %d more", more))
		}
		if len(part.items) > 0 {
			sentences = append(sentences, part.title+": "+strings.Join(part.items, ", ")+".")
		}
	}
	return strings.Join(sentences, " ")
}

func deed(p *page.Page, action schemas.Action, target *schemas.Node) string {
	verb := strings.ReplaceAll(string(action.Op), "_", " ")
	if verb != "" {
		verb = strings.ToUpper(verb[:1]) + verb[1:]
	}
	switch {
	case action.Op == schemas.OpNavigate:
		return "Open " + quoted(action.URL)
	case target == nil:
		return strings.TrimSpace(verb + " " + action.Key)
	case action.Op == schemas.OpPress:
		return "Press " + action.Key + " in " + page.Label(target)
	case action.Op == schemas.OpSelect:
		return "Select " + quoted(action.Option) + " in " + page.Label(target)
	case p.Node(action.ToRef) != nil:
		return "Drag " + page.Label(target) + " to " + page.Label(p.Node(action.ToRef))
	}
	return verb + " " + page.Label(target)
}

func quoted(text string) string { return strconv.Quote(page.Clip(text, maxStakeBytes)) }

func nearWords(p *page.Page, target *schemas.Node) []string {
	words := p.Context(target)
	if dialog := p.Closest(target, dialogRoles...); dialog != nil {
		words = page.Text(p.Subtree(dialog))
	} else if words == "" {
		at := p.Position(target.Ref)
		words = page.Text(p.Nodes[max(0, at-2):at])
	}
	if words == "" {
		return nil
	}
	return []string{strconv.Quote(page.Clip(words, 2*maxStakeBytes))}
}

// amounts gives the texts with an amount in the first list that has any, last first: totals come last.
func amounts(lists ...[]*schemas.Node) []string {
	var found []string
	for _, nodes := range lists {
		for _, node := range slices.Backward(nodes) {
			if amount().MatchString(node.Name) {
				found = append(found, quoted(node.Name))
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func fieldValues(nodes []*schemas.Node) []string {
	var found []string
	for _, node := range nodes {
		switch {
		case node.Filled:
			found = append(found, quoted(node.Name)+" is filled")
		case node.Checked != nil && *node.Checked:
			found = append(found, quoted(node.Name)+" is checked")
		case node.Checked == nil && node.Value != "":
			found = append(found, quoted(node.Name)+" = "+quoted(node.Value))
		}
	}
	return found
}
