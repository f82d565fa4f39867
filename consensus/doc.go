// Package consensus lets peers with no server agree on one game: on the order
// of its moves, on its cards, and on who is playing. It is not tied to Set; it
// runs any [game.Machine].
//
// A [Replica] is one peer. It opens no socket or file and reads no clock, so
// the same code runs in the program and in the simulator. Its caller:
//
//  1. makes it with [Open], [Join] or [Resume];
//  2. hands it every packet with [Replica.Receive], and the player's moves with
//     [Replica.Submit];
//  3. then calls [Replica.Flush], sends the packets that it returns, and calls
//     it again no later than the time that it returns;
//  4. shows the machine's state, and calls [Replica.Shown] once it has;
//  5. to quit, calls [Replica.Leave] and goes on until [Info].Gone.
//
// Packets may be lost, repeated, delayed and reordered. One goroutine makes all
// the calls, with a time that never goes back. docs/protocol.md explains the
// protocol, and docs/architecture.md says which file does what.
package consensus
