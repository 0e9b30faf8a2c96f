package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"jevbrowser/bench/lab"
	"jevbrowser/host/client"
	"jevbrowser/host/decide"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	connectWithin = 30 * time.Second
	maxActions    = 150
	secretLabel   = "Password"
)

// wish is a chooser's message: a step, a pause before the next look, or the episode's result.
type wish struct {
	Step    *schemas.Step `json:"step"`
	PauseMs int           `json:"pauseMs"`
	Result  *result       `json:"result"`
}

type result struct {
	Reward float64 `json:"reward"`
	Why    string  `json:"why"`
}

// sight is the answer to a wish.
type sight struct {
	Nodes []*schemas.Node `json:"nodes"`
	// Refusal says why JEV did not complete the step.
	Refusal string `json:"refusal,omitempty"`
}

// episode is one seed of one task, played as one task of the service.
type episode struct {
	client *client.Client
	site   *site
	task   string
	seed   int

	id        string
	seen      *schemas.Slice
	trace     []string
	confirmed int
	result    result
}

// play gives an error only when the measurement itself fails.
func (e *episode) play(ctx context.Context) error {
	address, arrival := e.site.await(e.task, e.seed)
	opened, err := lab.Open(ctx, e.client, address)
	if err != nil {
		return err
	}
	e.id = opened.ID
	select {
	case link := <-arrival:
		defer link.Close()
		err = e.follow(ctx, link)
	case <-time.After(connectWithin):
		err = errors.New("the page's chooser did not connect")
	}
	_, _ = e.client.Cancel(ctx, schemas.TaskRequest{ID: e.id}) // frees the tab of a task that was handed back
	return err
}

func (e *episode) follow(ctx context.Context, link *websocket.Conn) error {
	for answer := (sight{}); len(e.trace) < maxActions; {
		var w wish
		err := link.WriteJSON(answer)
		if err == nil {
			err = link.ReadJSON(&w)
		}
		if err != nil {
			return err
		}
		if w.Result != nil {
			e.result = *w.Result
			return nil
		}
		answer = sight{}
		time.Sleep(time.Duration(w.PauseMs) * time.Millisecond)
		if w.Step != nil {
			if e.result.Why = objection(e.seen, *w.Step); e.result.Why != "" {
				return nil
			}
			if answer.Refusal, err = e.act(ctx, *w.Step); err != nil {
				return err
			}
		}
		if e.seen, err = lab.Inspect(ctx, e.client, e.id); err != nil {
			return err
		}
		answer.Nodes = e.seen.Nodes
	}
	e.result.Why = "too many actions"
	return nil
}

// act has the service carry out a step, and confirms it where a gate asks.
func (e *episode) act(ctx context.Context, step schemas.Step) (refusal string, err error) {
	var spec schemas.Spec
	told := decide.Move{Step: step}.Key()
	if step.Op == schemas.OpFillSecret {
		spec.Secrets = []schemas.Secret{{Label: secretLabel, Text: step.Secret, Origin: e.site.URL}}
		step.Secret = secretLabel
	}
	spec.Steps = []schemas.Step{step}
	patch, err := json.Marshal(spec)
	if err != nil {
		return "", err
	}
	wait := schemas.TaskRequest{ID: e.id, WaitMs: int(schemas.MaxWait.Milliseconds()), View: schemas.ViewBrief}
	summary, err := e.client.Resume(ctx, schemas.ResumeRequest{TaskRequest: wait, Patch: patch})
	if err == nil && summary.Reason == schemas.NeedsConfirmation {
		e.confirmed++
		summary, err = e.client.Confirm(ctx, schemas.ConfirmRequest{TaskRequest: wait, Token: summary.Pending.Token})
	}
	if err != nil {
		return "", err
	}
	e.trace = append(e.trace, told+": "+summary.Message)
	if summary.Status != schemas.Completed {
		return summary.Message, nil
	}
	return "", nil
}

func (e *episode) story() string {
	outline, _ := page.Outline(e.seen.Nodes, 4000)
	return strings.Join(e.trace, "\n") + "\n" + outline
}
