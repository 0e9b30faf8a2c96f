package nativemsg

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"jevbrowser/extension"
	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

// InstanceVariable is set in a browser that the service launched, and names that browser.
const InstanceVariable = "JEV_BROWSER_INSTANCE"

// Serve answers the extension's one message with the service's endpoint. Chrome gives the origin of
// whoever asks.
func Serve(ctx context.Context, origin string, in io.Reader, out io.Writer, service *client.Client) error {
	reply, err := answer(ctx, origin, in, service)
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	if err != nil {
		reply.Error = err.Error()
	}
	return errors.Join(err, Write(out, reply))
}

func answer(ctx context.Context, origin string, in io.Reader, service *client.Client) (schemas.NativeReply, error) {
	if origin != extension.Origin+"/" {
		return schemas.NativeReply{}, fmt.Errorf("the native host answers only the JEV Browser extension, not %q", origin)
	}
	if err := Read(in, new(json.RawMessage)); err != nil {
		return schemas.NativeReply{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		// Chrome closes the input when it no longer waits. A start under way may still finish.
		_, _ = io.Copy(io.Discard, in)
		cancel()
	}()
	instance := os.Getenv(InstanceVariable)
	// A launched browser ends with its service, so it must not start another.
	endpoint, err := service.ExtensionEndpoint(ctx, instance == "")
	return schemas.NativeReply{Endpoint: endpoint.URL, Token: endpoint.Token, Instance: instance}, err
}
