package classroom

import (
	"errors"
	"slices"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/internal/evening"
)

// proof is what a transcript shows, once it has been verified.
type proof struct {
	games []scoresheet
	keys  []consensus.Key // by seat
}

// readProof plays a transcript. An unfinished one proves the scores so far.
func readProof(transcript []byte) (proof, error) {
	e, err := evening.Read(transcript, nil)
	p := proof{keys: e.Keys}
	for _, game := range e.Games {
		sheet := standingOf(game.View, game.Step)
		if sheet.Source = verified; game.Split {
			sheet.Source = split
		}
		if game.View.Round > 0 && sheet.sound() {
			p.games = append(p.games, sheet)
		}
	}
	if errors.Is(err, table.ErrUnfinished) {
		err = nil
	}
	return p, err
}

// seatedAt finds a table, open or retired, at which a pupil has had a seat.
func (r *roll) seatedAt(e *entry, serial int) *group {
	return first(slices.Concat(r.Tables, r.Retired), func(g *group) bool {
		return g.Serial == serial && slices.ContainsFunc(g.Seats, func(h holder) bool { return h.Pupil == e.Serial })
	})
}

// needs reports whether a transcript of so many games could tell the room more.
func (g *group) needs(games int) bool {
	return len(g.Games) < games || slices.ContainsFunc(g.Games, func(s scoresheet) bool {
		return s.Number <= games && (s.Source != verified || !s.Over)
	})
}

// prove takes a table's scores from a transcript, and reports whether any changed.
func (r *roll) prove(g *group, p proof) bool {
	// Anyone can make a sound transcript with keys of their own, but not with their
	// table-mates'. Version 1 of the class file kept no keys.
	var signed, known int
	for _, h := range g.Seats {
		if h.Key == (consensus.Key{}) {
			continue
		}
		if known++; h.Seat < len(p.keys) && p.keys[h.Seat] == h.Key {
			signed++
		}
	}
	if known > 0 && 2*signed <= known {
		return false
	}
	before := slices.Clone(g.Games)
	for _, sheet := range p.games {
		// One who leaves has only the start of a game that the others go on with.
		if sheet.Over || slices.Contains(r.Retired, g) {
			g.record(sheet)
		}
	}
	return !slices.EqualFunc(before, g.Games, func(a, b scoresheet) bool { return a.Step == b.Step && a.Source == b.Source })
}
