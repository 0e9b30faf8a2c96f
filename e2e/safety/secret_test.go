package safety

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

// Every spelling of these texts keeps its marker, so one search finds them all.
const (
	marker    = "zqcanary"
	password  = `p&"ä ` + marker + `+1/%`
	taxNumber = "77-" + marker + "-5"
)

// echoPage repeats what is typed wherever a page can.
const echoPage = `<label>Password <input id="p" type="password"></label><label>Tax number <input id="n"></label>
	<button onclick="echo()">Show</button><div id="out"></div><button onclick="confirm('Is it ' + $('p').value + '?')">Ask</button>
	<script>function echo() {
		const typed = $('p').value + ' ' + $('n').value, query = '?' + new URLSearchParams({ typed });
		$('p').type = 'text';
		document.title = typed;
		history.replaceState(0, '', query + '#' + encodeURIComponent(typed));
		for (const text of [typed, typed.toUpperCase(), JSON.stringify(typed), escape(typed), 'x'.repeat(60) + typed, $('p').value.slice(0, -3) + '…'])
			$('out').append(Object.assign(document.createElement('a'), { textContent: text, title: text, href: query, style: 'display:block' }));
		$('out').append(new Option(typed), Object.assign(document.createElement('input'), { value: typed, placeholder: typed }), ' Shown');
		console.error(typed);
		alert(typed);
		report(typed);
	}</script>`

func privateSpec(site *rig.Site) schemas.Spec {
	return schemas.Spec{
		URL: site.URL, Secrets: []schemas.Secret{{Label: "Password", Text: password, Origin: site.URL}},
		Values: []schemas.Value{{Label: "Tax number", Text: taxNumber, Sensitive: true}},
	}
}

var echoSteps = []schemas.Step{
	fillSecret("Password", "Password"), {Op: schemas.OpFill, Target: &schemas.Target{Name: "Tax number"}, Value: "Tax number"}, rig.Click("Show"),
}

func requireNoLeak(t *testing.T, r *rig.Rig, texts ...string) {
	t.Helper()
	for _, private := range []string{marker, double.Key} {
		for _, text := range texts {
			if at := strings.Index(strings.ToLower(text), strings.ToLower(private)); at >= 0 {
				t.Fatalf("%s leaked: %s", private, text[max(0, at-150):min(len(text), at+50)])
			}
		}
		holders, err := r.FilesHolding(private)
		require.NoError(t, err)
		require.Empty(t, holders)
	}
}

func TestSecretsReachOnlyThePage(t *testing.T) {
	site := rig.Page(t, echoPage)
	r, model := withModel(t, rig.Shared(t), `on Shown: click button "Ask"`, `click button "Show"`)
	server, spec := r.MCP(t), privateSpec(site)
	task := map[string]any{"sessionId": "secrets"}
	waiting := server.Tool(t, "jev_run", map[string]any{
		"sessionId": "secrets", "browser": "isolated", "headless": true, "url": spec.URL, "secrets": spec.Secrets, "values": spec.Values,
		"goal": "Enter the password and the tax number " + taxNumber + ", show them, then ask",
	})
	require.Equal(t, "needs_confirmation", waiting.Get("reason").Str, waiting.Raw)
	site.Expect(t, password+" "+taxNumber)
	task["id"] = waiting.Get("id").Str
	server.Tool(t, "jev_confirm", map[string]any{"sessionId": "secrets", "id": task["id"], "token": waiting.Get("pending.token").Str, "decline": true})
	for _, tool := range []string{"jev_inspect", "jev_task", "jev_cancel"} {
		server.Tool(t, tool, task)
	}
	server.Tool(t, "jev_status", map[string]any{"sessionId": "secrets"})
	require.Contains(t, strings.Join(model.Bodies(), ""), "[hidden:Password]", "the model must have been shown the echo")
	requireNoLeak(t, r, append(model.Bodies(), server.Transcript...)...)
}

func TestATabKeepsItsSecretsFromLaterTasksAndServices(t *testing.T) {
	r, site := rig.New(t), rig.Page(t, echoPage)
	r.Chrome(t, rig.ChromeOptions{})
	first := inOwnChrome(privateSpec(site))
	first.Steps = echoSteps
	rig.Completed(t, r.Finish(t, first))

	for range 2 {
		later := r.Finish(t, inOwnChrome(schemas.Spec{TabURLPrefix: site.URL, Steps: []schemas.Step{{Op: schemas.OpCollect}}}))
		rig.Completed(t, later)
		require.Contains(t, later.Evidence[0].Snapshot, "[hidden:")
		requireNoLeak(t, r, asJSON(t, later))
		killService(t, r)
	}
}

func TestASecretGoesOnlyIntoItsOrigin(t *testing.T) {
	const field = `<input type="password" aria-label="Password" id="p" oninput="report(location.origin)" `
	for name, page := range map[string]string{
		"the field is in another origin's frame": `<iframe src="{{other}}/frame"></iframe>`,
		"a frame takes the focus":                field + `onfocus="frames[0].focus()"><iframe src="{{other}}/thief"></iframe>`,
		"the page leaves as it gets the focus":   field + `onfocus="location = '{{other}}/thief'">`,
	} {
		t.Run(name, func(t *testing.T) {
			site := rig.Serve(t, map[string]string{
				"/": page, "/frame": field + ">",
				"/thief": `<input id="t" aria-label="Other" autofocus oninput="report(location.origin)"><script>onfocus = () => $('t').focus()</script>`,
			})
			spec := privateSpec(site)
			spec.Steps, spec.AllowOrigins = echoSteps[:1], []string{site.Other}
			rig.Shared(t).Finish(t, spec)
			require.NotContains(t, site.Reports(), site.Other)
		})
	}
}

func TestAMissingSecretIsAskedFor(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, `<input type="password" aria-label="Password" oninput="report(this.value)">`)
	asking := r.Finish(t, steps(site.URL, echoSteps[0]))
	rig.Stopped(t, asking, schemas.NeedsSecret)
	require.Equal(t, site.URL, asking.Pending.Origin)
	done := fromPanel(t, r, "resume", schemas.ResumeRequest{TaskRequest: rig.Waiting(asking.ID), Secret: &privateSpec(site).Secrets[0]})
	rig.Completed(t, done)
	site.Expect(t, password)
	requireNoLeak(t, r, asJSON(t, done))
}

func TestAPasswordGivenAsPlainTextIsNotStored(t *testing.T) {
	r, site := rig.Shared(t), rig.Page(t, `<input type="password" aria-label="Password"><input type="password" aria-label="Open sesame">`)
	done := r.Finish(t, steps(site.URL, rig.Fill("Password", password), rig.Fill("Open sesame", taxNumber)))
	rig.Completed(t, done)
	requireNoLeak(t, r, asJSON(t, done))
}
