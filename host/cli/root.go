// Package cli is the jev command line. Each file holds one command, and adds it with register.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"jevbrowser/schemas"
)

// Exit codes.
const (
	exitError      = 1
	exitIncomplete = 2
	exitInterrupt  = 130
)

// errIncomplete says that a command ran and printed its result, which is not a full success.
var errIncomplete = errors.New("incomplete")

var commands []func() *cobra.Command

func register(command ...func() *cobra.Command) { commands = append(commands, command...) }

// Main runs a command line and gives its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := &cobra.Command{
		Use:           "jev",
		Short:         "Carry out a whole browser task in Chrome",
		Version:       schemas.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	// Chrome starts a native host with the asking extension's origin as its first argument.
	if len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://") {
		args = []string{nativeHostName, args[0]}
	}
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupt
	case errors.Is(err, errIncomplete):
		return exitIncomplete
	default:
		fmt.Fprintln(stderr, "jev:", printable(err.Error()))
		return exitError
	}
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
