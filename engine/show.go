package engine

import (
	"slices"

	"lanset/engine/game"
)

// maxNews bounds the news that waits to be taken. The oldest is dropped first.
const maxNews = 1024

func (m *Match) tell(n News) {
	n.At = m.clock
	if n.Seat != NoSeat {
		n.Name = m.seats[n.Seat].name
	}
	if n.Kind != Late {
		n.Rival = NoSeat
	}
	if len(m.news) == maxNews {
		m.news = m.news[1:]
	}
	m.news = append(m.news, n)
}

func (m *Match) notice(seat int, text string) { m.tell(News{Kind: Notice, Seat: seat, Text: text}) }

// TakeNews returns what has happened since it was last called. News is not part
// of the hashed state.
func (m *Match) TakeNews() []News {
	news := m.news
	m.news = nil
	return news
}

func (m *Match) phase() Phase {
	switch {
	case m.stage == gathering:
		return Lobby
	case m.stage == ended:
		return Over
	case m.paused:
		return Paused
	case m.want != nil:
		return Dealing
	}
	return Playing
}

// View returns what one seat may see, with its private cards read through peek.
// A spectator passes NoSeat and nil.
func (m *Match) View(seat int, peek game.Peek) View {
	if !m.hasSeat(seat) {
		seat = NoSeat
	}
	v := View{
		Rules: m.rules, Phase: m.phase(), Game: max(1, m.game.number), Round: m.game.round, Rounds: m.rounds(),
		Race: m.race, Opened: m.opened[m.race%racesKept],
		You: seat, Seats: make([]Seat, len(m.seats)), Dealer: m.dealer,
		Deck: m.undealt(), Board: slices.Clone([]Card(m.round.board)), Pick: m.rules.pick(), Hinted: m.game.hinted,
		Caller: m.caller(), CallUntil: m.onClock(m.round.callUntil),
		Turn: NoSeat, Discarded: NoCard, RematchAt: m.motions[voteRematch], Votes: m.openVotes(),
	}
	v.Rules.Fines = slices.Clone(m.rules.Fines)
	v.Began = m.clock
	if m.game.shown {
		v.Began = m.game.began + m.clock - m.now
	}
	for i := range m.seats {
		v.Seats[i] = m.showSeat(i, seat, peek)
	}
	if m.stage != gathering {
		m.mode.show(&v)
	}
	if seat != NoSeat && m.mayAct(seat) == nil {
		v.Can = slices.DeleteFunc(slices.Clone(verbs), func(verb Verb) bool { return m.allows(seat, verb) != nil })
	}
	switch {
	case m.stage == ended:
		v.Result = m.result()
		v.Startup, v.Turn, v.TurnUntil = false, NoSeat, 0
	case m.paused:
		v.PausedAt, v.ResumeAt = m.clock, m.motions[votePause]
		v.hideCards()
	case m.round.hints > 0:
		if claims := v.Claims(); len(claims) > 0 {
			v.Hint = claims[0][:m.round.hints]
		}
	}
	return v
}

func (m *Match) showSeat(i, viewer int, peek game.Peek) Seat {
	s := m.seats[i]
	h := &s.hand
	out := Seat{
		Name: s.name, Peer: s.peer, Bot: s.bot, Hosted: s.hosted, Removed: s.removed,
		Status: m.status(s), Note: s.note, Handicap: s.handicap,
		Score: s.tally.score, Penalties: s.tally.penalties, Wins: s.wins, Fines: s.tally.fines,
		WaitUntil: m.onClock(s.waitUntil), Idle: m.idle(s), KickVotes: len(s.kickers),
		Dead: m.rules.Mode == Tactical && !h.in && (m.stage == running || s.tally.played), Exposed: h.exposed, Forfeits: h.owed,
	}
	for b, voted := range s.votes {
		if voted {
			out.Votes = append(out.Votes, ballotVerbs[b])
		}
	}
	if i != viewer {
		peek = nil // it would also open the hands of the bots that this peer hosts
	}
	for _, c := range h.cards {
		out.Hand = append(out.Hand, m.face(c, peek))
	}
	if m.rules.Winnings == "open" || m.rules.Winnings == "own" && i == viewer {
		out.Pile = cloneSets(h.pile)
	}
	return out
}

// hideCards turns every card in play face down, so that a pause is no time to think.
func (v *View) hideCards() {
	groups := append([][]Card{v.Board, v.Chain}, v.Found...)
	for _, s := range v.Seats {
		groups = append(groups, s.Hand)
	}
	for _, cards := range groups {
		for i := range cards {
			cards[i] = NoCard
		}
	}
	v.Discarded = NoCard
}

func cloneSets(sets [][]Card) [][]Card {
	var out [][]Card
	for _, set := range sets {
		out = append(out, slices.Clone(set))
	}
	return out
}
