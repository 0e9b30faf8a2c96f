package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"jevbrowser/host/config"
)

func init() { register(confidenceCommand) }

func confidenceCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "confidence N",
		Short:             "Set the confidence, from 0 to 1, below which a new task hands back",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("give one number from 0 to 1: `%s 0.55`", command.CommandPath())
			}
			threshold, err := config.ParseConfidence("the confidence", args[0])
			if err != nil {
				return err
			}
			text := strconv.FormatFloat(threshold, 'f', -1, 64)
			return saveSettings(command.OutOrStdout(), map[string]string{"JEV_MIN_CONFIDENCE": text}, "the threshold "+text)
		},
	}
}
