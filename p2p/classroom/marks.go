package classroom

import (
	"slices"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/internal/class"
	"lanset/internal/evening"
	"lanset/internal/pattern"
)

const (
	// maxGames bounds the games counted at one table, where pupils may play
	// rematches while the teacher is away.
	maxGames = 100
	// maxPlayers bounds the IDs at one table.
	maxPlayers = 32
	// maxScore is far beyond any game, and keeps sums from overflowing.
	maxScore = 1 << 20
)

// Where a game's scores come from, the least trusted first.
const (
	reported = iota // by the pupils' programs
	split           // from a transcript in which fewer than a majority carried on
	verified        // from a sound transcript
)

// record is what has been played at one table, and by whom.
type record struct {
	Serial int          `json:"serial"`
	Number int          `json:"number"`
	Rules  []byte       `json:"rules"`
	Seats  []holder     `json:"seats"` // every seat that a pupil has had
	Games  []scoresheet `json:"games"` // those that have begun, by number
}

// holder says whose a seat is.
type holder struct {
	Seat  int           `json:"seat"`  // a player's ID
	Pupil int           `json:"pupil"` // a serial
	Key   consensus.Key `json:"key"`   // of the peer that first served it
}

// scoresheet is one game's standing at a table. Every peer there reports every seat,
// so the room still learns the score of one who has gone.
type scoresheet struct {
	_       struct{} `cbor:",toarray"`
	Number  int      `json:"number"`
	Step    int      `json:"step"` // the later standing wins
	Over    bool     `json:"over"`
	Deck    int      `json:"deck"`
	Percent uint8    `json:"percent"`
	Seats   []result `json:"seats"` // by the player's ID

	// Only the room sets these, from a transcript.
	Source int            `cbor:"-" json:"source"`
	Finds  []pattern.Find `cbor:"-" json:"finds"`
	Missed []uint8        `cbor:"-" json:"missed"`
}

// result is one player's share of a game.
type result struct {
	_         struct{} `cbor:",toarray"`
	Score     int      `json:"score"`
	Won       bool     `json:"won"`
	FastestMS uint32   `json:"fastest_ms"`
	Absent    bool     `json:"absent"` // the player had no part in it, and gets no mark
	Wrong     *int     `json:"wrong"`
}

func sheetOf(view engine.View, step int) scoresheet {
	sheet := scoresheet{Number: view.Game, Step: step, Over: view.Result != nil, Deck: view.Deck, Percent: percent(view)}
	for i, seat := range view.Seats {
		if seat.ID >= maxPlayers {
			continue
		}
		leftEmptyHanded := seat.Status == game.Left && seat.Score == 0 && seat.Wrong == 0
		own := result{Score: seat.Score, Absent: !seat.Played || leftEmptyHanded, Wrong: &seat.Wrong}
		if end := view.Result; end != nil {
			own.Won = slices.Contains(end.Winners, i)
			if i < len(end.Fastest) && end.Fastest[i] > 0 {
				own.FastestMS = uint32(max(1, end.Fastest[i].Milliseconds()))
			}
		}
		for len(sheet.Seats) <= seat.ID {
			sheet.Seats = append(sheet.Seats, result{Absent: true})
		}
		sheet.Seats[seat.ID] = own
	}
	return sheet
}

// percent says how much of a game has been played, by its rounds and its deck.
func percent(view engine.View) uint8 {
	if view.Result != nil {
		return 100
	}
	var dealt int
	if view.Rules.Mode != engine.Party {
		dealt = 100 - 100*(view.Deck+len(view.Board))/len(view.Rules.PlayedDeck().Cards())
	}
	return uint8(max(0, 100*(view.Round-1)+dealt) / max(1, view.Rounds, view.Round))
}

func (s scoresheet) sound() bool {
	wild := slices.ContainsFunc(s.Seats, func(r result) bool { return r.Score < -maxScore || r.Score > maxScore })
	knownSource := s.Source >= reported && s.Source <= verified
	return !wild && knownSource && s.Number >= 1 && s.Number <= maxGames && len(s.Seats) <= maxPlayers
}

