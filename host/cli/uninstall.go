package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"jevbrowser/installer"
)

func init() { register(uninstallCommand) }

func uninstallCommand() *cobra.Command {
	var purge bool
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what install added, and keep tasks and settings",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			out := command.OutOrStdout()
			done, err := installer.Own().Uninstall(command.Context(), purge)
			for _, thing := range done.Removed {
				fmt.Fprintln(out, "Removed", thing)
			}
			for _, thing := range done.Left {
				fmt.Fprintln(out, "Left", thing)
			}
			switch {
			case err != nil:
			case len(done.Removed) == 0:
				fmt.Fprintln(out, "JEV Browser is not installed.")
			default:
				fmt.Fprintln(out, "Remove the extension at chrome://extensions, and any MCP entry or plugin that you added yourself.")
			}
			return err
		},
	}
	command.Flags().BoolVar(&purge, "purge", false, "also delete tasks, recipes, survey answers and the configuration file with its keys")
	return command
}
