package rig

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"jevbrowser/extension"
)

// Worker is the start of the address of the extension's service worker.
const Worker = extension.Origin + "/worker"

// Target is a tab or worker, reached through the debugging port.
type Target struct {
	ID, URL string

	socket string
}

// Targets lists the tabs and workers whose address starts with prefix.
func (c *Chrome) Targets(prefix string) ([]Target, error) {
	response, err := http.Get(c.DevTools + "/json/list")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	list, err := io.ReadAll(response.Body)
	var found []Target
	for _, target := range gjson.ParseBytes(list).Array() {
		kind, address := target.Get("type").Str, target.Get("url").Str
		if (kind == "page" || kind == "service_worker") && strings.HasPrefix(address, prefix) {
			found = append(found, Target{target.Get("id").Str, address, target.Get("webSocketDebuggerUrl").Str})
		}
	}
	return found, err
}

// Target gives the first tab or worker whose address starts with prefix.
func (c *Chrome) Target(prefix string) (Target, error) {
	found, err := c.Targets(prefix)
	if len(found) == 0 {
		return Target{}, errors.Join(fmt.Errorf("nothing is open at %s", prefix), err)
	}
	return found[0], nil
}

// Call is a DevTools method with its parameters.
type Call struct {
	Method string
	Params map[string]any
}

// Send makes calls in one short session, and gives the last one's result.
func (t Target) Send(calls ...Call) (result gjson.Result, err error) {
	socket, response, err := websocket.DefaultDialer.Dial(t.socket, nil)
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	defer socket.Close()
	_ = socket.SetReadDeadline(time.Now().Add(20 * time.Second))
	for i, call := range calls {
		if err := socket.WriteJSON(map[string]any{"id": i + 1, "method": call.Method, "params": call.Params}); err != nil {
			return result, err
		}
		var reply gjson.Result
		for reply.Get("id").Int() != int64(i+1) {
			_, message, err := socket.ReadMessage()
			if err != nil {
				return result, err
			}
			if reply = gjson.ParseBytes(message); reply.Get("method").Str == "Inspector.targetCrashed" {
				return result, ErrCrashed
			}
		}
		if problem := reply.Get("error.message").Str + reply.Get("result.exceptionDetails.exception.description").Str; problem != "" {
			return result, fmt.Errorf("%s: %s", call.Method, problem)
		}
		result = reply.Get("result")
	}
	return result, nil
}

// ErrCrashed says that the target's process ended during a call.
var ErrCrashed = errors.New("the target has crashed")

// Eval gives the value of a script, once its promise has settled.
func (t Target) Eval(script string) (gjson.Result, error) {
	result, err := t.Send(Call{"Runtime.evaluate", map[string]any{"expression": script, "awaitPromise": true, "returnByValue": true}})
	return result.Get("result.value"), err
}

// Eval runs a script in the first tab or worker whose address starts with prefix.
func (c *Chrome) Eval(prefix, script string) (gjson.Result, error) {
	target, err := c.Target(prefix)
	if err != nil {
		return gjson.Result{}, err
	}
	return target.Eval(script)
}
