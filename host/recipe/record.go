// Package recipe keeps a verified run as a file of steps, and finds their targets again.
package recipe

import (
	"jevbrowser/host/locate/recall"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Record turns a step that is bound to refs of the page into one that does the same on a later visit.
// It gives nil if a ref is not on the page.
func Record(p *page.Page, step schemas.Step) *schemas.Step {
	for _, target := range []**schemas.Target{&step.Target, &step.To, &step.Next} {
		if *target == nil || (*target).Ref == "" {
			continue
		}
		node := p.Node((*target).Ref)
		if node == nil {
			return nil
		}
		*target = recall.Describe(p, node)
		(*target).Traits.Private = node.Private != ""
	}
	return &step
}
