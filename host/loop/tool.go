package loop

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

func (r *run) tool(id string) *schemas.PageTool {
	if at := slices.IndexFunc(r.Spec.Tools, func(tool schemas.PageTool) bool { return tool.ID == id }); at >= 0 {
		return &r.Spec.Tools[at]
	}
	return nil
}

// script gives a tool's source with its config. The block lets it declare the same names again in the same page.
func (r *run) script(id string) (string, *halt) {
	tool := r.tool(id)
	if tool == nil {
		return "", &halt{reason: schemas.PageError, message: fmt.Sprintf("The task has no tool %q. Resume with it in tools, or with other steps.", page.Clip(id, maxNoteBytes))}
	}
	return fmt.Sprintf("void (globalThis.__JEV_TOOL_CONFIG__ = %s); {\n%s\n}", cmp.Or(string(tool.Config), "undefined"), tool.Source), nil
}

// toolRisk says why a tool must wait for a confirmation, or "". Where only the side panel may confirm, a caller's
// word on its own script counts for nothing.
func (r *run) toolRisk(id string) string {
	if r.GuardFiles {
		return "the user's settings let a script run only once the side panel confirms it"
	}
	if !r.tool(id).ReadOnly {
		return "the tool is not declared read-only"
	}
	return ""
}

// stakes tells the user what would happen.
func (r *run) stakes(step schemas.Step, action schemas.Action) string {
	if step.Op != schemas.OpRunTool {
		return policy.Stakes(r.page, action)
	}
	tool := r.tool(step.Tool)
	return fmt.Sprintf("Run the page tool %q on %s. Its script: %q. Its description: %q.", tool.ID, policy.Origin(r.page.URL), page.Clip(tool.Source, schemas.MaxShownScript), tool.Description)
}

// keepResult makes evidence of what a tool gave, at the page where it ran. A decider learns only how much it was.
func (r *run) keepResult(entry *schemas.HistoryEntry, effect *schemas.Effect, at *page.Page) *schemas.Evidence {
	if entry.Tool == "" || effect.Result == "" {
		return nil
	}
	evidence := r.evidenceFor(*entry)
	evidence.URL, evidence.Title = page.Clip(at.URL, maxAddressBytes), page.Clip(at.Title, maxTitleBytes)
	evidence.Tool, evidence.Snapshot = entry.Tool, effect.Result
	isNew := !slices.ContainsFunc(r.Evidence, func(e schemas.Evidence) bool { return e.Tool == entry.Tool && e.Snapshot == effect.Result })
	effect.Changed, entry.NoEffect = effect.Changed || isNew, entry.NoEffect && !isNew
	glimpse := "its result is saved"
	if result := gjson.Parse(effect.Result); result.IsArray() {
		glimpse = fmt.Sprintf("its %d items are saved", result.Get("#").Int())
	}
	if entry.Context != "" {
		glimpse += "; " + entry.Context
	}
	entry.Context, r.Evidence = glimpse, append(r.Evidence, *evidence)
	r.Progress.Collected++
	return evidence
}
