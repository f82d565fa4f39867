// Package engine holds the cards and the rules of every mode. It has no I/O, no
// clock and no randomness: a [Match] is fed rosters, moves and cards, and equal
// input gives equal state on every machine.
//
// Whoever runs a Match has four duties:
//
//  1. Tell it who is there, with [Match.Roster].
//  2. Turn each [Action] into a move with [Match.Prepare], and once the order of
//     moves is agreed, play them with [Match.Apply].
//  3. Whenever [Match.Want] asks for cards, answer with [Match.Deal].
//  4. At [Match.Deadline], apply an empty move.
//
// [Match.View] is what one seat may see, and [Match.TakeNews] is what happened.
//
// Inside, the Match wires parts that keep their own state: the clock, the seating,
// the voting and the round. A way to play is an entry in modes.go, which names its
// deck (deck.go), its claim (sets.go) and its flow (flow.go).
package engine
