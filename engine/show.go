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
	case m.asked != nil || m.round.dealAt != 0:
		return Dealing
	}
	return Playing
}

// View returns what one seat may see, with its private cards read through peek.
// A spectator passes NoSeat and nil.
func (m *Match) View(seat int, peek game.Peek) View {
	you, r, onClock := m.seats.at(seat), m.round, m.clock.fromPlay
	v := View{
		Rules: m.rules, Next: m.next, Guests: m.roster.Invites, Phase: m.phase(), ByTeacher: m.clock.byTeacher,
		Game: max(1, m.game.number), Round: m.game.round, Rounds: m.rounds(),
		Race: m.races.current, Opened: m.races.opened[m.races.current%racesKept],
		Began:  m.clock.now - choose(m.game.shown, m.clock.play-m.game.began, 0),
		DealAt: onClock(r.dealAt), EndAt: onClock(m.clock.limit), RematchAt: m.votes.until[voteRematch],
		You: choose(you == nil, NoSeat, seat), Dealer: r.dealer, Votes: m.votes.open(),
		Deck: r.undealt(), Board: slices.Clone(r.board), Pick: m.rules.Pick(), Hinted: m.game.hinted,
		Caller: r.caller(), CallUntil: onClock(r.call.until), Turn: NoSeat, Discarded: NoCard,
		Teams: m.game.teams, Games: m.games, Standings: m.book.Standings, Awards: m.book.Awards,
	}
	v.Rules.Fines, v.Next.Fines = slices.Clone(m.rules.Fines), slices.Clone(m.next.Fines)
	v.Seats = make([]Seat, len(m.seats))
	for i, delay := range r.delays() {
		v.Seats[i] = m.showSeat(m.seats[i], you, peek)
		v.Seats[i].Delay = delay
	}
	if m.game.stage != gathering {
		r.flow.show(&v)
	}
	hints := r.hints
	if you != nil {
		m.showOffers(&v, you)
		hints = max(hints, you.hints)
	}
	switch {
	case m.game.stage == ended:
		v.Result = m.game.result(m.rules, m.seats, you)
		m.story.tell(v.Result, m.rules.timed())
		v.Startup, v.Turn, v.TurnUntil, v.BellAt = false, NoSeat, 0, 0
	case m.clock.paused:
		v.PausedAt, v.ResumeAt = m.clock.now, m.votes.until[votePause]
		v.hideCards()
	case hints > 0:
		if claims := v.Claims(); len(claims) > 0 {
			v.Hint = claims[0][:hints]
		}
	}
	if m.game.stage == running {
		v.HeldUntil = onClock(r.heldUntil())
	}
	return v
}

// showOffers adds what the viewer may do, why they may not do the rest, and what they have under way.
func (m *Match) showOffers(v *View, you *seat) {
	v.refusals = make(map[Verb]error, len(offered))
	for _, verb := range offered {
		if v.refusals[verb] = m.refusal(you, verb); v.refusals[verb] == nil {
			v.Can = append(v.Can, verb)
		}
	}
	if d := you.delayed; d != nil {
		v.Delayed = new(Play(d.Verb, d.Cards...))
	}
}

func (m *Match) showSeat(s, viewer *seat, peek game.Peek) Seat {
	h, t, totals, onClock := &s.hand, &s.tally, m.book.Of(s.Player), m.clock.fromPlay
	out := Seat{
		ID: s.ID, Name: s.Name, Peer: s.Peer.Number, Status: s.Status(), Note: s.note,
		Bot: s.bot, Hosted: s.hosted(), Removed: s.Removed(), Guest: s.guest() || s.inBrowser,
		Team: s.team, Gentle: s.gentle, SittingOut: s.sittingOut, Busy: s.busy(), Ready: s.votes[voteRematch],
		Handicap: s.handicap, WaitUntil: onClock(s.waitUntil), Lapsed: s.lapsed,
		Played: t.played, Place: t.place, Score: t.score, Sets: t.sets, Wrong: t.wrong, Penalties: t.penalties,
		LastRound: choose(m.round.complete && !m.round.over, t.score-t.roundStart, t.lastRound), LastPlace: t.lastPlace,
		Idle: m.game.stage == running && m.idle(s), KickVotes: len(s.kickers),
		Dead:    m.rules.tactical() && !h.in && (m.game.stage == running && !s.sittingOut || t.played),
		Exposed: h.exposed, Forfeits: h.owed, Fines: t.fines,
		Warned: s.alertness == warned, Skipped: s.alertness == skipped,
		Games: totals.Games, Wins: totals.Wins, Points: totals.Points,
	}
	if s.delayed != nil {
		out.DelayedUntil = onClock(s.delayed.until)
	}
	for b, voted := range s.votes {
		if voted {
			out.Votes = append(out.Votes, ballotVerbs[b])
		}
	}
	for _, c := range h.cards {
		// The peek would also open the hands of this peer's bots and guests.
		out.Hand = append(out.Hand, m.round.face(c, choose(s == viewer, peek, nil)))
	}
	if m.rules.Winnings == "open" || m.rules.Winnings == "own" && s == viewer {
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
