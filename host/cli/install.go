package cli

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"jevbrowser/installer"
	"jevbrowser/installer/clients"
)

func init() { register(installCommand, unpackCommand) }

func installCommand() *cobra.Command {
	var options installer.Options
	var client string
	command := &cobra.Command{
		Use:   "install",
		Short: "Install for this user, and register with coding agents and browsers",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if options.Clients, err = clients.Choose(client); err != nil {
				return err
			}
			for i, dir := range options.BrowserDirs {
				if options.BrowserDirs[i], err = filepath.Abs(dir); err != nil {
					return err
				}
			}
			installed, err := installer.Own().Install(command.Context(), options)
			if err != nil {
				return err
			}
			return printInstalled(command.OutOrStdout(), installed, options.Clients)
		},
	}
	flags := command.Flags()
	flags.StringVar(&client, "client", "", "claude, codex, both or none (default: those on PATH)")
	flags.StringArrayVar(&options.BrowserDirs, "browser-dir", nil, "a browser's --user-data-dir outside the usual places")
	flags.Var(&options.Source, "source", "where updates come from: a git address or folder, a .tgz package, or npm:NAME")
	flags.StringVar(&options.Revision, "revision", "", "the commit of the source that this binary was built from")
	_ = flags.MarkHidden("revision")
	_ = command.RegisterFlagCompletionFunc("client",
		cobra.FixedCompletions([]string{"claude", "codex", "both", "none"}, cobra.ShellCompDirectiveNoFileComp))
	_ = command.MarkFlagDirname("browser-dir")
	return command
}

func printInstalled(out io.Writer, installed installer.Installed, agents []clients.Client) error {
	own := installer.Own()
	fmt.Fprintf(out, "Installed JEV Browser %s as %s\n", installed.To, installer.Command())
	for _, agent := range agents {
		fmt.Fprintf(out, "  %s: MCP server and skill\n", agent.Title())
	}
	for _, browser := range installed.Browsers {
		fmt.Fprintf(out, "  %s: native host\n", browser.Name)
	}
	printDeferred(out, installed.Switch)
	fmt.Fprint(out, "\nThe entry for any other MCP client:\n  ")
	entry := map[string]clients.Entry{clients.ServerName: clients.EntryFor(own.Launcher())}
	if err := printJSON(out, map[string]any{"mcpServers": entry}); err != nil {
		return err
	}
	fmt.Fprintln(out, "\nNext:")
	for i, step := range nextSteps(installed, len(agents) > 0) {
		fmt.Fprintf(out, "  %d. %s\n", i+1, step)
	}
	return nil
}

func nextSteps(installed installer.Installed, registered bool) []string {
	var steps []string
	if _, err := exec.LookPath("jev"); err != nil {
		steps = append(steps, fmt.Sprintf("Add %s to PATH.", filepath.Dir(installer.Command())))
	}
	if len(installed.Browsers) == 0 {
		steps = append(steps, "No browser's user folder was found. Start Chrome once, then run `jev install` again.")
	}
	if installed.From.ID == "" {
		steps = append(steps, "Open chrome://extensions, turn on Developer mode, press \"Load unpacked\" and choose\n     "+
			installer.Own().Data.Extension())
	}
	if registered {
		steps = append(steps, "Restart your coding agent.")
	}
	return append(steps, "Run `jev doctor` to test every link. `jev configure` sets a model key, which is optional.")
}

func unpackCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "unpack FOLDER",
		Short:  "Write this release's extension and skill into a folder",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE:   func(_ *cobra.Command, args []string) error { return installer.Unpack(args[0]) },
	}
}
