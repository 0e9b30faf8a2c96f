package mcp

import (
	"context"
	"encoding/base64"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"jevbrowser/schemas"
)

type devtoolsArguments struct {
	pageArguments
	schemas.DevtoolsArguments
}

func (t tools) devtoolsTool() server.ServerTool {
	return tool("jev_devtools", "A task's console, network requests (each tied to its step) or a screenshot; or run a script in its tab.", controls, t.devtools)
}

func (t tools) devtools(ctx context.Context, a devtoolsArguments) (any, error) {
	result, err := t.service.Devtools(ctx, schemas.DevtoolsRequest{TaskRequest: t.pagedRequest(a.pageArguments), DevtoolsArguments: a.DevtoolsArguments})
	switch {
	case err != nil:
		return nil, err
	case result.Task != nil:
		return result.Task, nil
	case result.Image != nil:
		return mcp.NewToolResultImage("A picture of the page, with private text left blank. "+result.Untrusted, base64.StdEncoding.EncodeToString(result.Image), "image/png"), nil
	}
	return result, nil
}
