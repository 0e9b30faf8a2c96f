package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/invopop/jsonschema"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"jevbrowser/schemas"
)

const defaultWaitMs = 25000

// checkTools lets an agent list only scripts that the user reads whole and confirms: it could call any script read-only.
func checkTools(listed []schemas.PageTool) error {
	for _, tool := range listed {
		// A reply spends two on a plain character, and more on one that it escapes.
		tooLong := schemas.ReplyCost(strconv.Quote(tool.Source)) > 2*schemas.MaxShownScript
		if tool.ReadOnly || tool.Config != nil || tooLong {
			return fmt.Errorf("over MCP the user reads and confirms the tool %.80q, so it takes no readOnly, no config and under %d bytes of source, fewer with many quotation marks", tool.ID, schemas.MaxShownScript)
		}
	}
	return nil
}

type idArguments struct {
	schemas.SessionArgument
	ID string `json:"id"`
}

type waitArguments struct {
	idArguments
	TimeoutMs *int `json:"timeoutMs,omitempty" jsonschema_description:"0-45000, default 45000"`
}

type resumeArguments struct {
	idArguments
	Patch  patch  `json:"patch,omitempty"`
	Choose choice `json:"choose,omitempty" jsonschema_description:"Id of one of pending.candidates"`
	WaitMs *int   `json:"waitMs,omitempty"`
}

type confirmArguments struct {
	idArguments
	Token      string `json:"token"`
	Decline    bool   `json:"decline,omitempty"`
	PromptText string `json:"promptText,omitempty"`
	WaitMs     *int   `json:"waitMs,omitempty"`
}

type pageArguments struct {
	idArguments
	Index int `json:"index,omitempty"`
}

type inspectArguments struct {
	pageArguments
	Region string `json:"region,omitempty" jsonschema_description:"Ref of a group"`
}

// patch stays as it was written, since a field that is absent differs from one that is empty.
type patch struct{ json.RawMessage }

// JSONSchemaAlias describes a patch by the fields that it may hold.
func (patch) JSONSchemaAlias() any { return schemas.Spec{} }

// choice is a candidate's id, which agents also write as a number.
type choice string

// JSONSchema asks for the string.
func (choice) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Type: "string"} }

// UnmarshalJSON takes either.
func (c *choice) UnmarshalJSON(data []byte) error {
	*c = choice(gjson.ParseBytes(data).String())
	return nil
}

func (t tools) taskTools() []server.ServerTool {
	return []server.ServerTool{
		tool("jev_run", "Carry out a browser task from a goal, steps or a recipe, and verify it. Irreversible actions stop for confirmation. "+
			"Steps: click, hover {target}; fill {target, text}; fill_secret {target, secret: label}; select {target, option}; set_checked {target, checked}; "+
			"press {key}; drag {target, to}; upload {target, file: label}; navigate {url}; wait_for {target or check}; collect {target?}, or {limit, next?} for a list's records across pages or scrolling. "+
			"A target is {name, role?, within?} as a person would call it, or {ref}. tools: [{id, description, source}], page scripts for Jev to pick, each confirmed.", controls, t.run),
		tool("jev_wait", "Wait until a running task stops.", reads, t.wait),
		tool("jev_resume", "Go on with a stopped task in its tab. A patch replaces whole fields of jev_run; its steps replace those not yet done.", controls, t.resume),
		tool("jev_confirm", "Carry out, or decline, the irreversible action in pending.action. Only with the user's consent to that action.", commits, t.confirm),
		tool("jev_task", "Read all of a task: history, evidence and browser context, in pages.", reads, t.task),
		tool("jev_pause", "Stop a task so that it can be resumed.", controls, t.pause),
		tool("jev_cancel", "End a task for good.", controls, t.cancel),
		tool("jev_inspect", "Read a task's page now, in slices, with refs for steps.", reads, t.inspect),
		tool("jev_status", "List this session's tasks, the connected browsers and the model.", reads, t.status),
	}
}

func waitOr(given *int, otherwise int) int {
	if given != nil {
		return *given
	}
	return otherwise
}

func (t tools) request(a idArguments, waitMs int) schemas.TaskRequest {
	return schemas.TaskRequest{SessionID: t.sessionOf(a.SessionArgument), ID: a.ID, WaitMs: waitMs, View: schemas.ViewBrief}
}

func (t tools) run(ctx context.Context, a schemas.RunArguments) (*schemas.Summary, error) {
	if err := checkTools(a.Tools); err != nil {
		return nil, err
	}
	request := t.request(idArguments{a.SessionArgument, a.TaskID}, waitOr(a.WaitMs, defaultWaitMs))
	return t.service.Run(ctx, schemas.RunRequest{TaskRequest: request, Spec: a.Spec, NewTask: a.NewTask})
}

func (t tools) wait(ctx context.Context, a waitArguments) (*schemas.Summary, error) {
	return t.service.Task(ctx, t.request(a.idArguments, waitOr(a.TimeoutMs, int(schemas.MaxWait.Milliseconds()))))
}

func (t tools) resume(ctx context.Context, a resumeArguments) (*schemas.Summary, error) {
	var patched schemas.Spec
	_ = json.Unmarshal(a.Patch.RawMessage, &patched) // The service names what is wrong with a patch.
	if err := checkTools(patched.Tools); err != nil {
		return nil, err
	}
	request := t.request(a.idArguments, waitOr(a.WaitMs, defaultWaitMs))
	return t.service.Resume(ctx, schemas.ResumeRequest{TaskRequest: request, Patch: a.Patch.RawMessage, Choose: string(a.Choose)})
}

func (t tools) confirm(ctx context.Context, a confirmArguments) (*schemas.Summary, error) {
	if a.ID == "" {
		return nil, errors.New("give the id of the task")
	}
	request := t.request(a.idArguments, waitOr(a.WaitMs, defaultWaitMs))
	return t.service.Confirm(ctx, schemas.ConfirmRequest{TaskRequest: request, Token: a.Token, Decline: a.Decline, PromptText: a.PromptText})
}

func (t tools) pagedRequest(a pageArguments) schemas.TaskRequest {
	request := t.request(a.idArguments, 0)
	request.View, request.Index = schemas.ViewPaged, a.Index
	return request
}

func (t tools) task(ctx context.Context, a pageArguments) (*schemas.Summary, error) {
	return t.service.Task(ctx, t.pagedRequest(a))
}

func (t tools) pause(ctx context.Context, a idArguments) (*schemas.Summary, error) {
	return t.service.Pause(ctx, t.request(a, 0))
}

func (t tools) cancel(ctx context.Context, a idArguments) (*schemas.Summary, error) {
	return t.service.Cancel(ctx, t.request(a, 0))
}

func (t tools) inspect(ctx context.Context, a inspectArguments) (*schemas.Slice, error) {
	return t.service.Inspect(ctx, schemas.InspectRequest{TaskRequest: t.pagedRequest(a.pageArguments), Region: a.Region})
}

func (t tools) status(ctx context.Context, a schemas.SessionArgument) (*schemas.ServiceStatus, error) {
	return t.service.Status(ctx, schemas.StatusRequest{SessionID: t.sessionOf(a)})
}
