package double

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
)

// call is a request that passed every rule. The rules are written apart from the client's, so that they test it.
type call struct {
	questions []Question
	tokens    int
}

func invalid(format string, arguments ...any) *refusal {
	return &refusal{status: http.StatusUnprocessableEntity, message: fmt.Sprintf(format, arguments...)}
}

func (d dialect) read(r *http.Request, body string) (call, *refusal) {
	if refused := d.checkTransport(r, body); refused != nil {
		return call{}, refused
	}
	fields, refused := d.open(gjson.Parse(body))
	if refused != nil {
		return call{}, refused
	}
	read := call{tokens: provider.RequestTokens + provider.Tokens(len(fields["state"].Raw)+len(fields["questions"].Raw))}
	if read.tokens > provider.MaxTokens {
		return call{}, refusals[TooManyTokens]
	}
	seen := map[string]bool{}
	for id, sent := range fields["questions"].ForEach {
		question, refused := readQuestion(id.Str, sent)
		if seen[id.Str] {
			refused = invalid("question %q comes twice", id.Str)
		}
		if refused != nil {
			return call{}, refused
		}
		seen[id.Str], question.State = true, fields["state"]
		read.questions = append(read.questions, question)
	}
	if len(read.questions) == 0 {
		return call{}, invalid("questions is empty")
	}
	return read, nil
}

func (d dialect) checkTransport(r *http.Request, body string) *refusal {
	switch auth := r.Header.Get("Authorization"); {
	case auth == "" && d.name != provider.Custom:
		return &refusal{status: http.StatusForbidden, errorType: "authentication_error", message: "Must supply an API key"}
	case auth != "" && auth != "Bearer "+Key:
		return refusals[BadKey]
	case r.URL.Path != d.path:
		return &refusal{status: http.StatusNotFound, message: "Not Found"}
	case r.Header.Get("Content-Type") != "application/json" || !utf8.ValidString(body) || !gjson.Valid(body):
		return invalid("the body must be JSON in UTF-8, and declared so")
	}
	return nil
}

// open checks the envelope and the model, and gives the fields that hold the state and the questions.
func (d dialect) open(body gjson.Result) (map[string]gjson.Result, *refusal) {
	fields := body.Map()
	model := fields["model"].Str
	refused := only(fields, "model", "state", "questions")
	if d.name == provider.Cloudflare {
		input := fields["input"].Map()
		fields, refused = input, cmp.Or(only(fields, "model", "input"), only(input, "state", "questions"))
	}
	switch {
	case refused != nil:
		return nil, refused
	case d.name != provider.Custom && !slices.Contains(d.models, model):
		unknown := &refusal{status: http.StatusBadRequest, errorType: "api_usage_error", message: "Unknown model: " + model}
		if d.name == provider.Vercel {
			unknown.status = http.StatusNotFound
		}
		return nil, unknown
	case !isContent(fields["state"]) || !fields["questions"].IsObject():
		return nil, invalid("state must be a string, object or array, and questions an object")
	}
	return fields, nil
}

func readQuestion(id string, sent gjson.Result) (Question, *refusal) {
	fields := sent.Map()
	question := Question{ID: id, Type: provider.Type(fields["type"].Str), Instructions: fields["instructions"]}
	if !isContent(question.Instructions) {
		return question, invalid("question %q lacks instructions", id)
	}
	criteria := fields["criteria"]
	for key, description := range criteria.ForEach {
		if criteria.IsArray() {
			key.Str = strconv.Itoa(len(question.Options))
		}
		if !isContent(description) && (question.Type != provider.Choice || description.Type != gjson.Null) {
			return question, invalid("option %q of question %q must be a string, object or array", key.Str, id)
		}
		question.Options = append(question.Options, Option{key.Str, description})
	}
	return question, cmp.Or(only(fields, "type", "instructions", "criteria"), checkCriteria(question, criteria))
}

func checkCriteria(question Question, criteria gjson.Result) *refusal {
	count, valid := len(question.Options), false
	switch question.Type {
	case provider.Choice:
		if count > provider.MaxOptions {
			return &refusal{status: http.StatusBadRequest, message: "A choice may have at most 255 options"}
		}
		valid = criteria.IsObject() && count >= provider.MinOptions && len(criteria.Map()) == count
	case provider.Score:
		valid = criteria.IsArray() && count >= provider.MinOptions && count <= provider.MaxLevels
	case provider.Noul:
		valid = !criteria.Exists() || count == 2 && criteria.Get("true").Exists() && criteria.Get("false").Exists()
	}
	if !valid {
		return invalid("question %q has an unknown type or criteria that do not fit it", question.ID)
	}
	return nil
}

func only(fields map[string]gjson.Result, allowed ...string) *refusal {
	for name := range fields {
		if !slices.Contains(allowed, name) {
			return invalid("the field %q is not allowed", name)
		}
	}
	return nil
}

func isContent(value gjson.Result) bool {
	return value.Type == gjson.String || value.Type == gjson.JSON
}
