package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"jevbrowser/host/bridge"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	maxRegions = 10
	// actionCost is that of a SliceAction with the longest op, but for its ref and label.
	actionCost      = 150
	actionLabelCost = 80
)

// WithTab lends a task's tab to use, confined to the task's scope, whether or not the task is running.
func (m *Manager) WithTab(request schemas.TaskRequest, use func(*bridge.Tab) error) error {
	t, err := m.find(request)
	if err != nil {
		return err
	}
	if err := m.aimForReader(t); err != nil {
		return err
	}
	defer m.rest(t)
	return use(&t.tab)
}

// aimForReader connects a stopped task's tab. A running one's is left to its run.
func (m *Manager) aimForReader(t *task) error {
	t.aiming.Lock()
	defer t.aiming.Unlock()
	spec, progress := t.snapshot()
	holder := m.browsers.holder(spec, progress)
	if progress.Start == "" || holder == "" {
		return errors.New("the task has no open tab: resume it to get one")
	}
	if progress.Status != schemas.Running {
		scope, err := m.scopeOf(spec, progress)
		if err != nil {
			return err
		}
		t.tab.Confine(&scope)
		t.tab.Attach(m.browsers.connector(holder))
	}
	return nil
}

// rest leaves a stopped task's tab to the user again.
func (m *Manager) rest(t *task) {
	m.control.Lock()
	defer m.control.Unlock()
	if status := t.state().Status; status != schemas.Running {
		t.tab.Release(status.Ended())
		t.forgetPageLater()
	}
}

// Inspect reads a slice of a task's page.
func (m *Manager) Inspect(ctx context.Context, request schemas.InspectRequest) (*schemas.Slice, error) {
	var before, seen *page.Page
	err := m.WithTab(request.TaskRequest, func(tab *bridge.Tab) (err error) {
		before = tab.Last()
		seen, err = tab.Observe(ctx, schemas.Observe{})
		return err
	})
	if err != nil {
		return nil, err
	}
	nodes := seen.Nodes
	if request.Region != "" {
		region := seen.Node(request.Region)
		if region == nil {
			return nil, fmt.Errorf("the page has no node %q now: inspect it without a region", page.Clip(request.Region, 40))
		}
		nodes = seen.Section(region)
	}
	slice := &schemas.Slice{
		Version: seen.Version, Page: &schemas.PageInfo{URL: page.Clip(seen.URL, maxEvidenceURL), Title: page.Clip(seen.Title, 120)},
		Tabs: shortTabs(seen.Tabs), Regions: regions(seen, nodes), Groups: []schemas.Region{}, Changes: page.Changes(before, seen, 200),
		Nodes: []*schemas.Node{}, Actions: []schemas.SliceAction{}, Untrusted: schemas.UntrustedNote,
		Coverage: schemas.Coverage{Total: len(nodes), Page: request.Index, Pages: 1, Limitations: shortLimitations(seen.Limitations)},
	}
	if seen.Dialog != nil {
		slice.Dialog = &schemas.Dialog{ID: seen.Dialog.ID, Type: seen.Dialog.Type, Message: page.Clip(seen.Dialog.Message, 400)}
	}
	if seen.Outside {
		slice.Coverage.Limitations = []string{"the tab is outside the task's scope, so nothing was read"}
	}
	fillSlice(slice, seen, nodes, request)
	if request.Index >= slice.Coverage.Pages {
		return nil, fmt.Errorf("index %d is past the last slice, which is %d", request.Index, slice.Coverage.Pages-1)
	}
	return slice, nil
}

// sliceRoom is what a slice's nodes may cost. It is fixed, so that slices of one page never overlap.
const sliceRoom = schemas.MaxReplyCost - 5000

func fillSlice(slice *schemas.Slice, seen *page.Page, nodes []*schemas.Node, request schemas.InspectRequest) {
	room := sliceRoom
	for _, node := range nodes {
		shown := node
		if request.View == schemas.ViewPaged {
			cost := nodeCost(node)
			if cost > maxNodeCost {
				shown = bounded(node)
				cost = nodeCost(shown)
			}
			cost += len(node.Ops) * (actionCost + 4*len(node.Ref) + min(schemas.TextCost(node.Name), actionLabelCost))
			if cost > room {
				slice.Coverage.Pages, room = slice.Coverage.Pages+1, sliceRoom
			}
			room -= cost
		}
		if slice.Coverage.Pages-1 == request.Index {
			if request.View == schemas.ViewPaged {
				shown = shown.Plain()
			}
			slice.Nodes, slice.Actions = append(slice.Nodes, shown), append(slice.Actions, actionsOf(node)...)
		}
	}
	if slice.Coverage.Included = len(slice.Nodes); len(slice.Nodes) > 0 {
		for _, group := range last(seen.Ancestors(slice.Nodes[0]), 4) {
			slice.Groups = append(slice.Groups, regionOf(seen, group))
		}
	}
}

func actionsOf(node *schemas.Node) []schemas.SliceAction {
	var actions []schemas.SliceAction
	for _, op := range node.Ops {
		actions = append(actions, schemas.SliceAction{ID: string(op) + ":" + node.Ref, Op: op, Label: schemas.Fit(node.Name, actionLabelCost), Target: node.Ref})
	}
	return actions
}

func regionOf(p *page.Page, group *schemas.Node) schemas.Region {
	return schemas.Region{ID: group.Ref, Label: page.Clip(page.Label(group), 48), Nodes: len(p.Subtree(group))}
}

// regions gives the largest groups among the nodes, in reading order.
func regions(p *page.Page, nodes []*schemas.Node) []schemas.Region {
	var groups []*schemas.Node
	for _, node := range nodes {
		if size := len(p.Subtree(node)); node.Kind == schemas.KindGroup && size > 1 && size < len(nodes) {
			groups = append(groups, node)
		}
	}
	slices.SortStableFunc(groups, func(a, b *schemas.Node) int { return cmp.Compare(len(p.Subtree(b)), len(p.Subtree(a))) })
	groups = groups[:min(len(groups), maxRegions)]
	slices.SortFunc(groups, func(a, b *schemas.Node) int { return cmp.Compare(p.Position(a.Ref), p.Position(b.Ref)) })
	found := []schemas.Region{}
	for _, group := range groups {
		found = append(found, regionOf(p, group))
	}
	return found
}
