package installer_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
)

func echoes(t *testing.T, terminal *os.File) bool {
	stty := exec.Command("stty", "-a")
	stty.Stdin = terminal
	modes, err := stty.Output()
	require.NoError(t, err)
	return slices.Contains(strings.Fields(string(modes)), "echo")
}

func TestConfigureHidesTheKeyAndRestoresTheTerminal(t *testing.T) {
	h := newHome(t)
	for _, interrupted := range []bool{true, false} {
		keyboard, terminal, err := pty.Open()
		require.NoError(t, err)
		command := h.command(rig.Binary(), "configure")
		command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
		require.NoError(t, command.Start())
		screen := bufio.NewReader(keyboard)
		question, _ := screen.ReadString(':')
		require.Contains(t, question, "Provider")
		_, _ = keyboard.WriteString("OpenRouter\n")
		require.Eventually(t, func() bool { return !echoes(t, terminal) }, time.Minute, 10*time.Millisecond)

		if interrupted {
			require.NoError(t, command.Process.Signal(os.Interrupt))
			require.EqualError(t, command.Wait(), "exit status 130")
			require.NoFileExists(t, h.path(configFile))
		} else {
			_, _ = keyboard.WriteString("sk-or-typed\n")
			require.NoError(t, command.Wait())
			require.Contains(t, read(t, h.path(configFile)), "OPENROUTER_API_KEY=sk-or-typed\n")
		}
		require.True(t, echoes(t, terminal))
		require.NoError(t, terminal.Close())
		shown, _ := io.ReadAll(screen)
		require.Contains(t, string(shown), "OPENROUTER_API_KEY (hidden)")
		require.NotContains(t, string(shown), "sk-or-typed")
		require.NoError(t, keyboard.Close())
	}
}
