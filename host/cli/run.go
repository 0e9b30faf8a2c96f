package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"jevbrowser/host/config"
	"jevbrowser/schemas"
)

func init() { register(runCommand) }

func runCommand() *cobra.Command {
	var report reporter
	service := ownService()
	command := &cobra.Command{
		Use: "run TASK.json", Short: "Carry out the task in a file that holds the arguments of jev_run (- reads standard input)", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var task schemas.RunArguments
			if err := readJSON(command, args[0], &task); err != nil {
				return err
			}
			request := schemas.TaskRequest{SessionID: task.SessionID, ID: task.TaskID}
			summary, err := service.Run(command.Context(), schemas.RunRequest{TaskRequest: request, Spec: task.Spec, NewTask: task.NewTask})
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return report.follow(command, service, summary)
		},
	}
	report.addFlags(command)
	addGateFlags(command, &service.Gates)
	addLoopFlags(command, service)
	return command
}

// readJSON reads a file as an editor saved it, or with "-" standard input.
func readJSON(command *cobra.Command, path string, into any) error {
	in := command.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	if err := schemas.DecodeFile(in, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func addGateFlags(command *cobra.Command, gates *schemas.Gates) {
	flags := command.Flags()
	flags.BoolVar(&gates.AllowIrreversible, "allow-irreversible", false, "buy, send, delete and accept dialogs without asking")
	flags.BoolVar(&gates.AcceptDialogs, "accept-dialogs", false, "accept the page's confirm, prompt and leave dialogs")
	flags.Var(share{&gates.MinLead}, "min-margin", "least lead of the best option over the next (default 0.1)")
	flags.Var(share{&gates.IrreversibleThreshold}, "irreversible-threshold", "Jev's belief at which an action needs confirming (default 0.5)")
	flags.IntVar(&gates.MaxRequests, "max-decisions", 0, "most model requests (default 3 for each step)")
}

// share is a flag for an optional number from 0 to 1.
type share struct{ value **float64 }

func (s share) String() string { return "" }

func (s share) Type() string { return "0..1" }

func (s share) Set(text string) error {
	number, err := config.ParseConfidence("it", text)
	*s.value = &number
	return err
}
