package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

func init() { register(browseCommand) }

type browseOptions struct {
	spec           schemas.Spec
	confirm        schemas.ConfirmRequest
	report         reporter
	where          browserFlags
	minProbability *float64

	values, secrets, files      []string
	valuesFile, stepsFile       string
	texts, addresses, questions []string
	controlsFile                string
	recipeURL                   string
	collected                   int
	anyOrigin, closeAfter       bool
}

func browseCommand() *cobra.Command {
	var o browseOptions
	service := ownService()
	command := simple("browse", "Carry out a goal or steps, in an isolated headless browser unless told otherwise",
		func(command *cobra.Command) error { return o.run(command, service) })
	command.Example = `  jev browse --url https://example.com --goal "Search for red shoes" --value Search="red shoes" --verify-text results`
	o.addTaskFlags(command)
	o.report.addFlags(command)
	addGateFlags(command, &service.Gates)
	addLoopFlags(command, service)
	flags := command.Flags()
	flags.StringVar(&o.confirm.Token, "confirm", "", "carry out the action that this token was issued for, and go on with its task")
	flags.BoolVar(&o.confirm.Decline, "decline", false, "with --confirm: refuse the action")
	flags.StringVar(&o.confirm.PromptText, "prompt-text", "", "with --confirm: the answer to the page's prompt")
	flags.BoolVar(&o.closeAfter, "close-browser", false, "cancel the task if it stops short, which frees its tab")
	flags.Bool("keep-open", true, "keep the tab after the task (always so)")
	flags.Bool("continue-after-confirm", true, "go on after a confirmed action (always so)")
	addForeignFlags(command)
	return command
}

func (o *browseOptions) addTaskFlags(command *cobra.Command) {
	flags, spec := command.Flags(), &o.spec
	flags.StringVar(&spec.URL, "url", "", "start address")
	flags.StringVar(&spec.Goal, "goal", "", "what to achieve")
	flags.StringArrayVar(&spec.Plan, "plan", nil, "a stage of the goal (repeatable)")
	flags.StringVar(&o.stepsFile, "steps", "", "JSON `file` with a list of steps, run with no model")
	flags.StringVar(&spec.SaveAs, "save-as", "", "save the task as a recipe of this `name` once it completes")
	flags.StringArrayVar(&o.values, "value", nil, "`LABEL=TEXT` to type (repeatable)")
	flags.StringVar(&o.valuesFile, "values", "", "JSON `file` that maps labels to texts, or to {value, sensitive}")
	flags.StringArrayVar(&o.secrets, "secret", nil, "`LABEL=VARIABLE`: an environment variable's text, typed only into the start address's origin")
	flags.StringArrayVar(&o.files, "file", nil, "`LABEL=PATH` that may be uploaded (repeatable)")
	flags.StringArrayVar(&o.texts, "verify-text", nil, "text that the page must show, in any case")
	flags.StringArrayVar(&o.addresses, "verify-url", nil, "regular expression that the address must match")
	flags.StringArrayVar(&o.questions, "verify-question", nil, "yes/no question that Jev must answer with yes")
	flags.StringVar(&o.controlsFile, "verify-controls", "", "JSON `file` with a list of {label, role, checked, pressed, selected, value}")
	flags.IntVar(&o.collected, "verify-collected", 0, "least number of collected fragments")
	flags.IntVar(&spec.MaxSteps, "max-steps", 0, "most actions (default 60)")
	flags.IntVar(&spec.MaxSeconds, "max-seconds", 0, "most seconds (default 300)")
	flags.Var(share{&spec.MinConfidence}, "min-confidence", "least probability of the best option (default 0.55)")
	flags.Var(share{&o.minProbability}, "min-top-probability", "the same as --min-confidence; the higher of the two counts")
	flags.StringArrayVar(&spec.AllowOrigins, "allow-origin", nil, "a further site in scope (repeatable)")
	flags.BoolVar(&o.anyOrigin, "any-origin", false, "put every site in scope")
	flags.BoolVar(&spec.DryRun, "dry-run", false, "decide the first action, and do nothing")
	o.where.add(flags)
	flags.StringVar(&spec.TabURLPrefix, "tab-url-prefix", "", "use your open tab at this address")
	new(judgeFlags).addProvider(flags)
}

func (o *browseOptions) run(command *cobra.Command, service *client.Client) error {
	summary, err := o.begin(command, service)
	if err != nil {
		return err
	}
	err = o.report.follow(command, service, summary)
	if o.closeAfter && errors.Is(err, errIncomplete) {
		_, _ = service.Cancel(command.Context(), schemas.TaskRequest{ID: summary.ID})
	}
	return err
}

