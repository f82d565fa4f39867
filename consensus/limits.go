package consensus

import (
	"math"
	"time"

	"lanset/consensus/internal/wire"
)

const (
	// Version is the version of the protocol. Peers must have the same one.
	Version = wire.Version
	// MaxPacket is the size in bytes of the largest Packet.
	MaxPacket = wire.MaxPacket
)

// An event's weight is 1, plus 1 for each whole KiB.
const (
	// An epoch closes once one author has written epochWeight in it, and more
	// than maxWeight is dropped. So a peer holds at most 1 MiB of each author,
	// however long the table lasts.
	epochWeight = 400
	maxWeight   = 1024
	// A peer that has written honestWeight waits for the next epoch.
	honestWeight = maxWeight * 3 / 4
	// A peer writes at most writeRate a second, and acknowledges a little more
	// of each author, so that only a flood is held up.
	writeRate, writeBurst = 100, 200
	ackRate, ackBurst     = 120, 400
	// maxLoose events of one author may wait for a gap in its chain to fill.
	maxLoose = 256
	// maxUnacked events of one author may enter a cut unacknowledged.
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
	// maxOutsiders spectators and joiners are served at once, from one purse.
	maxOutsiders  = 64
	outsiderRate  = 4 << 20
	outsiderBurst = 1 << 20
	// maxAsked peers are asked in one round, besides one relay.
	maxAsked = 4
)

const (
	// An event stamped ahead of our clock is set aside until the clock passes
	// it, for at most setAside. One more than maxAhead ahead is not believed.
	setAside = 250 * time.Millisecond
	maxAhead = 2 * time.Second
	// doubtFor is how long a proposal with such a time in it is refused: long
	// enough for a few other ballots.
	doubtFor = 5 * time.Second
	// showWithin is how long a screen may take to show a new race.
	showWithin = 250 * time.Millisecond
	// maxTick and maxClock keep a lying clock from overflowing the game's.
	maxTick  = 30 * 24 * time.Hour
	maxClock = 1000 * maxTick

	coalesce    = 2 * time.Millisecond // between two statuses that only acknowledge
	maxAskGap   = 100 * time.Millisecond
	pollEvery   = 50 * time.Millisecond // by a spectator or a peer that is away
	pingEvery   = 250 * time.Millisecond
	surveyGap   = 2 * time.Second // between round-trip measurements of the others
	wishEvery   = 100 * time.Millisecond
	gossipEvery = 200 * time.Millisecond
	retryWrite  = 500 * time.Millisecond

	// The table waits patience for a peer, and a proposer then waits grace for
	// the last promises. Both grow with a big table, and with proof work.
	patience = time.Second
	grace    = 300 * time.Millisecond
	// heardWithin is how lately a peer must have spoken to count as reachable.
	heardWithin = 1500 * time.Millisecond
	// pauseAfter is how long an epoch may take to close before it is a pause.
	pauseAfter = 500 * time.Millisecond
	// overslept is a gap between calls that means that we were not running.
	overslept = 400 * time.Millisecond

	// A peer that drops out again within forgiveAfter waits minBackoff to come
	// back, and twice as long each further time.
	forgiveAfter           = time.Minute
	minBackoff, maxBackoff = 2 * time.Second, 64 * time.Second
	retireAfter            = 2 * time.Minute
	leaveWithin            = 1500 * time.Millisecond
	joinWithin             = 15 * time.Second

	// never is a time before all others, and safe to subtract.
	never time.Duration = math.MinInt64 / 4
)
