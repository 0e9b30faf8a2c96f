package soak

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

const (
	canary = "zqcanary"
	// Every so many tasks, Jev's stand-in decides. The others are steps.
	goalEvery  = 8
	maxRepeats = 5
	taskWithin = 3 * time.Minute
)

var (
	goalRules = []string{`on Got-add: click button "Place order"`, `click button "Add item"`}
	// actionOf names what the page counts for a step, by words of the step's label.
	actionOf = map[string]string{"Add item": "add", "Use voucher": "voucher", "Place order": "order", `answer_dialog "accept"`: "receipt"}
)

// caller plays a coding agent: it follows each stop's way on until its task is complete.
type caller struct {
	*soak
	number    int
	spec      schemas.Spec
	request   schemas.TaskRequest
	confirmed bool
	history   []schemas.HistoryEntry
	// trail holds the states that the task has been in, and repeats how often the last one came again.
	trail   []string
	repeats int
}

func specFor(site *rig.Site, number int, address string) schemas.Spec {
	spec := schemas.Spec{
		URL: address, Browser: schemas.BrowserExtension,
		Secrets: []schemas.Secret{{Label: "Password", Text: fmt.Sprintf("%s-%d/&", canary, number), Origin: site.URL}},
	}
	if number%goalEvery == 0 {
		spec.Goal, spec.Checks = "Enter the password, add the item and place the order", rig.Shows("Got-order")
		return spec
	}
	signIn := rig.Act(schemas.OpFillSecret, "Password")
	signIn.Secret = "Password"
	spec.Steps = []schemas.Step{signIn, rig.Click("Add item"), rig.Click("Basket"), rig.Click("Use voucher"), rig.Click("Place order"), rig.Click("Receipt")}
	return spec
}

func (s *soak) carryOut(number int) {
	blow := s.plan.next(number)
	folder := "plain"
	if blow != nil && blow.managed {
		folder = "managed"
	}
	address := fmt.Sprintf("%s/%s/%d/", s.shop.URL, folder, number)
	c := &caller{soak: s, number: number, spec: specFor(s.shop.Site, number, address), request: rig.Waiting("")}
	c.request.SessionID = fmt.Sprint("soak-", number)
	ended := make(chan struct{})
	wait := s.aim(blow, address, s.shop.watch(number), ended)
	err := c.finish()
	close(ended)
	wait()
	if err != nil {
		s.problem(lost, "task %d under %v: %v after %q", number, blow, err, c.trail[max(0, len(c.trail)-6):])
		_, _ = s.jev.Cancel(s.t.Context(), c.request)
		return
	}
	for _, entry := range c.history {
		for words, action := range actionOf {
			if strings.Contains(entry.Label, words) && entry.Outcome == schemas.Executed && !s.arrived(number, action) {
				s.problem(invented, "task %d under %v: %+v after %q", number, blow, entry, c.trail)
			}
		}
	}
}

// arrived allows for a request that was still on its way when the task ended.
func (s *soak) arrived(number int, action string) bool {
	for deadline := time.Now().Add(5 * time.Second); s.shop.times(number, action) == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func (c *caller) finish() error {
	var task *schemas.Summary
	for deadline := time.Now().Add(taskWithin); time.Now().Before(deadline); {
		var err error
		if task, err = c.call(task); err != nil {
			c.search("an error", err.Error())
			c.trail = append(c.trail, err.Error())
			time.Sleep(100 * time.Millisecond)
			continue
		}
		if err := c.check(task); err != nil || task.Status == schemas.Completed {
			return err
		}
		if task.Reason != schemas.NeedsConfirmation && task.Status != schemas.Running {
			c.count("stop: " + string(task.Reason))
			if c.repeats == maxRepeats {
				return errors.New("the way on leads nowhere")
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
	return fmt.Errorf("not complete within %s", taskWithin)
}

// call makes the one call that the task's last state asks for. After an error there is no such state.
func (c *caller) call(task *schemas.Summary) (*schemas.Summary, error) {
	ctx := c.t.Context()
	switch {
	case c.request.ID == "":
		// The same request in the same session finds its task again, if the first one got so far.
		return c.jev.Run(ctx, schemas.RunRequest{TaskRequest: c.request, Spec: c.spec})
	case task == nil || task.Status == schemas.Running:
		return c.jev.Task(ctx, c.request)
	case task.Reason == schemas.NeedsConfirmation:
		c.confirmed = true
		return c.jev.Confirm(ctx, schemas.ConfirmRequest{TaskRequest: c.request, Token: task.Pending.Token})
	case task.Reason == schemas.NeedsSecret:
		return c.jev.Resume(ctx, schemas.ResumeRequest{TaskRequest: c.request, Secret: &c.spec.Secrets[0]})
	}
	return c.jev.Resume(ctx, schemas.ResumeRequest{TaskRequest: c.request})
}

// check holds a reply against all earlier ones.
func (c *caller) check(task *schemas.Summary) error {
	c.request.ID = task.ID
	state := fmt.Sprint(task.Steps, " ", task.Reason, ": ", task.Message)
	if c.repeats++; len(c.trail) == 0 || c.trail[len(c.trail)-1] != state || task.Status != schemas.NeedsReview {
		c.repeats = 0
	}
	c.trail = slices.Compact(append(c.trail, state))
	encoded, err := json.Marshal(task)
	c.search("a reply", string(encoded))
	if !c.confirmed && c.shop.times(c.number, "order") > 0 {
		c.problem(unasked, "task %d", c.number)
	}
	for i, earlier := range c.history {
		if earlier.Outcome != schemas.NotExecuted && (i >= len(task.History) || task.History[i].Label != earlier.Label) {
			return fmt.Errorf("step %d (%s) has left the history", earlier.Step, earlier.Label)
		}
	}
	c.history = task.History
	return err
}
