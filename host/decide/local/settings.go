package local

import (
	"slices"

	"jevbrowser/host/decide"
	"jevbrowser/host/decide/goal"
	"jevbrowser/schemas"
)

// setting is a state of a box or select that a stage spells out.
type setting struct {
	node   *schemas.Node
	option string
	// at holds the indexes of the words that spell it.
	at []int
	// distance counts the words between an option and its select's name. It is far where that is not named.
	distance int
}

// settings gives the boxes and options that the stage's unused words name, best first.
func (t *turn) settings(s *stage) []setting {
	var found []setting
	add := func(node *schemas.Node, name, option string) {
		at := s.find(name)
		if !slices.ContainsFunc(at, func(i int) bool { return s.Words[i].Counts() }) || t.forbidden(name) {
			return
		}
		distance := len(s.Words)
		if label := s.find(node.Name); option != "" && label != nil {
			// "Size M" is the usual order, so a name that follows its option is a little farther.
			distance = max(at[0]-label[len(label)-1], label[0]-at[len(at)-1]+1)
		}
		found = append(found, setting{node, option, at, distance})
	}
	for _, node := range t.controls {
		if decide.Takes(node, schemas.OpSetChecked) {
			add(node, node.Name, "")
		}
		for _, option := range node.Options {
			add(node, option, option)
		}
	}
	slices.SortStableFunc(found, compareSettings)
	return found
}

func compareSettings(a, b setting) int {
	if len(a.at) != len(b.at) {
		return len(b.at) - len(a.at)
	}
	return a.distance - b.distance
}

// rivals says whether two equally good settings cannot both be meant.
func (a setting) rivals(b setting) bool {
	return compareSettings(a, b) == 0 && (a.node == b.node || a.at[0] == b.at[0])
}

func (a setting) step(s *stage) (step schemas.Step, holds bool) {
	if a.option != "" {
		step = stepOn(a.node, schemas.OpSelect)
		step.Option = a.option
		return step, a.node.Value == a.option
	}
	want := s.Verb != goal.Unset && !s.saysOff(a.at)
	step = stepOn(a.node, schemas.OpSetChecked)
	step.Checked = &want
	return step, decide.IsChecked(a.node) == want
}

var (
	onWords  = []string{"on", "true", "checked", "enabled"}
	offWords = []string{"off", "false", "unchecked", "disabled"}
)

// stateWords gives the indexes of the stage's words, outside a box's name, that are among those given.
func (s *stage) stateWords(words []string, name []int) []int {
	var at []int
	for i, word := range s.Words {
		if !slices.Contains(name, i) && !word.Quoted && slices.Contains(words, word.Text) {
			at = append(at, i)
		}
	}
	return at
}

func (s *stage) saysOff(name []int) bool { return len(s.stateWords(offWords, name)) > 0 }

// unclear says that a stage wants something of a box other than all on or all off.
func (a setting) unclear(s *stage) bool {
	if a.option != "" {
		return false
	}
	on, off := len(s.stateWords(onWords, a.at)) > 0, s.saysOff(a.at)
	return on && off || !on && !off && s.Words[s.VerbAt].Text == "set" && s.index("to") > a.at[0]
}

// setControls ticks the boxes and picks the options that a stage names.
func (t *turn) setControls(s *stage) *decide.Decision {
	if !t.maySet(s) {
		return nil
	}
	for {
		found := t.settings(s)
		if len(found) == 0 {
			return t.setByObject(s)
		}
		best := found[0]
		if best.unclear(s) {
			return nil
		}
		found = slices.DeleteFunc(found, func(other setting) bool { return !best.rivals(other) })
		if len(found) > 1 {
			found = t.settingsInContext(s, found)
		}
		if _, holds := found[0].step(s); len(found) > 1 || !holds {
			steps := make([]schemas.Step, len(found))
			for i, one := range found {
				steps[i], _ = one.step(s)
			}
			return t.only(s, steps...)
		}
		s.served = true
		s.use(found[0].option)
		s.use(found[0].node.Name)
	}
}

func (t *turn) settingsInContext(s *stage, twins []setting) []setting {
	fitting := slices.DeleteFunc(slices.Clone(twins), func(one setting) bool { return !t.inContext(s, one.node, one.at) })
	if len(fitting) == 0 {
		return twins
	}
	return fitting
}

// maySet is false where a box's name is only the object of another order, as in "delete Milk".
func (t *turn) maySet(s *stage) bool {
	switch s.Verb {
	case goal.Set, goal.Unset, goal.Filter, goal.Fill:
		return true
	case goal.Search:
		return s.served || len(s.Queries()) == 0
	case goal.Named, goal.Submit:
		return slices.ContainsFunc(t.done, func(entry schemas.HistoryEntry) bool { return entry.Stage == s.id })
	default:
		found := t.settings(s)
		return len(found) > 0 && len(s.rest(append(found[0].at, s.find(found[0].node.Name)...)...)) == 0 && len(t.clickable(s)) == 0
	}
}

// setByObject serves a stage that names a box in part, or an option of a list that shows none until it opens.
func (t *turn) setByObject(s *stage) *decide.Decision {
	if s.served || s.Verb == goal.Fill || s.Verb == goal.Search {
		return nil
	}
	for _, node := range t.controls {
		if len(node.Options) == 0 && decide.Takes(node, schemas.OpSelect) && s.find(node.Name) != nil {
			s.use(node.Name)
			if option := s.object(); option != "" {
				return t.only(s, schemas.Step{Op: schemas.OpSelect, Target: &schemas.Target{Ref: node.Ref}, Option: option})
			}
		}
	}
	var steps []schemas.Step
	boxes := where(t.find(s.object(), schemas.OpSetChecked), func(box *schemas.Node) bool { return !t.forbidden(box.Name) })
	for _, box := range boxes {
		step, holds := setting{node: box}.step(s)
		if holds && len(boxes) == 1 {
			s.served = true
			return nil
		}
		steps = append(steps, step)
	}
	return t.only(s, steps...)
}
