package rig

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// MCP is a connection to an MCP server's process, for one call at a time. It keeps replies as they came,
// so that their size and text can be judged.
type MCP struct {
	// Transcript holds every line that the server sent.
	Transcript []string

	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// Connect starts a server and greets it.
func Connect(server *exec.Cmd) (*MCP, error) {
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	server.Stderr = os.Stderr
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return nil, err
	}
	m := &MCP{process: server, in: in, out: bufio.NewReader(out)}
	greeting := map[string]any{"protocolVersion": "2025-11-25", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "rig", "version": "1"}}
	if _, err := m.Request("initialize", greeting); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, json.NewEncoder(in).Encode(map[string]string{"jsonrpc": "2.0", "method": "notifications/initialized"})
}

// MCP connects to `jev mcp` until the test ends.
func (r *Rig) MCP(t testing.TB) *MCP {
	t.Helper()
	m, err := Connect(r.Command("mcp"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, m.Close()) })
	return m
}

// Request gives the result of a JSON-RPC request.
func (m *MCP) Request(method string, params any) (gjson.Result, error) {
	id := len(m.Transcript) + 1
	if err := json.NewEncoder(m.in).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params}); err != nil {
		return gjson.Result{}, err
	}
	for {
		line, err := m.out.ReadString('\n')
		if err != nil {
			return gjson.Result{}, err
		}
		m.Transcript = append(m.Transcript, line)
		if reply := gjson.Parse(line); reply.Get("error").Exists() {
			return reply, errors.New(reply.Get("error.message").String())
		} else if int(reply.Get("id").Int()) == id && !reply.Get("method").Exists() {
			return reply.Get("result"), nil
		}
	}
}

// Call gives a tool's whole result, or its refusal as an error.
func (m *MCP) Call(tool string, arguments any) (gjson.Result, error) {
	result, err := m.Request("tools/call", map[string]any{"name": tool, "arguments": arguments})
	if err == nil && result.Get("isError").Bool() {
		err = fmt.Errorf("%s: %s", tool, result.Get("content.0.text"))
	}
	return result, err
}

// Tool gives a tool's structured result, and fails the test on a refusal.
func (m *MCP) Tool(t testing.TB, tool string, arguments any) gjson.Result {
	t.Helper()
	result, err := m.Call(tool, arguments)
	require.NoError(t, err)
	return result.Get("structuredContent")
}

// PID is the server's process id.
func (m *MCP) PID() int { return m.process.Process.Pid }

// Close ends the server by closing its input.
func (m *MCP) Close() error { return errors.Join(m.in.Close(), m.process.Wait()) }
