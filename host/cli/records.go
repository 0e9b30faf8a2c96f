package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"jevbrowser/host/client"
	"jevbrowser/host/config"
	"jevbrowser/host/provider"
	"jevbrowser/host/records"
	"jevbrowser/schemas"
)

// judgeFlags are what the commands that judge records share.
type judgeFlags struct {
	provider, endpoint, model string
	workers                   workers
}

func (j *judgeFlags) addProvider(flags *pflag.FlagSet) {
	flags.StringVar(&j.provider, "provider", "", "typesafe, openrouter, vercel, cloudflare or custom, in place of JEV_PROVIDER")
	flags.StringVar(&j.endpoint, "endpoint", "", "the provider's address, in place of JEV_ENDPOINT")
	flags.StringVar(&j.model, "model", "", "the model's id, in place of JEV_MODEL and any spec's")
}

func (j *judgeFlags) add(flags *pflag.FlagSet) {
	j.addProvider(flags)
	flags.Var(&j.workers, "workers", fmt.Sprintf("most requests in flight, 1 to %d", records.MaxInFlight))
}

func (j *judgeFlags) over(user config.Settings) func(string) string {
	flags := map[string]string{"JEV_PROVIDER": j.provider, "JEV_ENDPOINT": j.endpoint, "JEV_MODEL": j.model}
	return config.Over(func(name string) string { return flags[name] }, user.Get)
}

// settings puts the flags over a spec's model, and that over the user's settings.
func (j *judgeFlags) settings(user config.Settings, specModel string) (schemas.ProviderSettings, error) {
	settings, err := provider.Resolve(j.over(user))
	if j.model == "" {
		settings = records.WithModel(settings, specModel)
	}
	return settings, err
}

// service gives a client that brings those settings to the service.
func (j *judgeFlags) service(specModel string) (*client.Client, error) {
	user, err := config.Load()
	if err != nil {
		return nil, err
	}
	caller, err := client.CallerFrom(j.over(user))
	if err == nil {
		caller.Provider, err = j.settings(user, specModel)
	}
	service := ownService()
	service.Caller = func() (schemas.Caller, error) { return caller, nil }
	return service, err
}

// browserFlags say where pages are opened.
type browserFlags struct {
	browser, profile string
	headful, attach  bool
}

func (b *browserFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&b.browser, "browser", "", "isolated (default), or extension for your own Chrome")
	flags.BoolVar(&b.attach, "attach", false, "the same as --browser extension")
	flags.BoolVar(&b.attach, "auto-connect", false, "the same as --browser extension")
	flags.StringVar(&b.profile, "profile", "", "which of your connected browser profiles to use")
	flags.BoolVar(&b.headful, "headful", false, "show the isolated browser's window")
}

func (b *browserFlags) spec() schemas.Spec {
	spec := schemas.Spec{Browser: cmp.Or(b.browser, schemas.BrowserIsolated), Profile: b.profile}
	if b.browser == "" && (b.attach || b.profile != "") {
		spec.Browser = schemas.BrowserExtension
	}
	spec.Headless = spec.Browser == schemas.BrowserIsolated && !b.headful
	return spec
}

// workers is a number, or 0 for "auto".
type workers int

func (w *workers) Type() string { return "n" }

func (w *workers) String() string {
	if *w == 0 {
		return "auto"
	}
	return strconv.Itoa(int(*w))
}

func (w *workers) Set(text string) error {
	count, err := strconv.Atoi(text)
	if text != "auto" && (err != nil || count < 1 || count > records.MaxInFlight) {
		return fmt.Errorf("give auto or a number from 1 to %d", records.MaxInFlight)
	}
	*w = workers(count)
	return nil
}

func checkFormat(format string, known ...string) error {
	if !slices.Contains(known, format) {
		return fmt.Errorf("--format is %q: use %s", format, strings.Join(known, ", "))
	}
	return nil
}

// interruptibleStdin ends its reads at an interrupt, which a terminal or a silent pipe would not.
func interruptibleStdin(command *cobra.Command) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(command.Context(), func() { writer.CloseWithError(context.Canceled) })
	return lazyReader{reader, sync.OnceFunc(func() {
		go func() {
			_, err := io.Copy(writer, command.InOrStdin())
			writer.CloseWithError(err)
		}()
	})}
}

// lazyReader leaves standard input alone unless it is read, since it may feed a shell loop around the command.
type lazyReader struct {
	reader io.Reader
	start  func()
}

func (l lazyReader) Read(into []byte) (int, error) {
	l.start()
	return l.reader.Read(into)
}
