package double

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"jevbrowser/host/provider"
)

// dialect is one provider's protocol.
type dialect struct {
	name, path string
	// models are the ids that it accepts, the default first. A custom server accepts any.
	models []string
	// answersAs is the id in its replies.
	answersAs string
}

var dialects = map[string]dialect{
	provider.TypeSafe: {provider.TypeSafe, "/v1/systemone",
		[]string{"jev-latest", "jev-preview", "jev-1.14.0", "jev-1.13.0"}, "jev-1.14.0"},
	provider.OpenRouter: {provider.OpenRouter, "/api/v1/systemone",
		[]string{"typesafe/jev-1.13", "~typesafe/jev-latest"}, "typesafe/jev-1.13-20260917"},
	provider.Vercel: {provider.Vercel, "/typesafe/v1/systemone",
		[]string{"typesafe-ai/jev", "typesafe-ai/jev-1.13.0", "typesafe-ai/jev-1.14.0", "typesafe-ai/jev-1.16.0"}, "jev-1.14.0"},
	provider.Cloudflare: {provider.Cloudflare, "/client/v4/accounts/double/ai/run", []string{"typesafe/jev"}, "jev-1.13.0"},
	provider.Custom:     {provider.Custom, "/decide", []string{"jev-latest"}, "custom"},
}

// wrap puts the answers in the provider's envelope, with fields that a client has no use for.
func (d dialect) wrap(answers string, tokens int, fault Fault) string {
	core := fmt.Sprintf(`"model":%q,"unknown":[{"answers":null}],"answers":%s,"usage":{"input_tokens":%d,"output_tokens":60`, d.answersAs, answers, tokens)
	cost := provider.Cost(tokens)
	switch {
	case fault == Unfinished:
		return `{"success":true,"errors":[],"result":{"state":"Running"}}`
	case d.name == provider.OpenRouter:
		return fmt.Sprintf(`{"id":"gen-1","provider":"TypeSafe",%s,"cost":%g}}`, core, cost)
	case d.name == provider.Vercel:
		return fmt.Sprintf(`{%s},"provider_metadata":{"gateway":{"cost":"%.12f","generationId":"gen_1"}}}`, core, cost)
	case d.name == provider.Cloudflare:
		return `{"success":true,"errors":[],"result":{"state":"Completed","result":{` + core + `}}}}`
	}
	return "{" + core + "}}"
}

type object = map[string]any

func (d dialect) refuse(w http.ResponseWriter, r *refusal) {
	if r.waitHeader != "" {
		w.Header().Set(r.waitHeader, r.wait)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(d.errorBody(r))
}

func (d dialect) errorBody(r *refusal) object {
	// A gateway passes on as text what it has no words of its own for.
	message := cmp.Or(r.message, `{"detail":{"error_type":"`+r.errorType+`"}}`)
	switch {
	case d.name == provider.OpenRouter:
		return object{"error": object{"code": r.status, "message": message}}
	case d.name == provider.Vercel:
		return object{"message": message, "error_type": cmp.Or(r.errorType, "invalid_request")}
	case d.name == provider.Cloudflare:
		return object{"success": false, "errors": []object{{"code": 5007, "message": message}}}
	case r.status == http.StatusUnprocessableEntity:
		return object{"detail": []object{{"type": "value_error", "loc": []string{"body"}, "msg": message}}}
	case r.errorType == "":
		return object{"detail": message}
	case r.message == "":
		return object{"detail": object{"error_type": r.errorType}}
	}
	return object{"detail": object{"error_type": r.errorType, "message": message}}
}
