package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"jevbrowser/host/client"
	"jevbrowser/host/records/research"
)

// maxTabs leaves room for other tasks in the service.
const maxTabs = 8

func init() { register(researchCommand) }

type researchOptions struct {
	judgeFlags
	browserFlags
	client                     *client.Client
	config, goal               string
	allowedTools               []string
	tabs                       int
	summary, jsonl, allowRisky bool
}

func researchCommand() *cobra.Command {
	o := researchOptions{client: ownService()}
	command := simple("research", "Collect items from several pages at once, follow their links and classify them", o.run)
	flags := command.Flags()
	flags.StringVar(&o.config, "config", "", "JSON `file` with the queries, tools and profile")
	flags.BoolVar(&o.summary, "summary", false, "print only each query's outcome and the metrics")
	flags.BoolVar(&o.jsonl, "jsonl", false, "print an event per line: start, step, handoff, result")
	flags.IntVar(&o.tabs, "tabs", 4, fmt.Sprintf("pages open at once, 1 to %d", maxTabs))
	flags.StringArrayVar(&o.allowedTools, "allow-tool", nil, "let the tool with this `id` run although it is not declared read-only (repeatable)")
	flags.BoolVar(&o.allowRisky, "allow-risky", false, "run every tool, and buy, send and delete, without asking")
	flags.StringVar(&o.goal, "goal", "", "the goal, where the file has none")
	o.judgeFlags.add(flags)
	o.browserFlags.add(flags)
	addLoopFlags(command, o.client)
	addForeignFlags(command)
	return command
}

func (o *researchOptions) run(command *cobra.Command) error {
	if o.config == "" || o.tabs < 1 || o.tabs > maxTabs {
		return fmt.Errorf("research needs --config, and --tabs from 1 to %d", maxTabs)
	}
	config, err := research.Load(o.config, func(path string, into any) error { return readJSON(command, path, into) })
	if err != nil {
		return err
	}
	warn := func(text string) { fmt.Fprintln(command.ErrOrStderr(), "jev:", printable(text)) }
	if config.Unknown != "" {
		warn(o.config + " has an " + config.Unknown + ", which is ignored")
	}
	service := o.client
	config.Goal = cmp.Or(config.Goal, o.goal)
	for _, id := range o.allowedTools {
		err = errors.Join(err, config.Allow(id))
	}
	if err != nil {
		return err
	}
	service.Gates.AllowIrreversible = o.allowRisky
	out := command.OutOrStdout()
	options := research.Options{Config: config, Service: service, Browser: o.spec(), Tabs: o.tabs, Workers: int(o.workers)}
	if o.jsonl {
		options.OnEvent = func(event map[string]any) { _ = printJSON(out, event) }
	}
	result, err := research.Run(command.Context(), options)
	if err != nil {
		return err
	}
	for _, problem := range result.Problems {
		warn(problem)
	}
	name, shown := "result", any(result)
	if o.summary {
		name, shown = "summary", result.Summary
	}
	if o.jsonl {
		shown = map[string]any{"type": "result", name: shown}
	}
	if err := printJSON(out, shown); err != nil || result.Complete {
		return err
	}
	return errIncomplete
}
