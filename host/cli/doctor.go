package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"jevbrowser/installer"
	"jevbrowser/installer/doctor"
)

func init() { register(doctorCommand) }

func doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Test each link from the coding agent to the extension, and name the fix",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var outcome error
			out := command.OutOrStdout()
			doctor.Examine(command.Context(), installer.Own(), func(finding doctor.Finding) {
				if finding.Level == doctor.Failed {
					outcome = errIncomplete
				}
				if asJSON {
					_ = printJSON(out, finding)
					return
				}
				const indent = "\n                        "
				fmt.Fprintf(out, "%-6s %-16s %s\n", finding.Level, finding.Link, strings.ReplaceAll(finding.Detail, "\n", indent))
				if finding.Fix != "" {
					fmt.Fprintf(out, "%sFix: %s\n", indent[1:], finding.Fix)
				}
			})
			return outcome
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each finding")
	return command
}
