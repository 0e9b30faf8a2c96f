package main

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

// jev drives one task at a time through one interface. Each call gives the reply as JSON.
type jev struct {
	browser, id string
	run         func(context.Context, schemas.Spec) (string, error)
	resume      func(ctx context.Context, id string, patch json.RawMessage) (string, error)
	inspect     func(ctx context.Context, id string) (string, error)
	records     func(ctx context.Context, id string) (string, error)
	end         func()
}

func (j *jev) completed(reply string, err error) error {
	if err == nil && gjson.Get(reply, "status").String() != string(schemas.Completed) {
		return fmt.Errorf("the task stopped: %s", gjson.Get(reply, "message"))
	}
	j.id = gjson.Get(reply, "id").String()
	return err
}

func opening(address, browser string) schemas.Spec {
	return schemas.Spec{
		URL: address, Browser: browser, Headless: true, MaxSteps: 300,
		Steps: []schemas.Step{{Op: schemas.OpWaitFor, Target: &schemas.Target{Name: "Home"}}},
	}
}

func (j *jev) open(ctx context.Context, address string) error {
	return j.completed(j.run(ctx, opening(address, j.browser)))
}

func (j *jev) do(ctx context.Context, steps []step, shows string) error {
	var spec schemas.Spec
	for _, s := range steps {
		spec.Steps = append(spec.Steps, map[schemas.Op]schemas.Step{
			schemas.OpClick: rig.Click(s.name), schemas.OpFill: rig.Fill(s.name, s.text),
			schemas.OpSelect: rig.Select(s.name, s.text), schemas.OpSetChecked: rig.Tick(s.name),
		}[s.op])
	}
	if shows != "" {
		spec.Checks = rig.Shows(shows)
	}
	patch, _ := json.Marshal(spec)
	return j.completed(j.resume(ctx, j.id, patch))
}

func (j *jev) observe(ctx context.Context) (string, error) { return j.inspect(ctx, j.id) }

func (j *jev) extract(ctx context.Context) (string, error) { return j.records(ctx, j.id) }

func (j *jev) close() { j.end() }

func overMCP(r *rig.Rig, browser string) (*jev, error) {
	connection, err := rig.Connect(r.Command("mcp"))
	call := func(tool string, arguments any) (string, error) {
		defer forget(connection)
		result, err := connection.Call(tool, arguments)
		return result.Get("structuredContent").Raw, err
	}
	return &jev{
		browser: browser,
		run: func(_ context.Context, spec schemas.Spec) (string, error) {
			return call("jev_run", schemas.RunArguments{Spec: spec, NewTask: true})
		},
		resume: func(_ context.Context, id string, patch json.RawMessage) (string, error) {
			return call("jev_resume", map[string]any{"id": id, "patch": patch})
		},
		inspect: func(_ context.Context, id string) (string, error) {
			return call("jev_inspect", map[string]any{"id": id})
		},
		records: func(_ context.Context, id string) (string, error) {
			return call("jev_extract", map[string]any{"id": id})
		},
		end: func() { _ = connection.Close() },
	}, err
}

func inBackgroundTab(ctx context.Context, r *rig.Rig) (*jev, error) {
	chrome, err := r.StartChrome(ctx, rig.ChromeOptions{Windowed: runtime.GOOS == "linux", AsShipped: true})
	if err != nil {
		return nil, err
	}
	j, err := overMCP(r, schemas.BrowserExtension)
	end := j.end
	j.end = func() {
		end()
		chrome.Close()
	}
	return j, err
}

func overCLI(r *rig.Rig) *jev {
	return &jev{
		browser: schemas.BrowserIsolated,
		run: func(_ context.Context, spec schemas.Spec) (string, error) {
			task, _ := json.Marshal(spec)
			command := r.Command("run", "-")
			command.Stdin = strings.NewReader(string(task))
			return output(command)
		},
		resume: func(_ context.Context, id string, patch json.RawMessage) (string, error) {
			return output(r.Command("task", "resume", id, "--patch", string(patch)))
		},
		inspect: func(_ context.Context, id string) (string, error) { return output(r.Command("task", "inspect", id)) },
		records: func(_ context.Context, id string) (string, error) {
			return output(r.Command("extract", "--id", id))
		},
		end: func() {},
	}
}

func overClient(r *rig.Rig) *jev {
	encoded := func(reply any, err error) (string, error) {
		text, _ := json.Marshal(reply)
		return string(text), err
	}
	return &jev{
		browser: schemas.BrowserIsolated,
		run:     func(ctx context.Context, spec schemas.Spec) (string, error) { return encoded(r.Do(ctx, spec)) },
		resume: func(ctx context.Context, id string, patch json.RawMessage) (string, error) {
			return encoded(r.Resume(ctx, schemas.ResumeRequest{TaskRequest: rig.Waiting(id), Patch: patch}))
		},
		inspect: func(ctx context.Context, id string) (string, error) {
			return encoded(r.Inspect(ctx, schemas.InspectRequest{TaskRequest: schemas.TaskRequest{ID: id, View: schemas.ViewPaged}}))
		},
		records: func(ctx context.Context, id string) (string, error) {
			return encoded(r.Extract(ctx, schemas.ExtractRequest{TaskRequest: schemas.TaskRequest{ID: id}}))
		},
		end: func() {},
	}
}
