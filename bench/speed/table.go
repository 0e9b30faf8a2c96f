package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

func printRow(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func printHead(cells ...string) {
	fmt.Println()
	printRow(cells...)
	fmt.Printf("|%s\n", strings.Repeat("---|", len(cells)))
}

func median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func ms(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	return fmt.Sprint(d.Milliseconds())
}

func ratio(peer, own time.Duration) string {
	if peer == 0 || own == 0 {
		return ""
	}
	return fmt.Sprintf("%.1fx", float64(peer)/float64(own))
}
