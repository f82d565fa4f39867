package engine

import (
	"slices"

	"lanset/engine/game"
)

func (m *Match) phase() Phase {
	switch {
	case m.game.stage == gathering:
		return Lobby
	case m.game.stage == ended:
		return Over
	case m.clock.paused:
		return Paused
	case m.deals.open != nil || m.round.dealAt != 0:
		return Dealing
	}
	return Playing
}

// View returns what one seat may see, with its private cards read through peek.
// A spectator passes NoSeat and nil.
func (m *Match) View(seat int, peek game.Peek) View {
	if m.seats.at(seat) == nil {
		seat = NoSeat
	}
	v := View{
		Rules: m.rules, Next: m.next, Guests: m.guests, DealAt: m.clock.fromPlay(m.round.dealAt),
		Phase: m.phase(), Game: max(1, m.game.number), Round: m.game.round, Rounds: m.rounds(),
		Began: m.clock.now, Race: m.races.current, Opened: m.races.opened[m.races.current%racesKept],
		You: seat, Seats: make([]Seat, len(m.seats.all)), Dealer: m.round.dealer,
		Deck: m.round.undealt(), Board: slices.Clone([]Card(m.round.board)), Pick: m.rules.Pick(), Hinted: m.game.hinted,
		Caller: m.round.caller(), CallUntil: m.clock.fromPlay(m.round.callUntil),
		Turn: NoSeat, Discarded: NoCard, RematchAt: m.votes.until[voteRematch], Votes: m.votes.open(),
	}
	v.Rules.Fines, v.Next.Fines = slices.Clone(m.rules.Fines), slices.Clone(m.next.Fines)
	if m.game.stage == running {
		v.HeldUntil = m.clock.fromPlay(m.round.heldUntil())
	}
	if m.game.shown {
		v.Began = m.game.began + m.clock.now - m.clock.play
	}
	for i := range m.seats.all {
		v.Seats[i] = m.showSeat(i, seat, peek)
	}
	if m.game.stage != gathering {
		m.round.flow.show(&v)
	}
	for _, rule := range verbRules {
		if s := m.seats.at(seat); s != nil && s.present() && rule.listed() && rule.refusal(m, s) == nil {
			v.Can = append(v.Can, rule.verb)
		}
	}
	switch {
	case m.game.stage == ended:
		v.Result = m.game.result(m.rules, m.seats.all)
		v.Startup, v.Turn, v.TurnUntil = false, NoSeat, 0
	case m.clock.paused:
		v.PausedAt, v.ResumeAt = m.clock.now, m.votes.until[votePause]
		v.hideCards()
	case m.round.hints > 0:
		if claims := v.Claims(); len(claims) > 0 {
			v.Hint = claims[0][:m.round.hints]
		}
	}
	m.chronicle.show(&v)
	return v
}

func (m *Match) showSeat(i, viewer int, peek game.Peek) Seat {
	s := m.seats.all[i]
	h := &s.hand
	out := Seat{
		Name: s.name, Peer: s.peer.number, Bot: s.bot, Hosted: s.hosted, Removed: s.removed,
		Status: s.status(), Note: s.note, Handicap: s.handicap,
		Score: s.tally.score, Penalties: s.tally.penalties, Wins: s.wins, Fines: s.tally.fines,
		WaitUntil: m.clock.fromPlay(s.waitUntil), Idle: m.seats.idle(s), KickVotes: len(s.kickers),
		Dead: m.rules.Mode == Tactical && !h.in && (m.game.stage == running || s.tally.played), Exposed: h.exposed, Forfeits: h.owed,
		Warned: s.alertness == warned, Skipped: s.alertness == skipped, Ready: s.votes[voteRematch],
		LastRound: s.standing.lastRound, Games: s.standing.games, Points: s.standing.points,
		Guest: s.guest != nil || s.inBrowser, Serves: s.serves,
	}
	if s.guest != nil {
		out.Commit = s.guest.commit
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
		out.Hand = append(out.Hand, m.round.face(c, peek))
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
		copy(cards, slices.Repeat([]Card{NoCard}, len(cards)))
	}
	v.Discarded = NoCard
}

func cloneSets(sets [][]Card) [][]Card { return each(sets, slices.Clone[[]Card]) }
