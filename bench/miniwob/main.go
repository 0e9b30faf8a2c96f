// Command miniwob measures how many MiniWoB++ episodes a chooser that knows the answer can win with what JEV offers.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"jevbrowser/bench/lab"
	"jevbrowser/host/client"
)

type options struct {
	choosers        string
	seeds, parallel int
	verbose         bool
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.choosers, "choosers", "bin/miniwob.js", "the bundle of choosers")
	flag.IntVar(&o.seeds, "seeds", 5, "episodes of each task")
	flag.IntVar(&o.parallel, "parallel", 2, "episodes at a time")
	flag.BoolVar(&o.verbose, "v", false, "print the steps and the last observation of each lost episode")
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// run plays the tasks that match one of the patterns, or all.
func run(o options, patterns []string) error {
	checkout := os.Getenv("MINIWOB_DIR")
	if checkout == "" {
		return errors.New("set MINIWOB_DIR to a checkout of Farama-Foundation/miniwob-plusplus")
	}
	files := os.DirFS(filepath.Join(checkout, "miniwob", "html"))
	tasks, err := tasksIn(files, patterns)
	if err != nil {
		return err
	}
	choosers, err := os.ReadFile(o.choosers)
	if err != nil {
		return err
	}
	return lab.With(func(ctx context.Context, c *client.Client) error {
		var total tally
		group, ctx := errgroup.WithContext(ctx)
		for range o.parallel {
			group.Go(func() error {
				// A new task takes a free tab on its origin, so each player needs an origin of its own.
				s := newSite(files, choosers)
				defer s.Close()
				for task := range tasks {
					var episodes []*episode
					for seed := 1; seed <= o.seeds; seed++ {
						e := &episode{client: c, site: s, task: task, seed: seed}
						if err := e.play(ctx); err != nil {
							return fmt.Errorf("%s, seed %d: %w", task, seed, err)
						}
						episodes = append(episodes, e)
					}
					total.add(episodes, o.verbose)
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		fmt.Printf("%d actions, %d of them confirmed; %d episodes had the full reward\n", total.actions, total.confirmed, total.full)
		fmt.Printf("%d of %d episodes won\n", total.won, total.played)
		return nil
	})
}

type tally struct {
	sync.Mutex
	played, won, full, actions, confirmed int
}

// add counts and prints the episodes of one task.
func (t *tally) add(episodes []*episode, verbose bool) {
	t.Lock()
	defer t.Unlock()
	lost := slices.DeleteFunc(slices.Clone(episodes), func(e *episode) bool { return e.result.Reward > 0 })
	t.played += len(episodes)
	t.won += len(episodes) - len(lost)
	for _, e := range episodes {
		t.actions += len(e.trace)
		t.confirmed += e.confirmed
		if e.result.Reward >= 1 {
			t.full++
		}
	}
	fmt.Printf("%-32s %d of %d\n", episodes[0].task, len(episodes)-len(lost), len(episodes))
	for _, e := range lost {
		fmt.Printf("    seed %d: reward %.2f %s\n", e.seed, e.result.Reward, e.result.Why)
		if verbose {
			fmt.Println(e.story())
		}
	}
}
