package bridge

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/host/page"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// FuzzMessages takes each line as a message from the extension, and uses its page as a task would.
func FuzzMessages(f *testing.F) {
	const whole = `{"reply":{"id":1,"observation":{"url":"https://a.test/","documents":[{"id":"d","version":1,"focus":"a3","edits":[{"at":0,"nodes":[` +
		`{"ref":"a1","kind":"group","role":"dialog","name":"Pay?","modal":true},{"ref":"a2","parent":"a1","kind":"group","role":"frame"},` +
		`{"ref":"a3","parent":"a1","kind":"control","role":"button","name":"Yes","submits":true}]}]},` +
		`{"id":"e","host":"a2","version":1,"edits":[{"at":0,"nodes":[{"ref":"b1","kind":"control","role":"textbox","value":"zq-canary-1"}]}]}]}}}`
	f.Add(whole + "\n" + `{"reply":{"id":2,"observation":{"documents":[{"id":"d","base":1,"version":2,"edits":[{"at":1,"remove":1}]}]}}}`)
	f.Add(`{"reply":{"observation":{"documents":[{"edits":[{"at":-1,"remove":9,"nodes":[null]}]}]}}}`)
	f.Add(`{"reply":{"typed":["x"],"effect":{"alerts":["x"],"downloads":[{}]},"failure":{}}}` + "\n" + `{"event":{"task":"t"}}`)
	f.Add(strings.Replace(whole, `"ref":"a1",`, `"ref":"a1","parent":"a3",`, 1))
	f.Add(strings.Replace(whole, `"ref":"a3","parent":"a1"`, `"ref":"a3","parent":"a3"`, 1))
	f.Add(strings.Replace(whole, `"ref":"b1"`, `"ref":"a1"`, 1))
	f.Add(strings.Replace(whole, `"ref":"a2","parent":"a1"`, `"ref":"a2"`, 1))
	f.Fuzz(func(t *testing.T, stream string) {
		tab := Tab{Redactor: new(policy.Redactor)}
		tab.Redactor.Add("S", "zq-canary-1")
		for line := range strings.Lines(stream) {
			var message schemas.Message
			if json.Unmarshal([]byte(line), &message) != nil || message.Reply == nil {
				continue
			}
			tab.redact(message.Reply)
			if message.Reply.Observation == nil {
				continue
			}
			before := tab.Last()
			p, err := tab.mirror.Apply(message.Reply.Observation)
			if err != nil {
				require.Empty(t, tab.mirror.Known(), "after a bad change the next observation must come whole")
				continue
			}
			page.Changes(before, p, 200)
			for _, node := range p.Nodes {
				require.NotContains(t, node.Name+" "+node.Value, "zq-canary-1")
				require.LessOrEqual(t, len(p.Ancestors(node)), len(p.Nodes))
				p.Excerpt(node.Ref, 200)
				for _, op := range []schemas.Op{schemas.OpClick, schemas.OpPress} {
					action := schemas.Action{Op: op, Ref: node.Ref, Key: "Enter"}
					policy.Irreversible(p, action)
					policy.Stakes(p, action)
					policy.Fingerprint(p, action)
				}
			}
		}
	})
}
