package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"jevbrowser/schemas"
)

// maxRequestBytes is well above a task with every field at its limit.
const maxRequestBytes = 8 << 20

type method func(ctx context.Context, body []byte) (any, error)

// methods lists the API. Each is served at POST /api/<name>.
func (s *server) methods() map[string]method {
	return map[string]method{
		"run":         typed(s.tasks.Run),
		"resume":      typed(s.tasks.Resume),
		"confirm":     typed(s.tasks.Confirm),
		"grant":       typed(s.tasks.Grant),
		"sites":       typed(s.tasks.Sites),
		"task":        typed(s.tasks.Task),
		"pause":       typed(s.tasks.Pause),
		"cancel":      typed(s.tasks.Cancel),
		"delete":      typed(s.tasks.Delete),
		"export":      typed(s.export),
		"inspect":     typed(s.tasks.Inspect),
		"extract":     typed(s.tasks.Extract),
		"devtools":    typed(s.tasks.Devtools),
		"status":      typed(s.tasks.Status),
		"recipe.save": typed(s.tasks.SaveRecipe),
		"ping":        typed(s.tasks.Ping),
		"retire":      typed(s.retire),
	}
}

func (s *server) retire(_ context.Context, request schemas.RetireRequest) (schemas.Empty, error) {
	err := s.tasks.Retire(request)
	if err == nil {
		s.end()
	}
	return schemas.Empty{}, err
}

func typed[Request, Reply any](call func(context.Context, Request) (Reply, error)) method {
	return func(ctx context.Context, body []byte) (any, error) {
		var request Request
		if err := schemas.Decode(body, &request); err != nil {
			return nil, fmt.Errorf("the request cannot be read: %w", err)
		}
		return call(ctx, request)
	}
}

func answer(ctx context.Context, w http.ResponseWriter, r *http.Request, call method) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = fmt.Errorf("the request is over %d MB: send less in one task", maxRequestBytes>>20)
	}
	var reply any
	if err == nil {
		reply, err = call(ctx, body)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	respond(w, http.StatusOK, reply)
}

func refuse(w http.ResponseWriter, status int, err error) {
	respond(w, status, schemas.APIError{Message: err.Error()})
}

func respond(w http.ResponseWriter, status int, reply any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // A caller that has left needs no answer.
}
