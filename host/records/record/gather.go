package record

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jevbrowser/schemas"
)

// tally counts equal records. Two that a page shows together are two, so a record is a duplicate only where it
// does not outnumber its equals of an earlier reading.
type tally map[[sha256.Size]byte]int

func digest(r schemas.Record) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q", Text(r), Href(r)))
}

// add gives the records of one reading that are not duplicates, and counts them in.
func (t tally) add(reading []schemas.Record) (fresh []schemas.Record) {
	here := tally{}
	for _, r := range reading {
		key := digest(r)
		if here[key]++; here[key] > t[key] {
			t[key]++
			fresh = append(fresh, r)
		}
	}
	return fresh
}

// Gatherer picks a list's records out of one reading after another, without duplicates.
type Gatherer struct {
	series string
	// kept has the task's records, and met all that this list's pages have shown.
	kept, met tally
	// shown is the list as it last stood.
	shown []schemas.Record
	// strays are the records outside the list that came with the latest new content.
	strays []schemas.Record
}

// NewGatherer starts a list, after the records that were gathered before.
func NewGatherer(earlier []schemas.Evidence) *Gatherer {
	g := &Gatherer{kept: tally{}, met: tally{}}
	for _, evidence := range earlier {
		for _, r := range evidence.Records {
			g.kept[digest(r)]++
		}
	}
	return g
}

// HasList says whether a reading holds more than paragraphs.
func HasList(reading []schemas.Record) bool {
	return slices.ContainsFunc(reading, func(r schemas.Record) bool { return r.Kind != schemas.RecordText })
}

// mainSeries is the one with the most text. Paragraphs count for less, since they surround any list.
func mainSeries(reading []schemas.Record) string {
	const proseWeight = 0.25
	weights := map[string]float64{}
	for _, r := range reading {
		weight := float64(len(Text(r)))
		if r.Kind == schemas.RecordText {
			weight *= proseWeight
		}
		weights[Series(r)] += weight
	}
	main := ""
	for _, series := range slices.Sorted(maps.Keys(weights)) {
		if weights[series] > weights[main] {
			main = series
		}
	}
	return main
}

// Take gives the reading's records that are of the list and new to the task. It also says whether the list has moved
// on, which it may have done with none but duplicates. Turned says that a control for more was clicked since then.
func (g *Gatherer) Take(reading []schemas.Record, turned bool) (fresh []schemas.Record, moved bool) {
	if g.series == "" {
		g.series = mainSeries(reading)
	}
	outside := func(r schemas.Record) bool { return Series(r) != g.series }
	reading = g.asFirstShown(reading, turned)
	unmet := g.met.add(reading)
	listed := slices.DeleteFunc(slices.Clone(reading), outside)
	// One page's entries may all be a single line, and the next one's not.
	if other := otherEntries[g.series]; count(unmet, g.series) == 0 && count(unmet, other) > 1 && (len(listed) == 0 || len(listed) < len(g.shown)) {
		g.strays = nil
		return g.kept.add(slices.DeleteFunc(unmet, func(r schemas.Record) bool { return Series(r) != other })), true
	}
	if len(listed) > 0 && (len(listed) >= len(g.shown) || count(unmet, g.series) > 0) {
		g.shown = listed
	}
	if len(listed) > 0 {
		g.strays = nil
	} else if len(unmet) > 0 {
		g.strays = slices.Clone(unmet)
	}
	return g.kept.add(listed), len(slices.DeleteFunc(unmet, outside)) > 0
}

var otherEntries = map[string]string{
	string(schemas.RecordCard): string(schemas.RecordItem), string(schemas.RecordItem): string(schemas.RecordCard),
}

func count(list []schemas.Record, series string) (n int) {
	for _, r := range list {
		if Series(r) == series {
			n++
		}
	}
	return n
}

// asFirstShown undoes changes within entries that have stayed in their places, such as a count of likes or "2 minutes
// ago". Their titles and links must tell them apart. After a click, a list that has not grown is another page.
func (g *Gatherer) asFirstShown(reading []schemas.Record, turned bool) []schemas.Record {
	same, names := slices.Clone(reading), map[string]bool{"": true}
	for i, r := range reading {
		if at := len(names) - 1; at < len(g.shown) && Series(r) == g.series {
			name := r.Title + Href(r)
			if names[name] || name != g.shown[at].Title+Href(g.shown[at]) || r.Kind == schemas.RecordRow {
				return reading
			}
			same[i], names[name] = g.shown[at], true
		}
	}
	if turned && count(reading, g.series) <= len(g.shown) {
		return reading
	}
	return same
}

// Strays gives what the last page showed in place of the list, if that is more than a message. An entry that is
// alone on its page need not look like a list.
func (g *Gatherer) Strays() []schemas.Record {
	if !HasList(g.strays) && !slices.ContainsFunc(g.strays, func(r schemas.Record) bool { return r.Links != nil }) {
		return nil
	}
	return g.kept.add(g.strays)
}

// Lines gives each record a line.
func Lines(list []schemas.Record) string {
	var lines strings.Builder
	for _, r := range list {
		lines.WriteString(strings.TrimSpace(strings.ReplaceAll(Text(r), "\n", " | ")+" "+Href(r)) + "\n")
	}
	return lines.String()
}
