package table

import (
	"crypto/ed25519"
	"encoding/binary"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/engine/bot"
)

// player is a bot at one of our seats.
type player struct {
	*bot.Bot
	level   engine.Level
	thought uint64        // the Version that it last thought about
	wake    time.Duration // on the game clock, or 0
}

// think lets the bot at a seat move, if there is one, and returns when it next will. It
// sees a race no sooner than the person beside it does.
func (m *match) think(now time.Duration, seat int, level engine.Level) (wake time.Duration) {
	at, shown := m.peer.Clock(now)
	if level == "" || shown != m.Race() {
		return driver.Never
	}
	p := m.bots[seat]
	if p == nil || p.level != level { // a removed bot's seat may go to one of another level
		// The seed differs for each bot, and is the same on each run of a simulation.
		seed := binary.BigEndian.Uint64(m.peer.Identity().Public().(ed25519.PublicKey)) + uint64(seat)
		p = &player{Bot: bot.New(level, seed), level: level}
		m.bots[seat] = p
	}
	if p.thought != m.peer.Version() || p.wake != 0 && at >= p.wake {
		var action *engine.Action
		if p.wake = 0; !m.busy(seat) {
			action, p.wake = p.Think(m.Match.View(seat, m.peer.Peek), at)
		}
		if action != nil {
			// A move that is refused was overtaken by a change, after which the bot thinks again.
			_ = m.playNow(now, seat, *action)
		}
		p.thought = m.peer.Version()
	}
	if p.wake == 0 {
		return driver.Never
	}
	return now + max(p.wake-at, time.Millisecond)
}

// goAlong has the bot at our own seat agree to carry on, once somebody else wants to. That
// takes everyone within reach, and a bot has nobody to ask.
func (m *match) goAlong(now time.Duration) {
	link := m.peer.Link
	wanted := slices.ContainsFunc(link.Peers, func(p consensus.PeerInfo) bool { return p.CarriesOn })
	if m.options.Bot != "" && wanted && link.Self >= 0 && !link.Peers[link.Self].CarriesOn {
		_ = m.peer.CarryOn(now, false) // refused if the table has gone on
	}
}
