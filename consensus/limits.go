package consensus

import (
	"time"

	"lanset/consensus/internal/wire"
)

const (
	// Protocol is the version of the protocol at a new table, which keeps it for life.
	Protocol = wire.Protocol
	// Version is the oldest version of the protocol that this package speaks.
	Version = 1
	// MaxPacket is the size in bytes of the largest Packet.
	MaxPacket = wire.MaxPacket
)

// These count events by their weight: 1, plus 1 for each whole KiB. Packages
// eventlog and liveness have bounds of their own.
const (
	// An epoch closes once one author has written epochWeight in it.
	epochWeight = 400
	// A peer writes at most writeRate a second, and acknowledges a little more
	// of each author, so that only a flood is held up.
	writeRate, writeBurst = 100, 200
	ackRate, ackBurst     = 120, 400
	// More than maxUnacked events that we are too busy to acknowledge are a flood.
	maxUnacked = 32
	// maxQueued moves of our own may wait to be written.
	maxQueued = 64
	// maxGossip moves may wait for TakeGossip.
	maxGossip = 64
	// maxEarly bytes of the next epoch are kept while this one closes.
	maxEarly = 128 << 10
)

// Answers to asks are paid for in bytes.
const (
	maxAnswer               = 48 << 10 // fits a default UDP receive buffer
	answerRate, answerBurst = 2 << 20, 256 << 10
	// maxOutsiders spectators and joiners are served at once, from one budget.
	maxOutsiders  = 64
	outsiderRate  = 4 << 20
	outsiderBurst = 1 << 20
	// Above maxDirect present peers, statuses travel in bundles.
	maxDirect = 12
	// maxAsked peers are asked in one round, besides one relay.
	maxAsked = 4
)

const (
	// An event stamped more than maxAhead ahead of our clock is not believed.
	maxAhead = 2 * time.Second
	// screensApart is how far apart ordinary screens show one race.
	screensApart = 50 * time.Millisecond
	// resendWithin is how long a move that missed the table waits for our return.
	resendWithin = 15 * time.Second
	// objectFor is how long we refuse a proposal that we object to: long enough for
	// a few other ballots.
	objectFor = 5 * time.Second
	// maxClock keeps a lying clock from overflowing the game's.
	maxClock = 1000 * wire.MaxElapsed

	coalesce     = 2 * time.Millisecond  // between two statuses that only acknowledge
	timerStagger = 40 * time.Millisecond // between two peers' turns to write a timer
	pollEvery    = 50 * time.Millisecond // by a spectator or a peer that is away
	requestEvery = 100 * time.Millisecond
	gossipEvery  = 200 * time.Millisecond
	rewindEvery  = time.Second
	retryWrite   = 500 * time.Millisecond

	// pauseAfter is how long an epoch may take to close before it is a pause.
	pauseAfter = 500 * time.Millisecond
	// overslept is a gap between calls that means that we were not running.
	overslept = 400 * time.Millisecond
	// keyPauseAfter is how long a deal waits for the holders of its key before it is a pause.
	keyPauseAfter = 1500 * time.Millisecond
	// A leaver has handOverWithin for its share of the key, and leaveWithin in all. It
	// needs that long only while the table finds out that a machine is dead, and then the
	// rest may have no majority without it.
	handOverWithin = 3500 * time.Millisecond
	leaveWithin    = 5 * time.Second
	joinWithin     = 15 * time.Second
)
