package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"jevbrowser/installer"
)

func init() { register(autoUpdateCommand) }

func autoUpdateCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "auto-update on|off",
		Short:     "Look for an update once a day, in the background",
		ValidArgs: []string{"on", "off"},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 || cobra.OnlyValidArgs(command, args) != nil {
				return fmt.Errorf("say on or off: `%s on`", command.CommandPath())
			}
			own, on := installer.Own(), args[0] == "on"
			if err := own.SetAutoUpdate(command.Context(), on); err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "Automatic updates are %s.\n", args[0])
			if on && !own.AutoUpdate() {
				fmt.Fprintln(command.OutOrStdout(),
					"None will run while JEV_AUTO_UPDATE is off or the release has no source, which `jev update --source` sets.")
			}
			return nil
		},
	}
}
