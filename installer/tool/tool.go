// Package tool runs other programs, and explains their failures.
package tool

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const shownLines = 15

// Run gives a program's output. Its error ends in the program's last words, and leaves out the arguments,
// which may hold a key.
func Run(command *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	command.WaitDelay = time.Second
	if err := command.Run(); err != nil {
		lines := strings.Split(strings.TrimSpace(stdout.String()+stderr.String()), "\n")
		last := strings.Join(lines[max(0, len(lines)-shownLines):], "\n  ")
		return "", fmt.Errorf("%s failed (%w)%s", filepath.Base(command.Path), err, strings.TrimRight("\n  "+last, " \n"))
	}
	return strings.TrimSpace(stdout.String()), nil
}

// Need says which of the programs are not on PATH.
func Need(purpose string, programs ...string) error {
	var missing []string
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			missing = append(missing, program)
		}
	}
	if missing != nil {
		return fmt.Errorf("%s needs %s on PATH", purpose, strings.Join(missing, " and "))
	}
	return nil
}

// Quote makes text one word for a POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
