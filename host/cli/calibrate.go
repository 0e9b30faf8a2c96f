package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"jevbrowser/host/records/calibrate"
	"jevbrowser/host/records/rows"
)

func init() { register(calibrateCommand) }

func calibrateCommand() *cobra.Command {
	var inputs []string
	var target float64
	command := &cobra.Command{
		Use:   "calibrate FILE...",
		Short: "Suggest a confidence threshold from labelled step decisions",
		Long: "Suggest a confidence threshold from labelled step decisions.\n\n" +
			"Each row of a JSONL, JSON or CSV file has a step's `confidence`, as a task's history gives it, and `correct`: yes or no.\n" +
			"`jev confidence N` applies the suggestion.",
		RunE: func(command *cobra.Command, paths []string) error {
			if paths = append(inputs, paths...); len(paths) == 0 || !(target > 0 && target <= 1) {
				return errors.New("give a file of labelled decisions, and a --target above 0 and at most 1")
			}
			samples, unlabelled, err := calibrate.ReadDecisions(&rows.Reader{Key: "confidence", Stdin: interruptibleStdin(command)}, paths)
			if err != nil {
				return err
			}
			result := calibrate.Of(samples, target)
			err = printJSON(command.OutOrStdout(), struct {
				calibrate.Result
				Unlabelled int `json:"unlabelled"`
			}{result, unlabelled})
			if result.Floor == nil {
				return cmp.Or(err, errIncomplete)
			}
			return err
		},
	}
	command.Flags().StringArrayVar(&inputs, "input", nil, "a `file` of decisions, or - for stdin (repeatable)")
	command.Flags().Float64Var(&target, "target", calibrate.DefaultTarget, "the accuracy that steps above the threshold should reach")
	return command
}
