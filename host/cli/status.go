package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/installer"
	"jevbrowser/schemas"
)

func init() { register(statusCommand) }

// statusReport holds no key and no token, so that it can be pasted into a bug report.
type statusReport struct {
	Version         string                   `json:"version"`
	Installed       bool                     `json:"installed"`
	Release         installer.Release        `json:"release,omitzero"`
	Previous        installer.Release        `json:"previous,omitzero"`
	AutoUpdate      bool                     `json:"autoUpdate"`
	Update          installer.Check          `json:"update,omitzero"`
	Data            config.DataDir           `json:"data"`
	Config          string                   `json:"config"`
	ChromeExtension string                   `json:"chromeExtension"`
	Provider        string                   `json:"provider"`
	Model           string                   `json:"model,omitempty"`
	MinConfidence   *float64                 `json:"minConfidence,omitempty"`
	Service         *schemas.ServiceInfo     `json:"service"`
	Extension       *schemas.ExtensionStatus `json:"extension,omitempty"`
}

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Print the installation, settings and service as JSON, starting nothing",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			caller, err := client.OwnSettings()
			if err != nil {
				return err
			}
			report := describeInstallation(installer.Own())
			report.Provider, report.Model, report.MinConfidence = caller.Provider.Name, caller.Provider.Model, caller.MinConfidence
			if service := installer.Own().Service(); service.Running() {
				status, err := service.Status(command.Context(), schemas.StatusRequest{Limit: 1})
				if err != nil {
					return err
				}
				report.Service, report.Extension = &status.Service, &status.Extension
			}
			encoder := json.NewEncoder(command.OutOrStdout())
			encoder.SetIndent("", "  ")
			encoder.SetEscapeHTML(false)
			return encoder.Encode(report)
		},
	}
}

func describeInstallation(own installer.Runtime) statusReport {
	current, err := own.Current()
	previous, _ := own.Previous() // there may be none
	current.Source, previous.Source = current.Source.Public(), previous.Source.Public()
	return statusReport{
		Version: schemas.Version, Installed: err == nil, Release: current, Previous: previous,
		AutoUpdate: own.AutoUpdate(), Update: own.LastCheck(),
		Data: own.Data, Config: config.File(), ChromeExtension: own.Data.Extension(),
	}
}
