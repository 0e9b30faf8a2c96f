// Command speed runs the same flows through JEV and its peers, turn about, and prints the figures as Markdown.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"syscall"

	"jevbrowser/e2e/rig"
)

var (
	rounds = flag.Int("rounds", 7, "timed runs of each flow by each tool; the median is shown")
	only   = flag.String("only", "", "pattern of the parts and flows to run")
	tools  = flag.String("tools", "", "pattern of the tools to run")
)

func wanted(pattern *string, name string) bool {
	return regexp.MustCompile("(?i)" + *pattern).MatchString(name)
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	installed, err := installPeers()
	if err != nil {
		return err
	}
	r, err := rig.Start()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	installed.home = r.Home
	for _, part := range []struct {
		name    string
		measure func(context.Context, *rig.Rig, peers) error
	}{{"start", measureStart}, {"requests", measureRequests}, {"context", measureContext}, {"", measureFlows}, {"memory", measureMemory}} {
		if part.name == "" || wanted(only, part.name) {
			if err := part.measure(ctx, r, installed); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}
