package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/schemas"
)

// addLoopFlags adds the options of the loop. Each flag stands in for its variable, as do the provider's flags
// where the command has them.
func addLoopFlags(command *cobra.Command, service *client.Client) {
	flags := command.Flags()
	flags.Bool("context-sieve", false, "have Jev leave out the passages of a long page that do not matter")
	flags.Float64("context-threshold", schemas.DefaultSieveThreshold, "with the sieve: least belief that a passage matters")
	flags.Int("max-context-blocks", schemas.DefaultSieveBlocks, "with the sieve: most passages to keep")
	flags.Bool("check-actions", false, "have Jev judge each action's effect, at one more request for each")
	flags.Bool("text-model", false, "have the text model write a value that the goal implies")
	names := map[string]string{
		client.SieveVariable: "context-sieve", client.SieveThresholdVariable: "context-threshold",
		client.SieveBlocksVariable: "max-context-blocks", client.CheckActionsVariable: "check-actions", client.TextModelVariable: "text-model",
		"JEV_PROVIDER": "provider", "JEV_ENDPOINT": "endpoint", "JEV_MODEL": "model",
	}
	service.Caller = func() (schemas.Caller, error) {
		settings, err := config.Load()
		if err != nil {
			return schemas.Caller{}, err
		}
		switchedOn := ""
		caller, err := client.CallerFrom(config.Over(func(variable string) string {
			name := names[variable]
			if !flags.Changed(name) {
				return ""
			}
			text := flags.Lookup(name).Value.String()
			if text == "true" {
				switchedOn = name
			}
			return text
		}, settings.Get))
		if err == nil && switchedOn != "" && !caller.Provider.Configured() {
			err = fmt.Errorf("--%s needs Jev: set a provider key with `jev configure`, or leave the flag out", switchedOn)
		}
		return caller, err
	}
}