// supersedes reports whether this is the better account of a game. A transcript's
// beats any report, and otherwise a game's end is told once.
func (s scoresheet) supersedes(old scoresheet) bool {
	if s.Source != old.Source {
		return s.Source > old.Source || !old.Over && s.Over && s.Source != reported
	}
	return !old.Over && (s.Over || s.Step > old.Step)
}

// note takes in an account of a game, and reports whether it is the best so far.
func (r *record) note(sheet scoresheet) bool {
	i, known := slices.BinarySearchFunc(r.Games, sheet.Number, func(s scoresheet, n int) int { return s.Number - n })
	switch {
	case !known:
		r.Games = slices.Insert(r.Games, i, sheet)
	case sheet.supersedes(r.Games[i]):
		r.Games[i] = sheet
	default:
		return false
	}
	return true
}

// latest is the zero scoresheet before the first game.
func (r *record) latest() scoresheet {
	if !r.begun() {
		return scoresheet{}
	}
	return r.Games[len(r.Games)-1]
}

func (r *record) begun() bool    { return len(r.Games) > 0 }
func (r *record) finished() bool { return r.latest().Over }

// marks has each pupil's share of each game, as far as the table knows it.
func (r *record) marks() (all []class.Game) {
	for _, sheet := range r.Games {
		from := len(all)
		for _, h := range r.Seats {
			if h.Seat >= len(sheet.Seats) || sheet.Seats[h.Seat].Absent {
				continue
			}
			own := sheet.Seats[h.Seat]
			share := class.Tally{Score: own.Score, FastestMS: own.FastestMS}
			if own.Won {
				share.Wins = 1
			}
			// Two rows that the teacher has merged may have had two seats in one game.
			if i := slices.IndexFunc(all[from:], func(m class.Game) bool { return m.Pupil == h.Pupil }); i >= 0 {
				both := &all[from+i]
				both.Tally = both.Plus(share)
				if both.Wins = min(both.Wins, 1); both.Wrong != nil && own.Wrong != nil {
					both.Wrong = new(*both.Wrong + *own.Wrong)
				}
				continue
			}
			if sheet.Over {
				share.Games = 1
			}
			source := [...]string{reported: "reported", split: "split", verified: "verified"}[sheet.Source]
			all = append(all, class.Game{Pupil: h.Pupil, Table: r.Number, Tally: share, Wrong: own.Wrong, Source: source})
		}
	}
	return all
}

// needs reports whether a transcript of so many games could tell the room more.
func (r *record) needs(games int) bool {
	return len(r.Games) < games || slices.ContainsFunc(r.Games, func(s scoresheet) bool {
		return s.Number <= games && (s.Source != verified || !s.Over)
	})
}

// prove takes the scores from a verified transcript, and reports whether any changed.
// An unfinished game counts only at a table that is closed, since one who leaves
// has just the start of a game that the others go on with.
func (r *record) prove(e evening.Evening, closed bool) (changed bool) {
	// Anyone can make a sound transcript with keys of their own, but not with their
	// table-mates'. Version 1 of the class file kept no keys.
	var signed, known int
	for _, h := range r.Seats {
		if h.Key == (consensus.Key{}) {
			continue
		}
		if known++; slices.ContainsFunc(e.Peers, func(p consensus.PeerInfo) bool { return p.Key == h.Key }) {
			signed++
		}
	}
	if known > 0 && 2*signed <= known {
		return false
	}
	for _, g := range e.Games {
		sheet := sheetOf(g.View, g.Step)
		if sheet.Source = verified; g.Split {
			sheet.Source = split
		}
		sheet.noteKinds(g)
		if g.View.Round > 0 && sheet.sound() && (sheet.Over || closed) {
			changed = r.note(sheet) || changed
		}
	}
	return changed
}

// noteKinds keeps the kinds of set that people found in a game, and those that got away.
func (s *scoresheet) noteKinds(g evening.Game) {
	if !pattern.Comparable(g.View) || g.View.Result == nil {
		return
	}
	for _, news := range g.News {
		if news.Kind == engine.Won && news.Reaction > 0 && g.View.Seats[news.Seat].Bot == "" {
			s.Finds = append(s.Finds, pattern.Find{Reaction: news.Reaction, Differs: pattern.Differs(news.Cards)})
		}
	}
	for _, cards := range g.View.Result.Missed {
		s.Missed = append(s.Missed, pattern.Differs(cards))
	}
}
