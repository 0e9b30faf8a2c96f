package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"jevbrowser/schemas"
)

func init() { register(devtoolsCommand) }

func devtoolsCommand() *cobra.Command {
	var request schemas.DevtoolsRequest
	var step int
	var picture string
	command := &cobra.Command{
		Use:   "devtools ID console|network|request|screenshot|evaluate",
		Short: "Show a task's console, requests or a screenshot, or run a script in its tab",
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			request.ID, request.Action = args[0], args[1]
			if command.Flags().Changed("step") {
				request.Step = &step
			}
			result, err := ownService().Devtools(command.Context(), request)
			switch {
			case err != nil:
				return err
			case result.Task != nil:
				return new(reporter).follow(command, ownService(), result.Task)
			case result.Image != nil:
				if err := os.WriteFile(picture, result.Image, 0o600); err != nil {
					return err
				}
				_, err = fmt.Fprintln(command.OutOrStdout(), picture)
				return err
			}
			return printJSON(command.OutOrStdout(), result)
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Filter, "filter", "", "only messages or addresses that hold this text")
	flags.BoolVar(&request.ErrorsOnly, "errors-only", false, "only errors and failed requests")
	flags.IntVar(&step, "step", 0, "only what this step caused; 0 is the first load")
	flags.IntVar(&request.Request, "request", 0, "id of the request to show with its headers and bodies")
	flags.StringVar(&request.Target, "target", "", "ref or name of the element to picture")
	flags.IntVar(&request.Width, "width", 0, "viewport width for the screenshot")
	flags.IntVar(&request.Height, "height", 0, "viewport height for the screenshot")
	flags.BoolVar(&request.FullPage, "full-page", false, "picture the whole page")
	flags.StringVar(&request.ColorScheme, "color-scheme", "", "light or dark")
	flags.StringVar(&picture, "out", "screenshot.png", "`file` for the screenshot")
	flags.StringVar(&request.Script, "script", "", "JavaScript expression to evaluate")
	return command
}
