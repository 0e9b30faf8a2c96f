// Package probe starts jev the way that a client or a browser does, and sees that it answers.
package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"jevbrowser/extension"
	"jevbrowser/host/nativemsg"
	"jevbrowser/schemas"
)

const timeout = 30 * time.Second

// MCP speaks to `program mcp` in the environment env, and calls jev_status, which starts the service.
func MCP(ctx context.Context, program string, env []string) (*schemas.ServiceStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	client, err := mcpclient.NewStdioMCPClientWithOptions(program, env, []string{"mcp"},
		transport.WithCommandFunc(func(_ context.Context, program string, env, args []string) (*exec.Cmd, error) {
			command := exec.CommandContext(ctx, program, args...)
			command.Env = env
			return command, nil
		}))
	if err != nil {
		return nil, err
	}
	defer client.Close()
	var greeting mcp.InitializeRequest
	greeting.Params.ProtocolVersion = "2025-11-25"
	greeting.Params.ClientInfo = mcp.Implementation{Name: "jev-probe", Version: schemas.Version}
	if _, err := client.Initialize(ctx, greeting); err != nil {
		return nil, fmt.Errorf("`jev mcp` does not answer: %w", err)
	}
	listed, err := client.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return nil, fmt.Errorf("`jev mcp` does not list its tools: %w", err)
	}
	if !slices.ContainsFunc(listed.Tools, func(tool mcp.Tool) bool { return tool.Name == "jev_run" }) {
		return nil, errors.New("`jev mcp` lacks the tool jev_run")
	}
	return status(ctx, client)
}

func status(ctx context.Context, client *mcpclient.Client) (*schemas.ServiceStatus, error) {
	result, err := client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "jev_status", Arguments: struct{}{}}})
	if err != nil {
		return nil, fmt.Errorf("jev_status does not answer: %w", err)
	}
	var text string
	for _, content := range result.Content {
		text += mcp.GetTextFromContent(content)
	}
	reply := new(schemas.ServiceStatus)
	if result.IsError || json.Unmarshal([]byte(text), reply) != nil {
		return nil, fmt.Errorf("jev_status failed: %s", text)
	}
	return reply, nil
}

// NativeHost asks a program for the service's endpoint, as the extension does.
func NativeHost(ctx context.Context, program string, env []string) (endpoint string, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	host := exec.CommandContext(ctx, program, extension.Origin+"/")
	host.Env = env
	in, inErr := host.StdinPipe()
	out, outErr := host.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return "", err
	}
	if err := host.Start(); err != nil {
		return "", err
	}
	var reply schemas.NativeReply
	err = errors.Join(nativemsg.Write(in, schemas.Empty{}), nativemsg.Read(out, &reply))
	_, _ = in.Close(), host.Wait() // the reply says more than the exit code
	if err != nil {
		return "", fmt.Errorf("%s gave no reply: %w", program, err)
	}
	if reply.Error != "" {
		return "", errors.New(reply.Error)
	}
	return reply.Endpoint, nil
}
