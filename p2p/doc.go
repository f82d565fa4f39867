// Package p2p runs one player's place at a table of Set. Package node does the
// work that any game needs; this one adds Set's intents, snapshots and bots.
//
// [Host] opens a table, [Find] and [Join] take a seat at one, [Solo] plays with no
// network, and [Resume] comes back after a crash. Each returns a [Session], which
// every front end uses in the same way:
//
//  1. Read [Session.Snapshot], and show it.
//  2. Call [Session.Shown], which starts the player's reaction clock.
//  3. Send moves with [Session.Do].
//  4. Wait on [Session.Changed], and go round again.
//
// [Session.Close] leaves the table.
//
// The mDNS library reports through the standard logger. A program that draws on
// the terminal should send that elsewhere with log.SetOutput.
package p2p
