package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"jevbrowser/installer"
	"jevbrowser/installer/source"
)

func init() { register(updateCommand) }

func updateCommand() *cobra.Command {
	var from source.Source
	var automatic bool
	command := &cobra.Command{
		Use:   "update",
		Short: "Switch to the newest release of the source, once it has proved to work",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			var done installer.Switch
			if automatic {
				done, err = installer.Own().UpdateIfDue(command.Context(), command.ErrOrStderr())
			} else {
				done, err = installer.Own().Update(command.Context(), from, command.ErrOrStderr())
			}
			switch out := command.OutOrStdout(); {
			case err != nil:
				return err
			case done.To.ID == "":
				fmt.Fprintln(out, "No automatic update is due.")
			case done.To.ID == done.From.ID:
				fmt.Fprintf(out, "JEV Browser %s is up to date.\n", done.To)
			default:
				fmt.Fprintf(out, "Updated from %s to %s. `jev rollback` goes back.\n", done.From, done.To)
				printDeferred(out, done)
			}
			return nil
		},
	}
	command.Flags().Var(&from, "source", "take this source from now on: a git address or folder, a .tgz package, or npm:NAME")
	command.Flags().BoolVar(&automatic, "auto", false, "only if automatic updates are on and the last check is a day old")
	command.MarkFlagsMutuallyExclusive("source", "auto")
	return command
}

func printDeferred(out io.Writer, done installer.Switch) {
	if done.Deferred {
		fmt.Fprintln(out, "The service has work in hand, and keeps its release until it is idle. `jev service restart` switches now.")
	}
}
