package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"jevbrowser/host/config"
	"jevbrowser/host/provider"
	"jevbrowser/host/records/survey"
)

func init() { register(surveyCommand) }

type surveyOptions struct {
	survey.Options
	judgeFlags
	task, textField, idField, format string
	keep                             []string
	dryRun                           bool
}

func surveyCommand() *cobra.Command {
	var o surveyOptions
	command := &cobra.Command{
		Use:     "survey --input FILE --spec FILE",
		Short:   "Ask the same questions about many records, and report on the answers",
		Example: "  jev survey --input tickets.csv --spec spec.json --dry-run\n  jev survey --input tickets.csv --spec spec.json --format html > report.html",
		RunE: func(command *cobra.Command, moreInputs []string) error {
			// A shell turns --input *.csv into one flag and further arguments.
			o.Inputs = append(o.Inputs, moreInputs...)
			return o.run(command)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&o.Inputs, "input", nil, "a JSONL, JSON, CSV, TSV or text `file`, a folder, or - for stdin (repeatable)")
	flags.StringVar(&o.SpecPath, "spec", "", "the JSON `file` with the questions")
	flags.StringVar(&o.task, "task", "", "what the survey is for, in place of the spec's task")
	flags.StringVar(&o.textField, "text-field", "", `the field to judge (default "text")`)
	flags.StringVar(&o.idField, "id-field", "", `the field that names a record (default "id")`)
	flags.StringArrayVar(&o.keep, "keep", nil, "a `field` to send with the text, to group by and to export (repeatable)")
	flags.IntVar(&o.MaxRecords, "max-records", 200000, "most records to judge")
	flags.IntVar(&o.MaxChars, "max-chars", 4000, "most characters of one text")
	flags.Float64Var(&o.MaxUSD, "max-usd", 5, "refuse a run that would cost more; 0 for no limit")
	flags.IntVar(&o.MaxRequests, "max-requests", 10000, "refuse a run that would take more; 0 for no limit")
	flags.IntVar(&o.BudgetChars, "budget-chars", 4000, "most characters of all examples together")
	flags.StringVar(&o.format, "format", "json", "json, md or html")
	flags.StringVar(&o.Export, "export", "", "write each record's answers to this CSV `file`")
	flags.StringVar(&o.Labels, "labels", "", "a `file` of right answers by id, to measure accuracy and suggest a floor")
	flags.StringVar(&o.Propose, "propose-categories", "", "let the text model write the options of this `question`")
	flags.BoolVar(&o.dryRun, "dry-run", false, "report records, requests and cost; needs no key and sends nothing")
	flags.BoolVar(&o.Fresh, "fresh", false, "ask again what earlier runs have answered")
	o.add(flags)
	return command
}

func (o *surveyOptions) complete(command *cobra.Command) error {
	switch {
	case len(o.Inputs) == 0 || o.SpecPath == "":
		return errors.New("a survey needs --input and --spec; see jev survey --help")
	case o.MaxRecords < 1 || o.MaxChars < 1:
		return errors.New("--max-records and --max-chars must be above 0")
	case !(o.MaxUSD >= 0) || o.MaxRequests < 0 || o.BudgetChars < 0:
		return errors.New("--max-usd, --max-requests and --budget-chars cannot be negative")
	}
	if err := readJSON(command, o.SpecPath, &o.Spec); err != nil {
		return err
	}
	spec := &o.Spec
	spec.Task, spec.TextField, spec.IDField = cmp.Or(o.task, spec.Task), cmp.Or(o.textField, spec.TextField), cmp.Or(o.idField, spec.IDField)
	for _, name := range o.keep {
		if !slices.Contains(spec.Keep, name) {
			spec.Keep = append(spec.Keep, name)
		}
	}
	o.Stdin, o.Folder, o.Workers, o.Progress = interruptibleStdin(command), config.Data().Surveys(), int(o.workers), progressOn(command.ErrOrStderr())
	user, err := config.Load()
	if err != nil {
		return err
	}
	// A dry run uses the provider, if there is one, only to find what earlier runs have answered.
	if o.Provider, err = o.settings(user, spec.Model); !o.dryRun && err != nil {
		return err
	}
	if o.Propose != "" && !o.dryRun {
		if o.TextModel, err = provider.ResolveText(user.Get); err != nil {
			return err
		}
	}
	return checkFormat(o.format, "json", "md", "html")
}

func (o *surveyOptions) run(command *cobra.Command) error {
	if err := o.complete(command); err != nil {
		return err
	}
	ctx, out := command.Context(), command.OutOrStdout()
	s, err := survey.Open(ctx, o.Options)
	if err != nil {
		return err
	}
	defer s.Close()
	for _, note := range s.Notes() {
		fmt.Fprintln(command.ErrOrStderr(), "jev:", printable(note))
	}
	if !o.dryRun {
		if err := s.Propose(ctx); err != nil {
			return err
		}
	}
	plan, err := s.Plan()
	if err != nil {
		return err
	}
	if refusal := s.OverBudget(plan); o.dryRun || refusal != "" {
		return o.printPlan(out, s, plan, refusal)
	}
	report, err := s.Run(ctx, plan)
	if err != nil {
		if ctx.Err() != nil {
			fmt.Fprintln(command.ErrOrStderr(), "\njev: interrupted; the same command goes on from here")
		}
		return err
	}
	write := map[string]func(io.Writer) error{
		"md": report.Markdown, "html": report.HTML, "json": func(out io.Writer) error { return printJSON(out, report) },
	}
	if err := write[o.format](out); err != nil || report.Complete {
		return err
	}
	return errIncomplete
}

// printPlan is the result of a dry run, or of one that is over budget.
func (o *surveyOptions) printPlan(out io.Writer, s *survey.Survey, plan survey.Plan, refusal string) error {
	if o.dryRun {
		return printJSON(out, struct {
			OK      bool `json:"ok"`
			DryRun  bool `json:"dry_run"`
			Records int  `json:"records"`
			survey.Plan
			OverBudget string       `json:"over_budget,omitempty"`
			Input      survey.Input `json:"input"`
			Notes      []string     `json:"notes"`
		}{true, true, s.Records(), plan, refusal, s.Input(), s.Notes()})
	}
	return cmp.Or(printJSON(out, map[string]any{
		"ok": false, "complete": false, "refused": "budget", "message": refusal, "records": s.Records(),
		"estimate": plan, "max_usd": o.MaxUSD, "max_requests": o.MaxRequests,
	}), errIncomplete)
}

// progressOn draws a bar for each stage. It gives nil unless a person is watching.
func progressOn(out io.Writer) func(stage string, done, total int) {
	if !isTerminal(out) {
		return nil
	}
	bars := map[string]*progressbar.ProgressBar{}
	return func(stage string, done, total int) {
		if bars[stage] == nil {
			bars[stage] = progressbar.NewOptions(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(stage),
				progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		_ = bars[stage].Set(done)
	}
}
