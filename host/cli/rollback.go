package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"jevbrowser/installer"
)

func init() { register(rollbackCommand) }

func rollbackCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rollback",
		Short: "Go back to the previous release, and turn automatic updates off",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			done, err := installer.Own().Rollback(command.Context())
			if err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "Went back from %s to %s. Automatic updates are off.\n", done.From, done.To)
			printDeferred(command.OutOrStdout(), done)
			return nil
		},
	}
}
