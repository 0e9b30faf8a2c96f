// Survey measures `jev survey` against the provider double, whose latency is simulated. It fails when the largest
// run misses a target.
package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"jevbrowser/host/provider"
	"jevbrowser/host/provider/double"
	"jevbrowser/host/records"
)

const (
	maxMB    = 150
	maxRatio = 1.10
)

const spec = `{"task": "What do customers write about?", "keep": ["plan"], "group_by": ["topic", "plan"], "questions": {
	"topic": {"type": "choice", "instructions": "What is the ticket about?", "criteria": {
		"billing": "Charges and invoices", "login": "Access to the account", "delivery": "Parcels", "other": "Anything else"}},
	"mood": {"type": "score", "instructions": "How upset is the writer?", "criteria": ["calm", "annoyed", "furious"]},
	"refund": {"type": "noul", "instructions": "Does the writer ask for a refund?"}}}`

var topics = []string{"billing", "login", "delivery", "other"}

func main() {
	jev := flag.String("jev", "bin/jev", "the binary to measure")
	largest := flag.Int("records", 200000, "the size of the larger run; the smaller is a tenth of it")
	flag.Parse()
	fmt.Println("| Records | Requests | Time | Least possible | Ratio | CPU | Peak memory |\n|---|---|---|---|---|---|---|")
	for _, count := range []int{*largest / 10, *largest} {
		m, err := measure(*jev, count)
		if err != nil {
			log.Fatal(err)
		}
		ratio := m.wall.Seconds() / m.least.Seconds()
		fmt.Printf("| %d | %d | %.1f s | %.1f s | %.2f | %.1f s | %d MB |\n", count, m.requests, m.wall.Seconds(), m.least.Seconds(), ratio, m.cpu.Seconds(), m.peakMB)
		if count == *largest && (ratio > maxRatio || m.peakMB >= maxMB) {
			log.Fatalf("the targets are a ratio of at most %.2f and less than %d MB", maxRatio, maxMB)
		}
	}
}

type measurement struct {
	requests int
	// least is the double's latencies shared among the requests in flight, after one wait for the connections.
	wall, least, cpu time.Duration
	peakMB           int64
}

func measure(jev string, count int) (measurement, error) {
	folder, err := os.MkdirTemp("", "jev-bench-")
	if err != nil {
		return measurement{}, err
	}
	defer os.RemoveAll(folder)
	input, specPath := filepath.Join(folder, "tickets.jsonl"), filepath.Join(folder, "spec.json")
	if err := cmp.Or(writeTickets(input, count), os.WriteFile(specPath, []byte(spec), 0o600)); err != nil {
		return measurement{}, err
	}
	server := double.New(double.Config{Latency: double.Realistic, Forget: true, Answer: answer})
	defer server.Close()
	command := exec.Command(jev, "survey", "--input", input, "--spec", specPath)
	command.Env, command.Stderr = append(server.Env(), "HOME="+folder), os.Stderr
	started := time.Now()
	report, err := command.Output()
	wall := time.Since(started)
	if err != nil {
		return measurement{}, err
	}
	if billing := gjson.GetBytes(report, "questions.topic.counts.billing").Int(); billing != int64((count+len(topics)-1)/len(topics)) {
		return measurement{}, fmt.Errorf("the report is wrong: it counts %d billing tickets among %d", billing, count)
	}
	state, counts := command.ProcessState, server.Counts()
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	least := counts.Delay/records.MaxInFlight + double.Realistic.NewConnection
	return measurement{counts.Calls, wall, least, state.UserTime() + state.SystemTime(), peak / 1e6}, nil
}

func writeTickets(path string, count int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for i := range count {
		text := fmt.Sprintf("%s question %d. %s", topics[i%len(topics)], i, strings.Repeat("I wrote about this last week and have not heard back. ", 1+i%5))
		fmt.Fprintf(out, `{"id":"T-%d","plan":%q,"text":%q}`+"\n", i, []string{"free", "team", "pro"}[i%3], text)
	}
	return cmp.Or(out.Flush(), file.Close())
}

func answer(q double.Question) double.Belief {
	switch q.Type {
	case provider.Choice:
		topic, _, _ := strings.Cut(q.Instructions.Get("record.text").Str, " ")
		return double.Pick(topic, 0.9)
	case provider.Score:
		return double.Level(1, 0.8)
	}
	return double.Yes(0.1)
}
