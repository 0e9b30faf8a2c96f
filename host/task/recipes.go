package task

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"jevbrowser/host/recipe"
	"jevbrowser/schemas"
)

func (m *Manager) recipes() recipe.Store { return recipe.Store{Dir: m.Data.Recipes()} }

// withRecipe gives the spec with the steps and checks of the recipe that it names, and that recipe.
func (m *Manager) withRecipe(spec schemas.Spec) (schemas.Spec, *schemas.Recipe, error) {
	if spec.Recipe == "" {
		return spec, nil, nil
	}
	r, err := m.recipes().Load(spec.Recipe)
	if err != nil {
		return spec, nil, err
	}
	if spec, err = recipe.Apply(r, spec); err == nil {
		err = validate(spec)
	}
	if err != nil {
		return spec, nil, fmt.Errorf("recipe %q: %w", spec.Recipe, err)
	}
	return spec, r, nil
}

// patchWithRecipe writes out the recipe that a patch names, and sends the tab to its first page.
func (m *Manager) patchWithRecipe(t *task, next *launch, patch json.RawMessage) (json.RawMessage, error) {
	var given schemas.Spec
	if readable := schemas.Decode(patch, &given) == nil; !readable || given.Recipe == "" {
		return patch, nil
	}
	spec, _, err := m.withRecipe(given)
	if err != nil {
		return nil, err
	}
	t.replayed = nil // The task is no longer one recipe's replay.
	next.progress.GoTo = true
	return json.Marshal(spec)
}

// onlySaveAs gives the name in a patch that asks for nothing but a recipe to be saved.
func onlySaveAs(patch json.RawMessage) string {
	var given struct {
		SaveAs string `json:"saveAs"`
	}
	if schemas.Decode(patch, &given) != nil {
		return ""
	}
	return given.SaveAs
}

// asked leaves out of a spec what does not make it another request: a mended step, or a wish to save it.
func asked(spec schemas.Spec) schemas.Spec {
	spec.SaveAs = ""
	if spec.Recipe != "" {
		spec.Steps = nil
	}
	return spec
}

// SaveRecipe keeps a completed task as a recipe.
func (m *Manager) SaveRecipe(_ context.Context, request schemas.SaveRecipeRequest) (*schemas.SavedRecipe, error) {
	t, err := m.find(request.TaskRequest)
	if err != nil {
		return nil, err
	}
	spec, progress := t.snapshot()
	return m.saveRecipe(t, request.Name, spec, progress)
}

// saveAndShow saves a completed task, and returns it with a word on that.
func (m *Manager) saveAndShow(ctx context.Context, request schemas.TaskRequest, name string) (*schemas.Summary, error) {
	saved, err := m.SaveRecipe(ctx, schemas.SaveRecipeRequest{TaskRequest: request, Name: name})
	if err != nil {
		return nil, err
	}
	summary, err := m.Task(ctx, request)
	if err == nil {
		summary.Message += savedMessage(saved)
	}
	return summary, err
}

func savedMessage(saved *schemas.SavedRecipe) string {
	return fmt.Sprintf(" Saved as recipe %q; its values are %q.", saved.Name, saved.Parameters)
}

func (m *Manager) saveRecipe(t *task, name string, spec schemas.Spec, progress schemas.Progress) (*schemas.SavedRecipe, error) {
	if progress.Status != schemas.Completed {
		return nil, errors.New("only a completed task can be saved as a recipe: resume it until its checks pass")
	}
	history, err := m.Store.History(t.id, progress.Steps)
	if err != nil {
		return nil, err
	}
	// What the task did for earlier goals is no part of this one, which began where they had left the tab.
	if progress.GoalStart > 0 {
		spec.URL, history = "", history[min(progress.GoalStart, len(history)):]
	}
	r, err := recipe.From(shown(&t.redactor, spec), history)
	if err != nil {
		return nil, err
	}
	return new(m.recipes().Describe(name, r)), m.recipes().Save(name, r)
}

// keepRecipes mends and saves recipes as a task completes, and says what it did. m.control is held.
func (m *Manager) keepRecipes(t *task, progress schemas.Progress) (message string) {
	if progress.Status != schemas.Completed {
		return ""
	}
	spec, _ := t.snapshot()
	if mended, err := m.mend(t, spec, progress); err != nil {
		message = fmt.Sprintf(" The recipe was not mended: %v.", err)
	} else if mended {
		message = fmt.Sprintf(" Recipe %q was mended with the steps that had changed.", spec.Recipe)
	}
	if spec.SaveAs == "" {
		return message
	}
	t.mu.Lock()
	t.spec.SaveAs = "" // Later work of the task must not replace it.
	t.mu.Unlock()
	saved, err := m.saveRecipe(t, spec.SaveAs, spec, progress)
	if err != nil {
		return message + fmt.Sprintf(" No recipe was saved: %v.", err)
	}
	return message + savedMessage(saved)
}

func (m *Manager) mend(t *task, spec schemas.Spec, progress schemas.Progress) (bool, error) {
	replayed := t.replayed
	if t.replayed = nil; replayed == nil || progress.GoalStart > 0 {
		return false, nil
	}
	history, err := m.Store.History(t.id, progress.Steps)
	if err != nil {
		return false, err
	}
	mended := recipe.Mend(replayed, shown(&t.redactor, spec), history)
	if mended == nil {
		return false, nil
	}
	if now, _ := m.recipes().Load(spec.Recipe); !reflect.DeepEqual(now, replayed) {
		return false, errors.New("its file has changed since the task began")
	}
	return true, m.recipes().Save(spec.Recipe, mended)
}
