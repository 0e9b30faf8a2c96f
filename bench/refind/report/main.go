// Command report prints how well recipes find their targets on changed pages.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"

	"jevbrowser/bench/lab"
	"jevbrowser/bench/refind"
	"jevbrowser/host/client"
)

func main() {
	seed := flag.Uint64("seed", 1, "the seed of the set of changes")
	misses := flag.Bool("misses", false, "also print each case in which the recipe fell short")
	flag.Parse()
	err := lab.With(func(ctx context.Context, c *client.Client) error {
		rows, err := refind.Measure(ctx, c, *seed)
		if err == nil {
			report(rows, *misses)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}

func report(rows []refind.Row, misses bool) {
	for _, row := range rows {
		if misses && len(row.Misses) > 0 {
			fmt.Println(strings.Join(row.Misses, "\n"))
		}
	}
	fmt.Println("| Change | Cases | Survivors | Recipe: found | Recipe: wrong | Role and name: found | Role and name: wrong |")
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, row := range slices.Insert(rows, len(rows)-1, refind.Total(rows)) {
		fmt.Printf("| %s | %d | %d | %d | %d | %d | %d |\n",
			row.Kind, row.Changes, row.Survivors, row.Recipe.Found, row.Recipe.Wrong, row.Plain.Found, row.Plain.Wrong)
	}
}
