package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

// terminalOf gives the terminal that a stream reads or writes, or nil.
func terminalOf(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

func isTerminal(out io.Writer) bool { return terminalOf(out) != nil }

// printable keeps a page's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// reporter shows a task: live on a terminal, else as JSON.
type reporter struct{ json, jsonl, text bool }

func (r *reporter) addFlags(command *cobra.Command) {
	command.Flags().BoolVar(&r.json, "json", false, "print the result as JSON (the default when piped)")
	command.Flags().BoolVar(&r.jsonl, "jsonl", false, "print an event per line: start, step, handoff, result")
	command.Flags().BoolVar(&r.text, "text", false, "print each step in words (the default on a terminal)")
	command.MarkFlagsMutuallyExclusive("json", "jsonl", "text")
}

func (r *reporter) inWords(command *cobra.Command) bool {
	return r.text || !r.json && !r.jsonl && isTerminal(command.OutOrStdout())
}

// follow shows a task until it stops. Anything but completion gives errIncomplete.
func (r *reporter) follow(command *cobra.Command, service *client.Client, summary *schemas.Summary) error {
	out := command.OutOrStdout()
	var onStep func(schemas.HistoryEntry)
	switch {
	case r.jsonl:
		_ = printJSON(out, map[string]any{"type": "start", "id": summary.ID, "goal": summary.Goal})
		onStep = func(entry schemas.HistoryEntry) {
			_ = printJSON(out, map[string]any{"type": "step", "step": entry.Step, "entry": entry})
		}
	case r.inWords(command):
		onStep = func(entry schemas.HistoryEntry) { printStep(out, entry) }
	}
	summary, err := service.Follow(command.Context(), summary, onStep)
	if err != nil {
		return err
	}
	switch {
	case r.jsonl:
		if summary.Status != schemas.Completed {
			handoff := map[string]any{"status": summary.Status, "reason": summary.Reason, "message": summary.Message, "pending": summary.Pending}
			_ = printJSON(out, map[string]any{"type": "handoff", "handoff": handoff})
		}
		err = printJSON(out, map[string]any{"type": "result", "result": summary})
	case r.inWords(command):
		printOutcome(out, summary)
	default:
		err = printJSON(out, summary)
	}
	if err == nil && summary.Status != schemas.Completed {
		return errIncomplete
	}
	return err
}

func printStep(out io.Writer, entry schemas.HistoryEntry) {
	line := fmt.Sprintf("%3d. %s  (%s, %.0f ms)", entry.Step, entry.Label, entry.Decider, entry.DecideMs+entry.ActMs)
	if entry.Outcome != schemas.Executed {
		line += " " + string(entry.Outcome)
	}
	if entry.NoEffect {
		line += " no effect"
	}
	fmt.Fprintln(out, printable(strings.TrimRight(line+" "+entry.Note, " ")))
}

func printOutcome(out io.Writer, summary *schemas.Summary) {
	say := func(format string, args ...any) { fmt.Fprintln(out, printable(fmt.Sprintf(format, args...))) }
	for _, evidence := range summary.Evidence {
		say("\nCollected at %s\n%s", evidence.URL, strings.TrimRight(evidence.Snapshot, "\n"))
	}
	for _, download := range summary.Downloads {
		say("Downloaded %s", download.Path)
	}
	if summary.ScriptValue != "" {
		say("The script gave %s", summary.ScriptValue)
	}
	say("\n%s in %.2f s: %s", strings.TrimSpace(string(summary.Status)+" "+string(summary.Reason)), float64(summary.ElapsedMs)/1000, summary.Message)
	if summary.Status.Ended() {
		return
	}
	pending := summary.Pending
	if pending != nil && pending.Token != "" {
		say("%s\nTo do it:   jev browse --confirm %s\nTo refuse:  jev browse --confirm %[2]s --decline", pending.Action, pending.Token)
		return
	}
	if pending != nil {
		for _, candidate := range pending.Candidates {
			say("  --choose %s: %s", candidate.ID, candidate.Action)
		}
	}
	if summary.Reason == schemas.DryRun {
		say(`To do it: jev task resume %s --patch '{"dryRun": false}'`, summary.ID)
		return
	}
	say("To go on: jev task resume %s", summary.ID)
}
