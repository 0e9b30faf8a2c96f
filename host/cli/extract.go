package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"jevbrowser/host/records/extract"
	"jevbrowser/schemas"
)

func init() { register(extractCommand) }

type extractOptions struct {
	request schemas.ExtractRequest
	judgeFlags
	browserFlags
	analysisFile, format string
}

func extractCommand() *cobra.Command {
	var o extractOptions
	command := simple("extract", "Read a page's tables, cards, lists and text as records, and select among them", o.run)
	command.Example = `  jev extract --url https://example.com/prices --scope table --format csv
  jev extract --url https://example.com/jobs --task "Remote jobs in Europe"`
	flags, request := command.Flags(), &o.request
	flags.StringVar(&request.URL, "url", "", "the page to read")
	flags.StringVar(&request.ID, "id", "", "read this task's tab instead")
	flags.BoolVar(&request.Collected, "collected", false, "with --id: read what the task's collect steps with a limit gathered")
	flags.StringVar(&request.Scope, "scope", "", "CSS `selector` of the parts to read")
	flags.IntVar(&request.Limit, "max-records", 0, "most records (default 500 for Jev to select among, else 100000)")
	flags.StringVar(&request.Task, "task", "", "have Jev select the records that serve this")
	flags.StringVar(&o.analysisFile, "analysis", "", "JSON `file` with the questions and rules to select by")
	flags.IntVar(&request.ExcerptChars, "budget-chars", 4000, "most characters of a selection's excerpts together")
	flags.StringVar(&o.format, "format", "", strings.Join(extract.Formats, ", ")+" (default: the spec's, else json)")
	flags.StringArrayVar(&request.AllowOrigins, "allow-origin", nil, "a further site that the page may redirect to (repeatable)")
	flags.Bool("keep-open", true, "keep the tab afterwards (always so)")
	o.judgeFlags.add(flags)
	o.browserFlags.add(flags)
	return command
}

func (o *extractOptions) run(command *cobra.Command) error {
	request, analysis := &o.request, &extract.Analysis{}
	switch {
	case (request.URL == "") == (request.ID == ""):
		return errors.New("give either --url or --id")
	case request.ExcerptChars < 1 || request.Limit < 1 && command.Flags().Changed("max-records"):
		return errors.New("--budget-chars and --max-records must be above 0")
	case o.analysisFile != "":
		err := readJSON(command, o.analysisFile, &request.Analysis)
		if err != nil {
			return err
		}
		if analysis, err = extract.ParseAnalysis(request.Analysis); err != nil {
			return fmt.Errorf("%s: %w", o.analysisFile, err)
		}
	}
	format := cmp.Or(o.format, analysis.Format, "json")
	if err := checkFormat(format, extract.Formats...); err != nil {
		return err
	}
	service, err := o.service(analysis.Model)
	if err != nil {
		return err
	}
	tabular := format == "csv" || format == "md"
	if tabular {
		request.ExcerptChars = 0
	}
	where := o.spec()
	request.Browser, request.Headless, request.Profile, request.Workers = where.Browser, where.Headless, where.Profile, int(o.workers)
	result, err := service.Extract(command.Context(), *request)
	if err != nil {
		return err
	}
	for _, note := range result.Notes {
		fmt.Fprintln(command.ErrOrStderr(), "jev:", printable(note))
	}
	if err := extract.Write(command.OutOrStdout(), result, format); err != nil || result.Complete {
		return err
	}
	return errIncomplete
}
