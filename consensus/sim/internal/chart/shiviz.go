package chart

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// shivizHeader is the expression with which ShiViz is to read each event, and then
// an empty line, since the file holds one run.
const shivizHeader = `(?<host>\S*) (?<clock>{.*})\n(?<event>.*)` + "\n\n"

// ShiViz returns the chart as a log with vector clocks. A note is an event of a host
// of its own, "sim".
func (c Chart) ShiViz() []byte {
	type clock = map[string]int
	out := bytes.NewBufferString(shivizHeader)
	clocks, sentAt := map[string]clock{}, map[*Event]clock{}
	for _, e := range c {
		host, text := name(e.Peer), e.Text
		if e.Kind == Note {
			host = "sim"
		}
		now := clock{}
		maps.Copy(now, clocks[host])
		for other, count := range sentAt[e.Send] {
			now[other] = max(now[other], count)
		}
		now[host]++
		clocks[host] = now
		switch {
		case e.Kind == Arrival:
			text = "gets from " + name(e.Send.Peer) + ": " + e.Send.Text
		case len(e.To) > 0:
			text, sentAt[e] = e.sending()+": "+text, now
		}
		stamp, _ := json.Marshal(now) // a map of numbers always encodes
		fmt.Fprintf(out, "%s %s\n%s %s\n", host, stamp, e.time(), text)
	}
	return out.Bytes()
}

// sending is such as "sends to p2 p3(lost)".
func (e *Event) sending() string {
	words := []string{"sends to"}
	if e.Gossip {
		words[0] = "gossips to"
	}
	for _, to := range slices.Sorted(slices.Values(e.To)) {
		if slices.Contains(e.Lost, to) {
			words = append(words, name(to)+"(lost)")
		} else {
			words = append(words, name(to))
		}
	}
	return strings.Join(words, " ")
}
