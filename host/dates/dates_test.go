package dates_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"jevbrowser/host/dates"
)

func TestOrdinarySpellings(t *testing.T) {
	for _, c := range [][3]string{
		{"date", "20 September 2027", "2027-09-20"},
		{"date", "Monday, Sept. 20th, 2027", "2027-09-20"},
		{"date", "the 1st of August 2027", "2027-08-01"},
		{"date", " 20.09.2027\u00a0", "2027-09-20"},
		{"date", "9/20/2027", "2027-09-20"},
		{"date", "05/05/2027", "2027-05-05"},
		{"date", "20-SEP-2027", "2027-09-20"},
		{"date", "20Sep2027", "2027-09-20"},
		{"date", "2027年9月20日", "2027-09-20"},
		{"date", "20270920", "2027-09-20"},
		{"date", "2027-09-20T00:00:00", "2027-09-20"},
		{"date", "Friday 03/09/2027", "2027-09-03"},
		{"date", "", ""},
		{"time", "2:30 PM", "14:30"},
		{"time", "12 a.m.", "00:00"},
		{"time", "noon", "12:00"},
		{"time", "12 noon", "12:00"},
		{"time", "9:05", "09:05"},
		{"time", "14h30", "14:30"},
		{"time", "14:30:15", "14:30:15"},
		{"time", "14:00:00", "14:00"},
		{"datetime-local", "2027-09-20T14:30", "2027-09-20T14:30"},
		{"datetime-local", "September 20, 2027 at 2pm", "2027-09-20T14:00"},
		{"month", "Sep 2027", "2027-09"},
		{"month", "09/2027", "2027-09"},
		{"week", "2027-W38", "2027-W38"},
		{"week", "week 5 of 2027", "2027-W05"},
		{"week", "1 January 2027", "2026-W53"},
		{"text", "03/04/2027", "03/04/2027"},
	} {
		got, err := dates.For(c[0], c[1])
		assert.NoError(t, err, c[1])
		assert.Equal(t, c[2], got, c[1])
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"date", "03/04/2027", "could be 3 April 2027 or 4 March 2027"},
		{"date", "20/09/27", "four-digit year"},
		{"date", "31 February 2027", "not a day"},
		{"date", "tomorrow", "not a day"},
		{"date", "Friday 20 September 2027", "is a Monday"},
		{"date", "2027-09-20T23:30:00-08:00", "not a day"},
		{"date", strings.Repeat("1", 1000), "too long"},
		{"time", "25:00", "not a time"},
		{"time", "13 pm", "not a time"},
		{"datetime-local", "2027-09-20T14:30Z", "no time zone"},
		{"datetime-local", "03/04/2027 14:30", "could be"},
		{"week", "2027-W53", "which has 52"},
	} {
		_, err := dates.For(c[0], c[1])
		assert.ErrorContains(t, err, c[2], c[1])
		assert.ErrorContains(t, err, "write it like", c[1])
	}
}

func TestADayIsReadRightOrRefusedAsAmbiguous(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		day := time.Date(1900, 1, 1+rapid.IntRange(0, 73000).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
		numeric := []string{"02/01/2006", "1/2/2006", "2.1.2006"}
		spelt := []string{time.DateOnly, "2006/1/2", "2 January 2006", "Jan 2, 2006", "Monday, January 2, 2006", "Mon 02-Jan-2006"}
		for i, layout := range append(numeric, spelt...) {
			got, err := dates.For("date", day.Format(layout))
			if i < len(numeric) && day.Day() <= 12 && day.Day() != int(day.Month()) {
				require.ErrorContains(t, err, "could be")
				continue
			}
			require.NoError(t, err)
			require.Equal(t, day.Format(time.DateOnly), got)
		}
		year, week := day.ISOWeek()
		got, err := dates.For("week", day.Format(time.DateOnly))
		require.NoError(t, err)
		require.Equal(t, fmt.Sprintf("%d-W%02d", year, week), got)
	})
}

func TestEveryMinuteOfTheDay(t *testing.T) {
	for minute := range 24 * 60 {
		at := time.Date(2027, 1, 1, 0, minute, 0, 0, time.UTC)
		for _, layout := range []string{"15:04", "3:04 PM", "03:04pm"} {
			got, err := dates.For("time", at.Format(layout))
			require.NoError(t, err)
			require.Equal(t, at.Format("15:04"), got)
		}
	}
}
