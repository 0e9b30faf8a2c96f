package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jevbrowser/host/config"
	"jevbrowser/host/provider"
)

func init() { register(configureCommand) }

var providerNames = []string{provider.TypeSafe, provider.OpenRouter, provider.Vercel, provider.Cloudflare, provider.Custom}

// providerChoice is what the user says about their provider.
type providerChoice struct {
	name, key, endpoint, account, model string
}

func configureCommand() *cobra.Command {
	var choice providerChoice
	command := &cobra.Command{
		Use:     "configure",
		Short:   "Set the Jev provider and its key",
		Long:    "Set the Jev provider and its key. The key is read unseen from the terminal, or from standard input.",
		Example: "  jev configure\n  jev configure --provider openrouter <key.txt",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("configure takes no argument, since a key would stay in the shell's history: it asks for the key")
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error {
			settings, err := config.Load()
			if err != nil {
				return err
			}
			if err := choice.complete(newPrompter(command), settings); err != nil {
				return err
			}
			changes := choice.changes(settings)
			resolved, err := provider.Resolve(func(name string) string {
				if value, changed := changes[name]; changed {
					return value
				}
				return settings.Own(name)
			})
			if err != nil {
				return err
			}
			return saveSettings(command.OutOrStdout(), changes, fmt.Sprintf("%s with the model %s", resolved.Name, resolved.Model))
		},
	}
	flags := command.Flags()
	flags.StringVar(&choice.name, "provider", "", strings.Join(providerNames, ", "))
	flags.StringVar(&choice.endpoint, "endpoint", "", "the server's full address, for custom")
	flags.StringVar(&choice.account, "account", "", "the account id, for cloudflare")
	flags.StringVar(&choice.model, "model", "", "a model other than the provider's default")
	_ = command.RegisterFlagCompletionFunc("provider", cobra.FixedCompletions(providerNames, cobra.ShellCompDirectiveNoFileComp))
	return command
}

// complete asks for what the flags left open.
func (c *providerChoice) complete(ask prompter, settings config.Settings) (err error) {
	if c.name == "" {
		if c.name, err = ask.line("Provider ("+strings.Join(providerNames, ", ")+")", "--provider", ""); err != nil {
			return err
		}
	}
	c.name = strings.ToLower(c.name)
	switch {
	case !slices.Contains(providerNames, c.name):
		// What was typed is not repeated: it may be the key, pasted too early.
		return fmt.Errorf("the provider must be one of %s", strings.Join(providerNames, ", "))
	case c.name == provider.Custom && c.endpoint == "":
		c.endpoint, err = ask.line("Server address", "--endpoint", settings.Own("JEV_ENDPOINT"))
	case c.name == provider.Cloudflare && c.account == "":
		c.account, err = ask.line("Account id", "--account", settings.Own("CLOUDFLARE_ACCOUNT_ID"))
	}
	if err != nil {
		return err
	}
	if c.key, err = ask.secret(provider.KeyVariable(c.name)); err == nil && c.key == "" && c.name != provider.Custom {
		return errors.New("no key was given, so nothing was changed")
	}
	return err
}

func (c *providerChoice) changes(settings config.Settings) map[string]string {
	changes := map[string]string{"JEV_PROVIDER": c.name, provider.KeyVariable(c.name): c.key}
	// Another provider's address must not get the new key, and its model would be unknown.
	earlier, _ := provider.Resolve(settings.Own)
	switched := cmp.Or(earlier.Name, settings.Own("JEV_PROVIDER")) != c.name
	for name, value := range map[string]string{"JEV_ENDPOINT": c.endpoint, "JEV_MODEL": c.model} {
		if value != "" || switched {
			changes[name] = value
		}
	}
	if c.account != "" {
		changes["CLOUDFLARE_ACCOUNT_ID"] = c.account
	}
	return changes
}

func saveSettings(out io.Writer, changes map[string]string, what string) error {
	if err := config.Save(changes); err != nil {
		return err
	}
	fmt.Fprintf(out, "Saved in %s. New tasks use %s; nothing needs a restart.\n", config.File(), what)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if value := os.Getenv(name); value != "" && value != changes[name] {
			fmt.Fprintf(out, "%s is also set in this shell, and that value wins here: unset it.\n", name)
		}
	}
	return nil
}