func (o *browseOptions) begin(command *cobra.Command, service *client.Client) (*schemas.Summary, error) {
	if command.Flags().Changed("confirm") {
		return service.Confirm(command.Context(), o.confirm)
	}
	if o.confirm.Decline {
		return nil, errors.New("--decline needs --confirm with the token")
	}
	for _, budget := range []string{"max-steps", "max-seconds", "max-decisions"} {
		if number, _ := command.Flags().GetInt(budget); number < 1 && command.Flags().Changed(budget) {
			return nil, fmt.Errorf("--%s is %d: give a higher number, or leave it out", budget, number)
		}
	}
	spec := &o.spec
	o.where.attach = o.where.attach || spec.TabURLPrefix != ""
	where := o.where.spec()
	spec.Browser, spec.Profile, spec.Headless = where.Browser, where.Profile, where.Headless
	if least := o.minProbability; least != nil && (spec.MinConfidence == nil || *least > *spec.MinConfidence) {
		spec.MinConfidence = least
	}
	if o.anyOrigin {
		spec.AllowOrigins = append(spec.AllowOrigins, "*")
	}
	if o.stepsFile != "" {
		if err := readJSON(command, o.stepsFile, &spec.Steps); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(o.addValues(command), o.addChecks(command)); err != nil {
		return nil, err
	}
	return service.Run(command.Context(), schemas.RunRequest{Spec: *spec, NewTask: true})
}

// eachPair reads a repeated LABEL=… flag. Its error never quotes the pair, which may hold a password.
func eachPair(flag string, pairs []string, use func(label, rest string) error) error {
	for _, pair := range pairs {
		label, rest, ok := strings.Cut(pair, "=")
		if !ok {
			return fmt.Errorf("--%s needs a label and = before its value", flag)
		}
		if err := use(label, rest); err != nil {
			return fmt.Errorf("--%s %s: %w", flag, label, err)
		}
	}
	return nil
}

func (o *browseOptions) addValues(command *cobra.Command) error {
	spec := &o.spec
	values := map[string]valueEntry{}
	if o.valuesFile != "" {
		if err := readJSON(command, o.valuesFile, &values); err != nil {
			return err
		}
	}
	err := cmp.Or(
		eachPair("value", o.values, func(label, text string) error {
			spec.Values = append(spec.Values, schemas.Value{Label: label, Text: text, Sensitive: values[label].Sensitive})
			delete(values, label)
			return nil
		}),
		eachPair("secret", o.secrets, func(label, variable string) error {
			if os.Getenv(variable) == "" {
				return errors.New("give the name of an environment variable that is set, not the secret itself")
			}
			spec.Secrets = append(spec.Secrets, schemas.Secret{Label: label, Text: os.Getenv(variable), Origin: policy.Origin(cmp.Or(spec.URL, spec.TabURLPrefix, o.recipeURL))})
			return nil
		}),
		eachPair("file", o.files, func(label, path string) error {
			path, err := filepath.Abs(config.ExpandHome(path))
			spec.Files = append(spec.Files, schemas.File{Label: label, Path: path})
			return err
		}),
	)
	for _, label := range slices.Sorted(maps.Keys(values)) {
		entry := values[label]
		if entry.Value == nil {
			return fmt.Errorf(`%s: %q has no value: give one, or "" to clear the field`, o.valuesFile, label)
		}
		spec.Values = append(spec.Values, schemas.Value{Label: label, Text: *entry.Value, Sensitive: entry.Sensitive})
	}
	return err
}

// valueEntry is a text, or an object that says more about one.
type valueEntry struct {
	// Value is nil where the file gives none.
	Value       *string `json:"value"`
	Sensitive   bool    `json:"sensitive"`
	Description string  `json:"description"`
}

func (v *valueEntry) UnmarshalJSON(data []byte) error {
	type object valueEntry
	switch gjson.ParseBytes(data).Type {
	case gjson.JSON:
		return schemas.Decode(data, (*object)(v))
	case gjson.Number:
		v.Value = new(string(data))
		return nil
	default:
		return schemas.Decode(data, &v.Value)
	}
}

func (o *browseOptions) addChecks(command *cobra.Command) error {
	add := func(check schemas.Check, values ...string) {
		for _, check.Value = range values {
			o.spec.Checks = append(o.spec.Checks, check)
		}
	}
	add(schemas.Check{Kind: schemas.CheckTextContains}, o.texts...)
	add(schemas.Check{Kind: schemas.CheckURLMatches}, o.addresses...)
	add(schemas.Check{Kind: schemas.CheckQuestion}, o.questions...)
	if o.collected != 0 {
		add(schemas.Check{Kind: schemas.CheckCollectedCount}, fmt.Sprint(o.collected))
	}
	if o.controlsFile == "" {
		return nil
	}
	var controls []struct {
		Label, Role                string
		Checked, Pressed, Selected *bool
		Value                      *string
	}
	if err := readJSON(command, o.controlsFile, &controls); err != nil {
		return err
	}
	for _, control := range controls {
		before := len(o.spec.Checks)
		for i, state := range []*bool{control.Checked, control.Pressed, control.Selected} {
			if state != nil {
				word := map[bool]string{false: "not "}[*state] + []string{"checked", "pressed", "selected"}[i]
				add(schemas.Check{Kind: schemas.CheckControlState, Name: control.Label, Role: control.Role}, word)
			}
		}
		if control.Value != nil {
			add(schemas.Check{Kind: schemas.CheckFieldEquals, Name: control.Label, Role: control.Role}, *control.Value)
		}
		if len(o.spec.Checks) == before {
			return fmt.Errorf("%s: %q needs checked, pressed, selected or value", o.controlsFile, control.Label)
		}
	}
	return nil
}
