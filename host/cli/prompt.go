package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// maxSecret is far above any provider's key, and stops a wrong file early.
const maxSecret = 8 << 10

// prompter asks the user at a terminal. Without one, standard input holds the secret and nothing else.
type prompter struct {
	ctx      context.Context
	in       io.Reader
	out      io.Writer
	terminal *os.File
}

func newPrompter(command *cobra.Command) prompter {
	in := command.InOrStdin()
	return prompter{ctx: command.Context(), in: in, out: command.ErrOrStderr(), terminal: terminalOf(in)}
}

// line asks for what flag would have said.
func (p prompter) line(question, flag, standing string) (string, error) {
	switch {
	case p.terminal == nil && standing == "":
		return "", fmt.Errorf("there is no terminal to ask at: give %s", flag)
	case p.terminal == nil:
		return standing, nil
	case standing != "":
		question += " [" + standing + "]"
	}
	fmt.Fprint(p.out, question, ": ")
	answer, err := p.await(func() ([]byte, error) { return bufio.NewReader(p.in).ReadBytes('\n') })
	return cmp.Or(answer, standing), err
}

func (p prompter) secret(name string) (string, error) {
	if p.terminal == nil {
		secret, err := p.await(func() ([]byte, error) { return io.ReadAll(io.LimitReader(p.in, maxSecret+1)) })
		if len(secret) > maxSecret {
			return "", fmt.Errorf("standard input holds more than %d bytes: it should hold the key alone", maxSecret)
		}
		return secret, err
	}
	descriptor := int(p.terminal.Fd())
	state, err := term.GetState(descriptor)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(descriptor, state) }() // an interrupt would leave the echo off
	fmt.Fprintf(p.out, "%s (hidden): ", name)
	defer fmt.Fprintln(p.out)
	return p.await(func() ([]byte, error) { return term.ReadPassword(descriptor) })
}

// await lets an interrupt end the wait for a read, which cannot be cancelled itself.
func (p prompter) await(read func() ([]byte, error)) (string, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case <-p.ctx.Done():
		return "", p.ctx.Err()
	case err := <-done:
		if errors.Is(err, io.EOF) {
			err = errors.New("the input ended, so nothing was changed")
		}
		return strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")), err
	}
}
