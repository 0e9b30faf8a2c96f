package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"jevbrowser/host/config"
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
			own, out := installer.Own(), command.OutOrStdout()
			removed, err := own.Uninstall(command.Context(), purge)
			for _, thing := range removed {
				fmt.Fprintln(out, "Removed", thing)
			}
			if err != nil {
				return err
			}
			if len(removed) == 0 {
				fmt.Fprintln(out, "JEV Browser is not installed.")
				return nil
			}
			if !purge {
				fmt.Fprintf(out, "Tasks in %s and settings in %s are kept.\n", own.Data, config.File())
			}
			fmt.Fprintln(out, "Remove the extension at chrome://extensions, and any MCP entry that you added by hand.")
			return nil
		},
	}
	command.Flags().BoolVar(&purge, "purge", false, "also delete tasks, recipes and the configuration file with its keys")
	return command
}
