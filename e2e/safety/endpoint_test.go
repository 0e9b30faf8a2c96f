package safety

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/extension"
	"jevbrowser/host/nativemsg"
	"jevbrowser/host/provider/double"
	"jevbrowser/schemas"
)

const otherExtension = "chrome-extension://aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"

func TestTheEndpointChecksTokenOriginAndHost(t *testing.T) {
	r := rig.Shared(t)
	own, err := r.Start(t.Context())
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(own.URL, "http://127.0.0.1:"), own.URL)
	panel := readEndpoint(t, r.Data.ExtensionEndpoint())
	for name, c := range map[string]struct {
		token, origin, host string
		status              int
	}{
		"a client":                        {token: own.Token, status: http.StatusOK},
		"the side panel":                  {token: panel.Token, origin: extension.Origin, status: http.StatusOK},
		"no token":                        {status: http.StatusUnauthorized},
		"a cut token":                     {token: own.Token[1:], status: http.StatusUnauthorized},
		"the panel's token from a client": {token: panel.Token, status: http.StatusUnauthorized},
		"a client's token from the panel": {token: own.Token, origin: extension.Origin, status: http.StatusUnauthorized},
		"a web page":                      {token: own.Token, origin: "https://shop.test", status: http.StatusForbidden},
		"a sandboxed page":                {token: own.Token, origin: "null", status: http.StatusForbidden},
		"another extension":               {token: panel.Token, origin: otherExtension, status: http.StatusForbidden},
		"another name for the machine":    {token: own.Token, host: strings.Replace(own.URL, "http://127.0.0.1", "shop.test", 1), status: http.StatusForbidden},
	} {
		status, reply := post(t, own.URL+"/api/status", schemas.Empty{}, "Authorization", "Bearer "+c.token, "Origin", c.origin, "Host", c.host)
		assert.Equal(t, c.status, status, "%s: %s", name, reply)
	}

	for _, c := range []struct {
		token, origin string
		opens         bool
	}{
		{panel.Token, extension.Origin, true}, {own.Token, extension.Origin, false}, {"", extension.Origin, false},
		{panel.Token, otherExtension, false}, {panel.Token, own.URL, false}, {panel.Token, "", false},
	} {
		socket, response, err := websocket.DefaultDialer.Dial("ws"+own.URL[len("http"):]+"/bridge?token="+c.token, http.Header{"Origin": {c.origin}})
		require.NoError(t, response.Body.Close())
		if assert.Equal(t, c.opens, err == nil, c) && c.opens {
			require.NoError(t, socket.Close())
		}
	}

	for _, path := range []string{r.Data.Endpoint(), r.Data.ExtensionEndpoint(), r.Data.Database(), r.Data.Log()} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Zero(t, info.Mode()&0o077, "%s is open to other users", path)
	}
}

func TestTheNativeHostAnswersOnlyOurExtension(t *testing.T) {
	r, _ := withModel(t, rig.Shared(t))
	ask := func(origin string) (reply schemas.NativeReply, raw json.RawMessage) {
		host := r.Command(origin + "/")
		in, err := host.StdinPipe()
		require.NoError(t, err)
		var out bytes.Buffer
		host.Stdout = &out
		require.NoError(t, nativemsg.Write(in, map[string]string{"get": "apiKey"}))
		_ = host.Run() // A refusal is also an exit code.
		require.NoError(t, nativemsg.Read(&out, &raw))
		require.NoError(t, json.Unmarshal(raw, &reply))
		return reply, raw
	}
	ours, raw := ask(extension.Origin)
	require.Equal(t, readEndpoint(t, r.Data.ExtensionEndpoint()).Token, ours.Token)
	require.NotContains(t, string(raw), double.Key)
	refused, _ := ask(otherExtension)
	require.NotEmpty(t, refused.Error)
	require.Empty(t, refused.Token+refused.Endpoint)
}
