// Package engine holds the rules of every mode of Set. It has no I/O, no clock and no
// randomness: a [Match] is fed rosters, moves and cards, and equal input gives equal
// state on every machine.
//
// Whoever runs a Match has five duties:
//
//  1. Tell it who is there, with [Match.Roster].
//  2. Turn each [Action] into a move with [Match.Prepare], and once the order of
//     moves is agreed, play them with [Match.Apply].
//  3. Whenever [Match.Want] asks for cards, answer with [Match.Deal].
//  4. At [Match.Deadline], apply an empty move.
//  5. Send [DoLapse] for a seat that has Lapsed, and [DoUpgrade] if the rules have an old Version.
//
// [Match.View] is what one seat may see, and [Match.TakeNews] is what happened.
//
// Package seats knows who the players are, internal/pack what a set is, and
// internal/evening the totals. The Match holds the votes and the game, and hands each
// round only its table: the rules, the clock, the news, the seats and the deals. A round
// hands its flow only the playfield: that table, the cards and the scoring. A way to play
// is an entry in modes.go, which names its deck, its claim and its flow.
package engine
