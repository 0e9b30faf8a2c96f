package collector

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"jevbrowser/schemas"
)

// shapes are pages that repeat one piece of so many elements.
var shapes = []struct {
	name, start, piece string
	elements           int
}{
	{"table", "<style>tr:nth-child(even) { background: #eee }</style><table><tr><th>Id<th>Name<th>City<th>Action",
		"<tr><td>#<td>Name #<td>City #<td><button>Edit</button>", 6},
	{"cards", "<style>.card { border: 1px solid; display: inline-block; width: 200px }</style>",
		`<div class="card"><h3><a href="/p/#">Product #</a></h3><p>Costs <b>#</b> <span>euro</span></p><button>Add</button></div>`, 7},
	{"links", "<ul>", `<li><a href="/p/#">Link #</a>`, 2},
	{"deep", "", strings.Repeat("<div>", 98) + "<p>Text #</p><button>Go #</button>" + strings.Repeat("</div>", 98), 100},
	{"form", "<form>", `<div><label for="f#">Field #</label><input id="f#"></div>`, 3},
}

func repeated(start, piece string, times int) string {
	var html strings.Builder
	html.WriteString(start)
	for i := range times {
		html.WriteString(strings.ReplaceAll(piece, "#", fmt.Sprint(i)))
	}
	return html.String()
}

// reportMedian reports the median time of work, each after an untimed preparation.
func reportMedian(b *testing.B, prepare, work func()) {
	var times []time.Duration
	for range b.N {
		prepare()
		start := time.Now()
		work()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms")
}

// BenchmarkRead times an observation from the service's command to its finished page.
func BenchmarkRead(b *testing.B) {
	const clock = `<p id="clock"></p><button onclick="setInterval(() => { $('clock').textContent = Date.now() }, 200)">Start</button>`
	for _, shape := range shapes {
		for _, elements := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(shape.name, "/", elements), func(b *testing.B) {
				tab := openHTML(b, clock+repeated(shape.start, shape.piece, elements/shape.elements))
				b.Run("whole", func(b *testing.B) {
					// A task that is new to the tab gets a new collector, which remembers nothing.
					reportMedian(b, func() { tab.Release(true); tab.Task += "+" }, func() {
						var err error
						tab.page, err = tab.Open(b.Context(), schemas.Open{TabURLPrefix: tab.page.URL})
						require.NoError(b, err)
					})
				})
				tab.do(schemas.OpClick, "Start")
				b.Run("changed", func(b *testing.B) {
					reportMedian(b, func() { time.Sleep(250 * time.Millisecond) }, func() { tab.observe(false) })
				})
				tab.act(schemas.Action{Op: schemas.OpNavigate, URL: tab.page.URL + "delay"})
			})
		}
	}
}

// BenchmarkRecords times the records of a table of 10,000 rows, in a tab that has been observed.
func BenchmarkRecords(b *testing.B) {
	tab := openHTML(b, repeated(shapes[0].start, shapes[0].piece, 10_000))
	b.Run("table", func(b *testing.B) {
		reportMedian(b, func() {}, func() {
			read, err := tab.Records(b.Context(), schemas.ReadRecords{})
			require.NoError(b, err)
			require.Len(b, read.Records, 10_000)
		})
	})
}
