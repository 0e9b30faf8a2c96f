package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/host/nativemsg"
	"jevbrowser/host/service"
	"jevbrowser/installer"
	"jevbrowser/mcp"
	"jevbrowser/schemas"
)

const nativeHostName = "native-host"

func init() { register(serviceCommand, startCommand, mcpCommand, nativeHostCommand) }

func ownService() *client.Client {
	service := installer.Own().Service()
	settings, _ := config.Load() // A setting that cannot be read is reported when a task needs it.
	service.Ephemeral, _ = config.ParseSwitch(client.EphemeralVariable, settings.Get(client.EphemeralVariable))
	return service
}

func simple(use, short string, run func(*cobra.Command) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return run(command) }}
}

// group makes a command that only holds others, and refuses a name that is none of them.
func group(use, short string, members ...*cobra.Command) *cobra.Command {
	command := simple(use, short, func(command *cobra.Command) error { return command.Help() })
	command.AddCommand(members...)
	return command
}

func serviceCommand() *cobra.Command {
	stop := func(command *cobra.Command) error { return ownService().Stop(command.Context()) }
	run := simple("run", "Run the service in the foreground", runService)
	run.Flags().Bool("until-input-ends", false, "end when standard input does")
	return group("service", "Start, stop or ask after the background service",
		simple("start", "Start the service if it does not run", startService),
		simple("status", "Say whether the service runs", printService),
		simple("stop", "End the service and the browsers that it launched", stop),
		simple("restart", "Stop the service and start it again", func(command *cobra.Command) error {
			if err := stop(command); err != nil {
				return err
			}
			return startService(command)
		}),
		run,
	)
}

func startService(command *cobra.Command) error {
	if _, err := installer.Own().Service().Start(command.Context()); err != nil {
		return err
	}
	return printService(command)
}

func printService(command *cobra.Command) error {
	var report struct {
		Running bool `json:"running"`
		*schemas.ServiceStatus
	}
	if own := ownService(); own.Running() {
		status, err := client.Call[schemas.ServiceStatus](command.Context(), own, "status", schemas.StatusRequest{})
		if err != nil {
			return err
		}
		report.Running, report.ServiceStatus = true, status
	}
	if !isTerminal(command.OutOrStdout()) {
		return printJSON(command.OutOrStdout(), report)
	}
	if !report.Running {
		fmt.Fprintln(command.OutOrStdout(), "The service is not running. It starts when it is needed.")
		return nil
	}
	fmt.Fprintf(command.OutOrStdout(), "The service is running as process %d, with %d tasks at work and %d browsers connected.\n",
		report.Service.PID, report.Service.Running, len(report.Extension.Profiles))
	return nil
}

func runService(command *cobra.Command) error {
	ctx, end := context.WithCancel(command.Context())
	defer end()
	if tied, _ := command.Flags().GetBool("until-input-ends"); tied {
		go func() {
			_, _ = io.Copy(io.Discard, command.InOrStdin())
			end()
		}()
	}
	err := service.Run(ctx, service.Options{Data: config.Data(), OwnSettings: client.OwnSettings, Upkeep: installer.Own().Upkeep})
	if errors.Is(err, service.ErrOwned) {
		fmt.Fprintln(command.ErrOrStderr(), "The service is running already.")
		return nil
	}
	return err
}

func startCommand() *cobra.Command {
	command := simple("start", "Start the service and print the dashboard's address", func(command *cobra.Command) error {
		endpoint, err := installer.Own().Service().Start(command.Context())
		if err == nil {
			// A browser never sends the fragment, so the token stays out of requests and referrers.
			fmt.Fprintf(command.OutOrStdout(), "The service is running. Its dashboard, for you alone: %s/#token=%s\n", endpoint.URL, endpoint.Token)
		}
		return err
	})
	command.Aliases = []string{"serve"}
	return command
}

func mcpCommand() *cobra.Command {
	return simple("mcp", "Serve the tools over MCP on standard input and output", func(command *cobra.Command) error {
		return mcp.Serve(command.Context(), ownService(), command.InOrStdin(), command.OutOrStdout())
	})
}

func nativeHostCommand() *cobra.Command {
	return &cobra.Command{
		Use: nativeHostName + " ORIGIN", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return nativemsg.Serve(command.Context(), args[0], command.InOrStdin(), command.OutOrStdout(), ownService())
		},
	}
}
