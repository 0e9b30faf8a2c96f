package double

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/tidwall/gjson"

	"jevbrowser/schemas"
)

const textModel = "double-text"

// Text is a running stand-in for an OpenAI-compatible chat model. Close it when done.
type Text struct{ *httptest.Server }

// NewText starts a text model that replies with what write gives for the system message and the user's JSON.
func NewText(write func(instructions string, input gjson.Result) string) Text {
	return Text{httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent := gjson.ParseBytes(body)
		reply := object{"error": object{"message": "Invalid request"}}
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Key:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path != "/v1/chat/completions" || sent.Get("model").Str != textModel:
			w.WriteHeader(http.StatusNotFound)
		case sent.Get("messages.#.role").Raw != `["system","user"]`:
			w.WriteHeader(http.StatusBadRequest)
		default:
			content := write(sent.Get("messages.0.content").Str, gjson.Parse(sent.Get("messages.1.content").Str))
			reply = object{"choices": []object{{"message": object{"role": "assistant", "content": content}}}}
		}
		_ = json.NewEncoder(w).Encode(reply)
	}))}
}

// Settings point a client at the text model.
func (t Text) Settings() schemas.TextModelSettings {
	return schemas.TextModelSettings{URL: t.URL + "/v1/chat/completions", Key: Key, Model: textModel}
}

// Env points a jev process at the text model, as NAME=value entries.
func (t Text) Env() []string {
	return []string{"JEV_TEXT_BASE_URL=" + t.URL + "/v1", "JEV_TEXT_API_KEY=" + Key, "JEV_TEXT_MODEL=" + textModel}
}
