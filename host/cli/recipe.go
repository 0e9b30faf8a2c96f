package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/host/recipe"
	"jevbrowser/schemas"
)

func init() { register(recipeCommand) }

func recipes() recipe.Store { return recipe.Store{Dir: config.Data().Recipes()} }

func recipeCommand() *cobra.Command {
	return group("recipe", "Keep a completed task, and do it again with no model",
		simple("list", "List the saved recipes", listRecipes),
		&cobra.Command{Use: "show NAME", Short: "Print a recipe", Args: cobra.ExactArgs(1), RunE: showRecipe},
		runRecipeCommand(),
		&cobra.Command{Use: "save TASK-ID NAME", Short: "Save a completed task as a recipe", Args: cobra.ExactArgs(2), RunE: saveRecipe},
		&cobra.Command{Use: "rm NAME", Short: "Delete a recipe", Args: cobra.ExactArgs(1), RunE: func(_ *cobra.Command, args []string) error {
			return recipes().Remove(args[0])
		}},
	)
}

func listRecipes(command *cobra.Command) error {
	names, err := recipes().List()
	if err != nil {
		return err
	}
	lines := []schemas.SavedRecipe{}
	for _, name := range names {
		r, err := recipes().Load(name)
		if err != nil {
			fmt.Fprintln(command.ErrOrStderr(), "jev:", printable(err.Error()))
			continue
		}
		lines = append(lines, recipes().Describe(name, r))
	}
	if isTerminal(command.OutOrStdout()) {
		table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, line := range lines {
			fmt.Fprintf(table, "%s\t%d steps\t%q\t%s\n", line.Name, line.Steps, line.Parameters, printable(line.Path))
		}
		err = table.Flush()
	} else {
		err = printJSON(command.OutOrStdout(), lines)
	}
	if err == nil && len(lines) < len(names) {
		return errIncomplete
	}
	return err
}

func showRecipe(command *cobra.Command, args []string) error {
	r, err := recipes().Load(args[0])
	if err != nil {
		return err
	}
	file, err := recipe.Encode(r)
	if err != nil {
		return err
	}
	text := string(file)
	if isTerminal(command.OutOrStdout()) {
		text = printable(text)
	}
	_, err = fmt.Fprint(command.OutOrStdout(), text)
	return err
}

func saveRecipe(command *cobra.Command, args []string) error {
	request := schemas.SaveRecipeRequest{TaskRequest: schemas.TaskRequest{ID: args[0]}, Name: args[1]}
	saved, err := client.Call[schemas.SavedRecipe](command.Context(), ownService(), "recipe.save", request)
	if err != nil {
		return err
	}
	return printJSON(command.OutOrStdout(), saved)
}

func runRecipeCommand() *cobra.Command {
	var o browseOptions
	service := ownService()
	command := &cobra.Command{
		Use: "run NAME", Short: "Replay a recipe, in an isolated headless browser unless told otherwise", Args: cobra.ExactArgs(1),
		Example: `  jev recipe run search --value Query="blue hats"`,
		RunE: func(command *cobra.Command, args []string) error {
			r, err := recipes().Load(args[0])
			if err != nil {
				return err
			}
			o.spec.Recipe, o.recipeURL = args[0], r.URL
			return o.run(command, service)
		},
	}
	o.addTaskFlags(command)
	o.report.addFlags(command)
	addGateFlags(command, &service.Gates)
	addLoopFlags(command, service)
	for _, own := range []string{"steps", "plan"} {
		command.Flags().Lookup(own).Hidden = true
	}
	return command
}
