package sim

import (
	"encoding/json"
	"encoding/xml"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type loggedEvent struct {
	host, text string
	clock      map[string]int
}

// readShiViz reads a log with its own first line, and holds it to ShiViz's rules: a
// host counts its events from 1, and a clock names only events that are there.
func readShiViz(t *testing.T, log []byte) (events []loggedEvent) {
	t.Helper()
	expression, body, ok := strings.Cut(string(log), "\n\n")
	require.True(t, ok)
	counts := map[string]int{}
	for _, match := range regexp.MustCompile(expression).FindAllStringSubmatch(body, -1) {
		e := loggedEvent{host: match[1], text: match[3]}
		require.NoError(t, json.Unmarshal([]byte(match[2]), &e.clock))
		counts[e.host]++
		require.Equal(t, counts[e.host], e.clock[e.host], e.text)
		for host, count := range e.clock {
			require.True(t, count >= 1 && count <= counts[host], e.text)
		}
		events = append(events, e)
	}
	require.Len(t, events, strings.Count(body, "\n")/2)
	return events
}

// readSVG returns the title of each line of a picture.
func readSVG(t *testing.T, svg []byte) (titles []string) {
	t.Helper()
	var picture struct {
		Titles []string `xml:"g>title"`
	}
	require.NoError(t, xml.Unmarshal(svg, &picture))
	return picture.Titles
}

func TestARecordingHasMessagesAcknowledgementsAndDrops(t *testing.T) {
	r := &Recording{Last: MaxLines}
	_, _, err := Script([]byte("peers 3\nrun 300ms\ndrop p1 p3\nclaim p1\nrun 1s"), Config{Seed: 1, Record: r})
	require.NoError(t, err)

	titles := readSVG(t, r.SVG())
	assert.Len(t, titles, r.Lines())
	assert.Regexp(t, `(?s)drop p1 p3\nclaim p1\np1 sends to p2 p3\(lost\): claims card 1 .*\np2 sends to p1 p3: acks .*\np3 holds p1's claim of card 1 as final`,
		strings.Join(titles, "\n"))
	assert.Equal(t, 2, strings.Count(string(r.SVG()), `<path class="lost"`), "the drop, and the legend's")

	var sent, got *loggedEvent
	for _, e := range readShiViz(t, r.ShiViz()) {
		switch {
		case sent == nil && strings.Contains(e.text, "claims card 1"):
			sent = &e
		case got == nil && strings.Contains(e.text, "gets from p1: claims card 1"):
			got = &e
		}
	}
	require.NotNil(t, got)
	assert.Equal(t, "p2", got.host)
	assert.Equal(t, sent.clock["p1"], got.clock["p1"])
}

func TestARecordingKeepsTheLastLinesBeforeATime(t *testing.T) {
	r := &Recording{Last: 5, To: 1010 * time.Millisecond}
	_, _, err := Script([]byte("peers 3\nclaim p1\nrun 1s\ncrash p2\nrun 1s\ncrash p3"), Config{Seed: 1, Record: r})
	require.NoError(t, err)
	titles := readSVG(t, r.SVG())
	assert.Len(t, titles, 5)
	assert.Contains(t, titles, "crash p2")
	assert.NotContains(t, titles, "crash p3")
	assert.NotEmpty(t, readShiViz(t, r.ShiViz()))
}

func TestRecordingAGameDoesNotChangeIt(t *testing.T) {
	for seed := range uint64(4) {
		cfg := Config{Seed: seed, Peers: 3}
		want, err := Run(cfg)
		require.NoError(t, err)
		cfg.Record = &Recording{Last: 100}
		got, err := Run(cfg)
		require.NoError(t, err)
		assert.Equal(t, want, got)
		assert.Len(t, readSVG(t, cfg.Record.SVG()), 100)
		assert.Greater(t, len(readShiViz(t, cfg.Record.ShiViz())), 100)
	}
}
