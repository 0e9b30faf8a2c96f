package jev

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/schemas"
)

// pointerOps are offered where the page gives evidence for them, and on any node on request.
var pointerOps = []schemas.Op{schemas.OpHover, schemas.OpDoubleClick, schemas.OpRightClick, schemas.OpDrag}

var verbs = map[schemas.Op]string{
	schemas.OpClick: "click", schemas.OpHover: "hover over", schemas.OpDoubleClick: "double-click",
	schemas.OpRightClick: "right-click", schemas.OpDrag: "drag", schemas.OpCollect: "collect",
	schemas.OpScroll: "scroll to", schemas.OpPress: "press a key in",
}

var (
	keys  = strings.Fields("Enter Escape Tab Shift+Tab Space Backspace Delete ArrowDown ArrowUp ArrowLeft ArrowRight Home End PageDown PageUp Control+a Control+z")
	chord = regexp.MustCompile(`(?i)\b(?:(?:ctrl|control|alt|shift|meta|cmd)\+)+\w+|\bF\d\d?\b`)
	size  = regexp.MustCompile(`\b([1-9]\d{2,3}) ?[x×] ?([1-9]\d{2,3})\b`)
)

func pointerOffer(node *schemas.Node, op schemas.Op, label string) offer {
	o := offerOn(node, schemas.Step{Op: op}, verbs[op]+" "+label)
	if op == schemas.OpDrag {
		o.means = incomplete
	}
	return o
}

// complete asks for what an offer leaves open, one question after another. It gives an empty decision if the
// model finds nothing that fits.
func (t *turn) complete(ctx context.Context, o offer) (decide.Decision, error) {
	instructions, offers := t.followUp(o)
	answer, err := t.pick(ctx, instructions, t.allowed(offers), noneOfThese)
	switch {
	case err != nil || answer[0].means == nothing:
		return decide.Decision{}, err
	case answer[0].means == act:
		return answer.decision(), nil
	}
	decision, err := t.complete(ctx, answer[0].offer)
	return after(decision, answer[0].probability, answer.lead()), err
}

func (t *turn) followUp(o offer) (instructions string, offers []offer) {
	switch op := o.step.Op; {
	case o.means == rare:
		return askKind, t.rareKinds()
	case op == schemas.OpPress && (o.node != nil || o.key == "press"):
		return askKey, t.keyOffers(o.step)
	case o.node == nil:
		for node, label := range t.everything {
			target := pointerOffer(node, op, label)
			if op == schemas.OpPress {
				target.means = incomplete
			}
			offers = append(offers, target)
		}
		return fmt.Sprintf(askTarget, verbs[op]), offers
	}
	for node, label := range t.everything {
		if node != o.node {
			step := o.step
			step.To = &schemas.Target{Ref: node.Ref}
			offers = append(offers, offer{key: "onto_" + node.Ref, label: "drop it on " + label, step: step})
		}
	}
	return fmt.Sprintf(askDrop, o.label), offers
}

// everything yields each node that is not shut out, with its label.
func (t *turn) everything(yield func(*schemas.Node, string) bool) {
	labels := t.labels(t.Page.Nodes)
	for _, node := range t.Page.Nodes {
		if !t.Page.BehindModal(node) && !yield(node, labels[node]) {
			return
		}
	}
}

func (t *turn) rareKinds() []offer {
	open := func(key string, op schemas.Op, label string) offer {
		return offer{key: key, label: label, means: incomplete, step: schemas.Step{Op: op}}
	}
	offers := []offer{
		open("hover", schemas.OpHover, "hover over something"),
		open("double_click", schemas.OpDoubleClick, "double-click something"),
		open("right_click", schemas.OpRightClick, "right-click something, for its context menu"),
		open("drag", schemas.OpDrag, "drag something and drop it elsewhere"),
		open("click", schemas.OpClick, "click a text, picture or field"),
		open("press", schemas.OpPress, "press a key or shortcut"),
		open("press_in", schemas.OpPress, "focus a control, then use the keyboard on it"),
		open("scroll", schemas.OpScroll, "scroll something into view"),
		open("collect_part", schemas.OpCollect, "collect one part of the page as a finding"),
		{key: "reload", label: "reload the page", step: schemas.Step{Op: schemas.OpReload}},
		{key: "back", label: "go back one page", step: schemas.Step{Op: schemas.OpBack}},
	}
	return slices.Concat(offers, t.addresses(), t.windowSizes())
}

// addresses offers only those that the caller wrote, so that no page can name where the task goes.
func (t *turn) addresses() []offer {
	written := t.brief + " " + t.Spec.URL
	for _, value := range t.Spec.Values {
		written += " " + value.Text
	}
	var offers []offer
	found := goal.Addresses(written)
	for i, url := range distinct(found[:min(len(found), maxOwnTexts)]) {
		offers = append(offers, offer{key: "navigate_" + strconv.Itoa(i+1), label: "navigate to " + url, step: schemas.Step{Op: schemas.OpNavigate, URL: url}})
	}
	return offers
}

func (t *turn) windowSizes() []offer {
	sized := func(key, name string, width, height int) offer {
		return offer{
			key: "viewport_" + key, label: fmt.Sprintf("resize the window to %s, %dx%d", name, width, height),
			step: schemas.Step{Op: schemas.OpViewport, Width: width, Height: height},
		}
	}
	offers := []offer{sized("phone", "a phone's", 390, 844), sized("tablet", "a tablet's", 820, 1180), sized("desktop", "a desktop's", 1440, 900)}
	for i, match := range size.FindAllStringSubmatch(t.brief, maxOwnTexts) {
		width, _ := strconv.Atoi(match[1])
		height, _ := strconv.Atoi(match[2])
		offers = append(offers, sized(strconv.Itoa(i+1), "the size asked for", width, height))
	}
	return offers
}

func (t *turn) keyOffers(step schemas.Step) []offer {
	var offers []offer
	for _, step.Key = range distinct(slices.Concat(chord.FindAllString(t.brief, maxOwnTexts), keys)) {
		offers = append(offers, offer{key: "key_" + step.Key, label: "press " + step.Key, step: step})
	}
	return offers
}

// distinct keeps the first of texts that differ only in case.
func distinct(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if !slices.ContainsFunc(kept, func(other string) bool { return strings.EqualFold(other, text) }) {
			kept = append(kept, text)
		}
	}
	return kept
}
