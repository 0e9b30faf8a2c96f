// Package soak runs many tasks under seeded faults, against pages that count what they receive. `make soak`
// runs it at full size.
package soak

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/decide/jev/jevtest"
	"jevbrowser/host/provider/double"
)

const (
	atOnce = 8
	// A restart frees all memory, so restarts end after this share of the tasks, and growth is measured from there.
	restartShare = 0.5
	// The last faults must have tasks left to strike.
	faultShare = 0.9
)

var (
	taskCount  = flag.Int("tasks", 24, "how many tasks to run")
	faultCount = flag.Int("faults", 6, "how many faults must strike a running task")
	seed       = flag.Uint64("seed", 1, "decides the faults and their moments")
	onlyFault  = flag.String("only", "", "use only the faults with these words in their name")
)

// soak is the state of one run.
type soak struct {
	t     *testing.T
	jev   *rig.Rig
	model *double.Server
	shop  *shop
	plan  *plan

	// whole lets one fault at a time strike the service or the browser as a whole.
	whole  sync.Mutex
	chrome atomic.Pointer[rig.Chrome]

	mu     sync.Mutex
	counts map[string]int
	memory []sample
}

// What must never happen.
const (
	repeated = "repeated actions"
	unasked  = "orders without a confirmation"
	invented = "actions recorded as executed that the page never got"
	lost     = "lost tasks"
	leaked   = "canary secrets found"
)

func TestSoak(t *testing.T) {
	rig.UnderRaceDetector()
	s := &soak{t: t, shop: openShop(t), plan: newPlan(*seed, *onlyFault), counts: map[string]int{}}
	s.model = double.New(double.Config{Forget: true, Answer: s.watched(jevtest.Script(goalRules...))})
	defer s.model.Close()
	s.jev = rig.New(t, append(s.model.Env(), "JEV_TIMEOUT_MS=3000")...)
	require.NoError(t, s.startChrome())
	defer func() { s.chrome.Load().Close() }()

	began := time.Now()
	const rounds = 10
	// A few more tasks make up for faults that came too late for theirs.
	for done := 0; done < *taskCount || s.plan.struck() < *faultCount && done < 3**taskCount; {
		size := max(atOnce, min(max(*taskCount/rounds, 3*atOnce), *taskCount-done))
		s.runTasks(done, done+size)
		done += size
		s.measure(done)
		s.searchFiles()
		t.Logf("%d tasks and %d faults after %s", done, s.plan.struck(), time.Since(began).Round(time.Second))
	}
	s.shop.eachRepeat(func(action string) { s.problem(repeated, "%s", action) })
	s.report(time.Since(began))

	assert.GreaterOrEqual(t, s.plan.struck(), *faultCount, "too few faults struck")
	s.requireFlatMemory()
}

func (s *soak) runTasks(from, to int) {
	numbers := make(chan int)
	var workers sync.WaitGroup
	for range atOnce {
		workers.Go(func() {
			for number := range numbers {
				s.carryOut(number)
			}
		})
	}
	for number := from; number < to; number++ {
		numbers <- number
	}
	close(numbers)
	workers.Wait()
}

func (s *soak) startChrome() error {
	manager := filepath.Join(rig.Root(), "e2e/reach/testdata/password-manager")
	if _, err := os.Stat(manager); err != nil {
		return err
	}
	chrome, err := s.jev.StartChrome(s.t.Context(), rig.ChromeOptions{Extensions: []string{manager}})
	if err == nil {
		s.chrome.Store(chrome)
	}
	return err
}

func (s *soak) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[what]++
}

func (s *soak) problem(kind, format string, args ...any) {
	s.count(kind)
	s.t.Errorf("%s: %s", kind, fmt.Sprintf(format, args...))
}

// search looks for any task's secret, and for the provider's key.
func (s *soak) search(place, text string) {
	if text = strings.ToLower(text); strings.Contains(text, canary) || strings.Contains(text, strings.ToLower(double.Key)) {
		at := max(0, strings.Index(text, canary))
		s.problem(leaked, "%s: %s", place, text[max(0, at-100):min(len(text), at+40)])
	}
}

func (s *soak) searchFiles() {
	for _, text := range []string{canary, double.Key} {
		holders, err := s.jev.FilesHolding(text)
		require.NoError(s.t, err)
		for _, path := range holders {
			s.problem(leaked, "%s", path)
		}
	}
}

// watched searches all that the model is asked.
func (s *soak) watched(answer double.AnswerFunc) double.AnswerFunc {
	return func(question double.Question) double.Belief {
		s.search("a model request", fmt.Sprint(question))
		return answer(question)
	}
}

func (s *soak) report(took time.Duration) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n%d tasks, %d at a time, %d faults, seed %d, in %s\n\n", s.memory[len(s.memory)-1].tasks, atOnce, s.plan.struck(), *seed, took.Round(time.Second))
	for _, kind := range []string{repeated, unasked, invented, lost, leaked} {
		fmt.Fprintf(table, "%s\t%d\n", kind, s.counts[kind])
		delete(s.counts, kind)
	}
	fmt.Fprintln(table)
	for _, what := range slices.Sorted(maps.Keys(s.counts)) {
		fmt.Fprintf(table, "%s\t%d\n", what, s.counts[what])
	}
	fmt.Fprintln(table, "\nafter tasks\tservice RSS (MB)\textension heap (MB)\topen tabs")
	for _, at := range s.memory {
		fmt.Fprintf(table, "%d\t%.1f\t%.2f\t%d\n", at.tasks, at.service, at.extension, at.tabs)
	}
	require.NoError(s.t, table.Flush())
}
