// Package consensus lets peers with no server agree on one game: on the order
// of its moves, on its cards, and on who is playing. It is not tied to Set; it
// runs any [game.Machine].
//
// # Using it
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
// the calls, with a time that never goes back.
//
// # How it works
//
// This is state machine replication: every peer runs the same game, so peers that
// apply the same moves in the same order stay alike. Four problems remain.
//
// Which of two moves came first? A move travels as a signed event, stamped by a
// Lamport clock. Ours counts the time since the cards appeared on the author's own
// screen, so sorting events by stamp sorts them by reaction time, whatever the
// network did to them. (Packages author and eventlog.)
//
// When is it safe to apply one? A stamp cannot show that no earlier event is still
// on its way. So each peer acknowledges an event once its own clock has passed the
// stamp, which is a promise never to write an earlier one. It says so in a status,
// which also counts its own events. With such a status from everyone, and the
// events that those count, nothing earlier can exist: the event is final. This is
// Lamport's totally ordered multicast. (The same two.)
//
//	p1  claim, 900 ms ──▶
//	p2  claim, 850 ms ──▶   status: 1 of p1's, 1 of mine ──▶   all apply p2's claim,
//	p3                      status: 1 of p1's, 1 of p2's ──▶   and then p1's
//
// What if a packet is lost? A peer that has waited too long says what it holds, in
// an ask, and is answered with what it lacks, whoever wrote it. This is
// anti-entropy. The same exchange relays round a broken link, and brings a joiner
// up to date. Moves also spread by gossip. (Package repair.)
//
// What if a peer is gone? Waiting for everyone would stop the game at the first
// closed laptop. So "everyone" is fixed only for an epoch. When the failure
// detector gives up on a peer, or someone joins or leaves, a majority runs one
// Paxos to choose a value: which events the old epoch ends with, and who is in the
// next. This is a view change, as in virtual synchrony. (Packages liveness, epoch
// and paxos.)
//
// The two halves fit because a peer's first promise in the Paxos freezes it: it
// acknowledges nothing more. Any final event was acknowledged by every present
// peer before it froze, so their promises count it, so it is in the value. No peer
// ever has to take back what it has shown. epoch.pml is a model of this argument.
//
// Cards come from events too. Each peer commits to a secret, and reveals it when
// cards are due; the hash of all the secrets picks them. (Packages ledger and
// deal.)
//
// docs/protocol.md has the details, a glossary and a worked epoch change. Begin
// reading the code at Replica.turn, which lets each part act once.
package consensus
