// Command demo has the built jev carry out a goal in the sample shop. It runs in a scratch home, so it uses
// no key and leaves nothing behind.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/signal"

	"jevbrowser/demo/shop"
	"jevbrowser/e2e/rig"
)

func main() {
	// An interrupt ends jev, and this program then clears up.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() error {
	site := httptest.NewServer(shop.Handler())
	defer site.Close()
	spec := rig.Isolated(shop.Task(site.URL))
	task, err := json.Marshal(spec)
	if err != nil {
		return err
	}
	fmt.Printf("Shop:  %s, in a private headless browser, with no key\nGoal:  %s\n", spec.URL, spec.Goal)
	for _, check := range spec.Checks {
		fmt.Printf("Check: %s %s\n", check.Kind, check.Value)
	}
	fmt.Println()

	home, err := rig.Start()
	if err != nil {
		return err
	}
	jev := home.Command("run", "--text", "-")
	jev.Stdin, jev.Stdout, jev.Stderr = bytes.NewReader(task), os.Stdout, os.Stderr
	return errors.Join(jev.Run(), home.Close())
}
