package record_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/records/record"
	"jevbrowser/schemas"
)

func card(text string) schemas.Record { return schemas.Record{Kind: schemas.RecordCard, Text: text} }

func paragraph(text string) schemas.Record {
	return schemas.Record{Kind: schemas.RecordText, Text: text}
}

func TestOverlappingWindowsGiveTheListOnceEvenAcrossResumes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var list, got []schemas.Record
		for i := range rapid.IntRange(1, 40).Draw(t, "length") {
			list = append(list, card(fmt.Sprint("Entry ", i)))
		}
		gatherer := record.NewGatherer(nil)
		for end := 0; end < len(list); {
			start := rapid.IntRange(0, end).Draw(t, "start")
			end = rapid.IntRange(end+1, len(list)).Draw(t, "end")
			if rapid.Bool().Draw(t, "resumed") {
				gatherer = record.NewGatherer([]schemas.Evidence{{Records: got}})
			}
			fresh, moved := gatherer.Take(append([]schemas.Record{paragraph(fmt.Sprint("Up to ", end))}, list[start:end]...), true)
			require.True(t, moved)
			got = append(got, fresh...)
		}
		require.Equal(t, list, got)
	})
}

func TestEqualRecordsOfOnePageAreBothKept(t *testing.T) {
	gatherer, twins := record.NewGatherer(nil), []schemas.Record{card("Coffee 3.00"), card("Coffee 3.00")}
	fresh, _ := gatherer.Take(twins, true)
	require.Equal(t, twins, fresh)
	fresh, moved := gatherer.Take(twins, true)
	require.Empty(t, fresh)
	require.False(t, moved)
}

func TestAnEntryAloneOnItsPageIsKeptButAMessageIsNot(t *testing.T) {
	lone := schemas.Record{Kind: schemas.RecordItem, Text: "Last"}
	for _, c := range []struct{ last, want []schemas.Record }{
		{[]schemas.Record{paragraph("Hi"), paragraph("No more results")}, nil},
		{[]schemas.Record{paragraph("Hi"), lone}, []schemas.Record{lone}},
	} {
		gatherer := record.NewGatherer(nil)
		gatherer.Take([]schemas.Record{paragraph("Hi"), card("First"), card("Second")}, true)
		gatherer.Take(c.last, true)
		require.Equal(t, c.want, gatherer.Strays())
	}
}

func TestAListGoesOnWhereItsEntriesChangeTheirKind(t *testing.T) {
	item := func(text string) schemas.Record { return schemas.Record{Kind: schemas.RecordItem, Text: text} }
	gatherer := record.NewGatherer(nil)
	for _, page := range [][]schemas.Record{{card("A"), card("B"), card("Third")}, {item("C"), item("D")}, {item("E"), item("F")}, {card("G"), card("H")}} {
		fresh, moved := gatherer.Take(append([]schemas.Record{item("Help")}, page...), true)
		require.Equal(t, page, fresh)
		require.True(t, moved)
	}
}

func TestAnEntryThatChangesInItsPlaceIsNotNew(t *testing.T) {
	posts := func(likes, count int) (list []schemas.Record) {
		for i := range count {
			list = append(list, schemas.Record{Kind: schemas.RecordCard, Title: fmt.Sprint("Post ", i), Text: fmt.Sprint(i, " has ", likes)})
		}
		return list
	}
	gatherer := record.NewGatherer(nil)
	for likes, c := range []struct {
		turned     bool
		shown, new int
	}{{false, 2, 2}, {false, 2, 0}, {true, 5, 3}, {true, 5, 5}} {
		fresh, _ := gatherer.Take(posts(likes, c.shown), c.turned)
		require.Len(t, fresh, c.new, likes)
	}
}
