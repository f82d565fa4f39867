// Package node runs one peer of any [game.Machine] on a real network, disk and
// clock. It finds tables over mDNS, checks passwords, keeps the journal, resumes
// after a crash and saves transcripts.
//
// Most games need only [Game], and the [Table] that it returns:
//
//	var snap = node.Game[*state, view]{Kind: "snap", New: newState, View: (*state).view}
//
//	table, err := snap.Host(node.Config{Name: "north"}, "garden", nil)
//	...
//	for range table.Changed() {
//		show(table.Snapshot().View)
//	}
//
// A game that needs code of its own beside its rules, as Set does for its bots, is a
// [driver.Game], and starts a [Session] through a [Launcher].
//
// The mDNS library reports through the standard logger. A program that draws on
// the terminal should send that elsewhere with log.SetOutput.
package node
