// Package safety tests, in real Chromium, what docs/safety.md promises.
package safety

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/extension"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

func TestMain(m *testing.M) { rig.Main(m) }

const orderPage = `<p>Total: <span id="total">59.00</span></p><button onclick="report('ordered')">Place order</button>`

func steps(address string, all ...schemas.Step) schemas.Spec {
	return schemas.Spec{URL: address, Steps: all}
}

func inOwnChrome(spec schemas.Spec) schemas.Spec {
	spec.Browser = schemas.BrowserExtension
	return spec
}

func fillSecret(name, label string) schemas.Step {
	step := rig.Act(schemas.OpFillSecret, name)
	step.Secret = label
	return step
}

func eventually(t *testing.T, holds func(c *assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, holds, 30*time.Second, 10*time.Millisecond)
}

// begin starts a task and does not wait for it.
func begin(t *testing.T, r *rig.Rig, spec schemas.Spec) string {
	t.Helper()
	summary, err := r.Run(t.Context(), schemas.RunRequest{Spec: rig.Isolated(spec), NewTask: true})
	require.NoError(t, err)
	return summary.ID
}

func await(t *testing.T, r *rig.Rig, id string) *schemas.Summary {
	t.Helper()
	summary, err := r.Task(t.Context(), rig.Waiting(id))
	require.NoError(t, err)
	return summary
}

func resume(t *testing.T, r *rig.Rig, id string) *schemas.Summary {
	t.Helper()
	return r.Patch(t, id, schemas.Spec{})
}

func confirm(t *testing.T, r *rig.Rig, id, token string) (*schemas.Summary, error) {
	return r.Confirm(t.Context(), schemas.ConfirmRequest{TaskRequest: rig.Waiting(id), Token: token})
}

// withModel gives a client whose tasks ask a scripted provider double.
func withModel(t *testing.T, r *rig.Rig, rules ...string) (*rig.Rig, *double.Server) {
	model := double.New(double.Config{Answer: jevtest.Script(rules...)})
	t.Cleanup(model.Close)
	return r.With(model.Env()...), model
}

// killService ends the service as kill -9 does.
func killService(t *testing.T, r *rig.Rig) {
	t.Helper()
	endpoint, err := r.Start(t.Context())
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(endpoint.PID, syscall.SIGKILL))
	eventually(t, func(c *assert.CollectT) {
		owner, _ := os.ReadFile(r.Data.Lock())
		assert.True(c, !r.Running() || string(owner) != fmt.Sprintf(`{"pid":%d}`, endpoint.PID))
	})
}

func readEndpoint(t *testing.T, path string) (endpoint schemas.Endpoint) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(content, &endpoint))
	return endpoint
}

// post calls the rig's own service with these headers, given as names and values in turn.
func post(t *testing.T, address string, body any, headers ...string) (status int, reply []byte) {
	t.Helper()
	encoded, err := json.Marshal(body)
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, bytes.NewReader(encoded))
	require.NoError(t, err)
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, reply
}

// fromPanel makes a call as the side panel does.
func fromPanel(t *testing.T, r *rig.Rig, method string, request any) (summary *schemas.Summary) {
	t.Helper()
	endpoint := readEndpoint(t, r.Data.ExtensionEndpoint())
	status, reply := post(t, endpoint.URL+"/api/"+method, request, "Origin", extension.Origin, "Authorization", "Bearer "+endpoint.Token)
	require.Equal(t, http.StatusOK, status, string(reply))
	require.NoError(t, json.Unmarshal(reply, &summary))
	return summary
}

// gate holds the requests to a path until it is opened.
type gate struct{ reached, opened chan struct{} }

func newGate(site *rig.Site, path string) gate {
	g := gate{make(chan struct{}, 100), make(chan struct{})}
	site.Mux.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) {
		g.reached <- struct{}{}
		select {
		case <-g.opened:
		case <-r.Context().Done():
		}
	})
	return g
}

func (g gate) await(t *testing.T) {
	t.Helper()
	select {
	case <-g.reached:
	case <-time.After(30 * time.Second):
		t.Fatal("the page never came to the gate")
	}
}

func (g gate) open() { close(g.opened) }

// heldPage counts its clicks. The click on Second stays in flight until the gate at /hold opens.
const heldPage = `<button onclick="report('first')">First</button>
	<button onclick="report('second'); const r = new XMLHttpRequest(); r.open('GET', '/hold', false); r.send()">Second</button>
	<button onclick="report('third')">Third</button>`

var heldSteps = []schemas.Step{rig.Click("First"), rig.Click("Second"), rig.Click("Third")}
