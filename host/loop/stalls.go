package loop

import (
	"fmt"
	"hash/maphash"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxStalls = 3
	// A move is a cycle the third time that it is made on the same page. Where only the page's text differs,
	// as with a counter or a clock, it takes many more.
	maxRepeats        = 2
	maxRepeatsByShape = 12
)

var seed = maphash.MakeSeed()

// stalls notices a run that gets nowhere.
type stalls struct {
	// avoid lists the moves that have come to nothing since the page last changed.
	avoid []string
	made  map[uint64]int
}

// stalled notes a move that came to nothing, and says whether others may still be tried.
func (s *stalls) stalled(key string) bool {
	s.avoid = append(s.avoid, key)
	return len(s.avoid) < maxStalls
}

func (s *stalls) gateCycle(p *page.Page, label string, action schemas.Action) *halt {
	if action.Op == schemas.OpScroll {
		return nil // It moves on without changing what is observed, and stalls at the end.
	}
	if s.made == nil {
		s.made = map[uint64]int{}
	}
	if s.made[stateOf(p, label, action, true)] < maxRepeats && s.made[stateOf(p, label, action, false)] < maxRepeatsByShape {
		return nil
	}
	return &halt{
		reason:  schemas.Looping,
		message: fmt.Sprintf("The task keeps coming back to %s on the same page. Resume with a plan or steps.", label),
	}
}

// count notes a move that was made.
func (s *stalls) count(p *page.Page, label string, action schemas.Action) {
	if s.made != nil {
		s.made[stateOf(p, label, action, true)]++
		s.made[stateOf(p, label, action, false)]++
	}
}

// stateOf digests a move with its page. It leaves refs out, since a page has new ones at each visit.
func stateOf(p *page.Page, label string, action schemas.Action, withText bool) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	fmt.Fprint(&hash, withText, p.URL, label)
	is := func(state *bool) bool { return state != nil && *state }
	for _, node := range p.Nodes {
		if withText || node.Kind == schemas.KindControl {
			hash.WriteString(node.Name)
			hash.WriteString(node.Value)
			maphash.WriteComparable(&hash, [...]bool{node.Ref == action.Ref, is(node.Checked), is(node.Expanded), is(node.Selected), is(node.Pressed)})
		}
	}
	return hash.Sum64()
}
