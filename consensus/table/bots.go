package table

import (
	"crypto/ed25519"
	"encoding/binary"
	"time"

	"lanset/engine"
	"lanset/engine/bot"
)

// player is a bot at one of our seats.
type player struct {
	*bot.Bot
	level   engine.Level
	thought uint64        // the Version that it last thought about
	wake    time.Duration // on the game clock
}

// think lets each of our bots move. A bot sees a race no sooner than the person
// beside it does.
func (t *Table) think(now time.Duration) (wake time.Duration) {
	wake = idle
	at, shown := t.replica.Clock(now)
	if shown != t.reader.match.Race() {
		return wake
	}
	for i, seat := range t.seats {
		if i == 0 && t.ownBot == "" {
			continue
		}
		if t.bots[seat] == nil {
			t.bots[seat] = &player{}
		}
		p := t.bots[seat]
		if p.thought != t.Version() || at >= p.wake {
			p.wake = t.consult(now, at, seat, p)
			p.thought = t.Version()
		}
		if p.wake != idle {
			wake = min(wake, now+max(p.wake-at, time.Millisecond))
		}
	}
	return wake
}

func (t *Table) consult(now, at time.Duration, seat int, p *player) (wake time.Duration) {
	if len(t.pending(seat)) > 0 {
		return idle
	}
	view, level := t.view(seat), t.ownBot
	if seat != t.seat() {
		level = view.Seats[seat].Bot
	}
	if view.Seats[seat].Guest && seat != t.seat() {
		return idle
	}
	// A removed bot's seat may go to one of another level.
	if p.Bot == nil || p.level != level {
		// The seed differs for each bot, and is the same on each run of a simulation.
		seed := binary.BigEndian.Uint64(t.Identity().Public().(ed25519.PublicKey)) + uint64(seat)
		p.Bot, p.level = bot.New(level, seed), level
	}
	action, wake := p.Think(view, at)
	if action != nil {
		// A move that is refused was overtaken by a change, after which the bot
		// thinks again.
		_ = t.play(now, seat, *action)
	}
	if wake == 0 {
		return idle
	}
	return wake
}
