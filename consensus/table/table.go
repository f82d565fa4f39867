// Package table is Set as package driver runs it. It turns a person's actions into moves,
// plays this peer's bots, and makes the moves that need no key press.
package table

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
)

type (
	// Table is one peer at a table of Set.
	Table = driver.Driver[engine.View, engine.Action, engine.News]
	// Session is one player's place there, as a front end sees it.
	Session = driver.Session[engine.View, engine.Action, engine.News]
	// Snapshot is everything that a front end shows. Its View's Phase is also Paused while
	// the table has no majority, and then Link.Waiting says why.
	Snapshot = driver.Snapshot[engine.View, engine.Action, engine.News]
	// Intent is one thing that a player asks for.
	Intent = driver.Intent[engine.Action]
)

// Options say how one peer plays Set.
type Options struct {
	// Rules and Bots are those of a table that this peer opens.
	Rules engine.Rules
	Bots  []engine.Level
	Bot   engine.Level // if set, plays this peer's own seat
	Class bool         // the table is a class's, even if it was stored before rules could say so
	// OnFrame, if set, is called after each final change.
	OnFrame func(Frame)
}

// Game returns Set, ready to be opened, joined or resumed.
func Game(options Options) driver.Game[engine.View, engine.Action, engine.News] {
	const nobody = engine.NoSeat
	return driver.Game[engine.View, engine.Action, engine.News]{
		Setup: options.Rules.Encode,
		Blank: engine.View{Phase: engine.Lobby, You: nobody, Dealer: nobody, Caller: nobody, Turn: nobody},
		Clone: func(a engine.Action) engine.Action {
			a.Cards, a.Rules = slices.Clone(a.Cards), maps.Clone(a.Rules)
			return a
		},
		New: func(peer *driver.Peer, setup []byte) (driver.Match[engine.View, engine.Action, engine.News], error) {
			m := &match{peer: peer, options: options, bots: map[int]*player{}, called: map[int]consensus.Time{}}
			rules, err := engine.DecodeRules(setup)
			if err == nil {
				m.Match, err = engine.New(rules)
			}
			if err != nil {
				return nil, fmt.Errorf("the table's rules: %w", err)
			}
			return m, nil
		},
	}
}

// match is a driver.Match.
type match struct {
	*engine.Match
	peer    *driver.Peer
	options Options // less the Bots that have been added

	cached    *engine.View           // a spectator's, until the next step
	bots      map[int]*player        // by seat
	called    map[int]consensus.Time // by seat: the stamp of its latest call
	rematches []int                  // the seats whose votes wait for the last game's end to be agreed
	excused   time.Duration          // the end of the latest call that was excused
}

func (m *match) Seats() *seats.Roster { return m.Players() }
func (m *match) Own() game.Machine    { return m.Match }

func (m *match) public() *engine.View {
	if m.cached == nil {
		m.cached = new(m.Match.View(engine.NoSeat, nil))
	}
	return m.cached
}

// View is paused while the table has no majority.
func (m *match) View(seat int, peek game.Peek) engine.View {
	v := m.Match.View(seat, peek)
	if len(m.peer.Link.Waiting) > 0 && v.Phase != engine.Over {
		v.Phase, v.Can = engine.Paused, nil
	}
	return v
}

func (m *match) Stage() driver.Stage {
	v := m.public()
	stage := driver.Stage{Game: v.Game, Phase: driver.Playing, Mode: string(v.Next.Mode), Way: v.Next.Way().Name}
	if v.Phase == engine.Lobby || v.Phase == engine.Over {
		stage.Phase = driver.Phase(v.Phase)
	}
	return stage
}

func (m *match) News(step consensus.Step) []engine.News {
	m.cached = nil
	news := m.TakeNews()
	for _, note := range step.Notes {
		if note.Quiet {
			continue
		}
		peer := m.Players().Peers[note.Peer]
		item := engine.News{Kind: engine.Notice, At: step.At, Seat: engine.NoSeat, Name: peer.Name}
		if peer.Own != nil {
			item.Seat, item.Name = peer.Own.Seat, peer.Own.Name
		}
		item.Text = item.Name + " " + note.Text
		news = append(news, item)
	}
	if m.options.OnFrame != nil {
		m.options.OnFrame(Frame{Step: step, News: news, Match: m.Match})
	}
	return news
}
