// Package chart holds what happened in a simulated run, and writes it as a picture
// or as a log for ShiViz. It knows nothing of the protocol.
package chart

import (
	"fmt"
	"slices"
	"time"
)

// Kind is a kind of Event.
type Kind int

// The first five are sends. A packet that holds several things has the kind that
// comes first here.
const (
	Move Kind = iota
	Deal
	Ballot
	Ask
	Ack

	Mark // something that happens at one peer
	Note // a fault or a command, which has no peer
	Arrival
)

// Event is one thing that happened. Peers count from 0, and are named from p1.
type Event struct {
	At   time.Duration
	Kind Kind
	Peer int
	Text string

	// A send is of one message, to one peer or more.
	To, Lost []int
	Gossip   bool
	Again    bool // all of it has gone over these links before
	// Send is the other end of an arrival.
	Send *Event
}

// Chart is a run's events, in the order in which they happened.
type Chart []*Event

// Last returns the end of a chart, with so many lines. An arrival is no line of its
// own, and is left out with its send.
func (c Chart) Last(lines int) Chart {
	kept := map[*Event]bool{}
	for _, e := range slices.Backward(c) {
		if e.Kind != Arrival && len(kept) < lines {
			kept[e] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c), func(e *Event) bool { return !kept[e] && !kept[e.Send] })
}

func (c Chart) peers() (n int) {
	for _, e := range c {
		n = max(n, slices.Max(append([]int{e.Peer}, e.To...))+1)
	}
	return n
}

func name(peer int) string { return fmt.Sprint("p", peer+1) }

func (e *Event) time() string { return fmt.Sprintf("%dms", e.At.Milliseconds()) }
