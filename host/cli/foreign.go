package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	fixedHere    = "JEV has its own limits for that"
	useOwnChrome = "JEV reaches your own Chrome through its extension: use --browser extension"
)

// The flags of the tools that JEV replaces, where it has none of that name.
var (
	renamedFlags = map[string]string{"allow-risky": "allow-irreversible", "expect-text": "verify-text", "subtask": "plan"}
	idleFlags    = map[string]string{
		"history-limit": fixedHere, "repeat-limit": fixedHere, "max-recovery-attempts": fixedHere,
		"limit":   "large pages are shortlisted instead",
		"session": "each run starts tasks of its own, and `jev task resume` goes on with one",
	}
	// Going on without one of these would act in another browser, or with other values, than was meant.
	refusedFlags = map[string]string{
		"cdp": useOwnChrome, "cdp-port": useOwnChrome, "target-id": useOwnChrome,
		"browser-command": "name the browser in JEV_BROWSER_EXECUTABLE",
		"browser-arg":     "JEV starts its browser with its own arguments",
		"input-values":    "refs differ here: give texts by their field's label, with `jev browse --value LABEL=TEXT`",
	}
)

// addForeignFlags lets a command take those flags, without listing them in its help. Call it after its own are added.
func addForeignFlags(command *cobra.Command) {
	flags := command.Flags()
	add := func(name string, set func(string) error) {
		flags.Func(name, "", set)
		flags.Lookup(name).Hidden = true
	}
	for name, why := range idleFlags {
		add(name, func(string) error {
			fmt.Fprintf(command.ErrOrStderr(), "jev: --%s has no effect: %s\n", name, why)
			return nil
		})
	}
	for name, way := range refusedFlags {
		add(name, func(string) error { return errors.New(way) })
	}
	for name, own := range renamedFlags {
		if flag := flags.Lookup(own); flag != nil {
			flags.AddFlag(&pflag.Flag{Name: name, Value: flag.Value, NoOptDefVal: flag.NoOptDefVal, Hidden: true})
		}
	}
	flags.Bool("pin-tab", true, "keep each task in its own tab (always so)")
}
