package cli

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

func init() { register(taskCommand, sitesCommand) }

// byID makes a command that makes one call about a task, and prints the answer as JSON.
func byID[Reply any](name, short string, call func(*client.Client, context.Context, schemas.TaskRequest) (Reply, error)) *cobra.Command {
	return &cobra.Command{Use: name + " ID", Short: short, Args: cobra.ExactArgs(1), RunE: func(command *cobra.Command, args []string) error {
		reply, err := call(ownService(), command.Context(), schemas.TaskRequest{ID: args[0]})
		if err != nil {
			return err
		}
		return printJSON(command.OutOrStdout(), reply)
	}}
}

func taskCommand() *cobra.Command {
	return group("task", "Read, resume or end a task",
		simple("list", "List the latest tasks", listTasks),
		byID("show", "Print a task with its whole history and evidence", (*client.Client).Task),
		byID("inspect", "Print a task's page as it is now", func(c *client.Client, ctx context.Context, request schemas.TaskRequest) (*schemas.Slice, error) { //nolint:revive // the shape of a method expression
			return c.Inspect(ctx, schemas.InspectRequest{TaskRequest: request})
		}),
		resumeCommand(),
		byID("pause", "Stop a task so that it can be resumed", (*client.Client).Pause),
		byID("cancel", "End a task for good", (*client.Client).Cancel),
		byID("rm", "Delete a task with its history and evidence", (*client.Client).Delete),
	)
}

func listTasks(command *cobra.Command) error {
	const latest = 50
	status, err := ownService().Status(command.Context(), schemas.StatusRequest{Limit: latest})
	if err != nil {
		return err
	}
	if !isTerminal(command.OutOrStdout()) {
		return printJSON(command.OutOrStdout(), status.Tasks)
	}
	for _, task := range status.Tasks {
		fmt.Fprintf(command.OutOrStdout(), "%s  %-12s  %.60q\n", task.ID, task.Status, task.Goal)
	}
	return nil
}

func resumeCommand() *cobra.Command {
	var report reporter
	var request schemas.ResumeRequest
	var patch string
	service := ownService()
	command := &cobra.Command{Use: "resume ID", Short: "Go on with a stopped task", Args: cobra.ExactArgs(1), RunE: func(command *cobra.Command, args []string) error {
		request.ID = args[0]
		if patch != "" {
			if err := schemas.Decode([]byte(patch), new(schemas.Spec)); err != nil {
				return fmt.Errorf("--patch: %w", err)
			}
			request.Patch = json.RawMessage(patch)
		}
		summary, err := service.Resume(command.Context(), request)
		if err != nil {
			return err
		}
		return report.follow(command, service, summary)
	}}
	command.Flags().StringVar(&patch, "patch", "", "JSON object with the task's fields to replace")
	command.Flags().StringVar(&request.Choose, "choose", "", "id of an offered candidate")
	report.addFlags(command)
	addGateFlags(command, &service.Gates)
	addLoopFlags(command, service)
	return command
}

func sitesCommand() *cobra.Command {
	call := func(command *cobra.Command, request schemas.SitesRequest) error {
		sites, err := client.Call[[]string](command.Context(), ownService(), "sites", request)
		if err != nil {
			return err
		}
		for _, site := range *sites {
			fmt.Fprintln(command.OutOrStdout(), printable(site))
		}
		return nil
	}
	command := simple("sites", "List the sites that every task may use", func(command *cobra.Command) error { return call(command, schemas.SitesRequest{}) })
	command.AddCommand(
		&cobra.Command{Use: "add SITE", Short: "Grant a site for good", Args: cobra.ExactArgs(1), RunE: func(command *cobra.Command, args []string) error {
			return call(command, schemas.SitesRequest{Add: args[0]})
		}},
		&cobra.Command{Use: "rm SITE", Short: "Take a grant back", Args: cobra.ExactArgs(1), RunE: func(command *cobra.Command, args []string) error {
			return call(command, schemas.SitesRequest{Remove: args[0]})
		}},
	)
	return command
}
