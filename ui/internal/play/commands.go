package play

import (
	"slices"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// offers lists what the player can ask for now, the most useful first.
func (s *Screen) offers() []keys.Offer {
	v := s.snap.View
	inspect := keys.Offer{Binding: keys.Inspect, Run: s.openInspector}
	if !s.live() {
		return []keys.Offer{{Binding: keys.Back, As: "leave", Run: s.leave}, inspect}
	}
	var first, later []keys.Offer
	switch {
	case len(s.snap.Link.Waiting) > 0:
		first = []keys.Offer{
			{Binding: keys.CarryOn, Run: s.carryOn},
		}
		if v.Phase != engine.Over {
			first = append(first, keys.Offer{Binding: keys.EndHere, Run: s.askEndHere})
		}
	case v.Phase == engine.Lobby:
		first = s.lobbyOffers()
	case v.Phase == engine.Over:
		first = []keys.Offer{s.rematchOffer()}
	default:
		pause := s.offer(keys.Pause, engine.DoPause)
		pause.As = s.pauseWord()
		if v.Phase == engine.Paused {
			first = []keys.Offer{pause}
		} else {
			first, later = s.boardOffers(), []keys.Offer{pause}
		}
		later = append(later, s.offer(keys.End, engine.DoEnd))
	}
	chat := keys.Offer{Binding: keys.Chat, Why: s.why(engine.DoChat), Run: func() { s.draft = new(string) }, Quiet: v.Rules.Solo}
	return slices.Concat(first, []keys.Offer{
		{Binding: keys.Menu, Run: s.openMenu}, chat,
		{Binding: keys.Players, Run: s.openPlayers, Quiet: v.Rules.Solo},
	}, later, []keys.Offer{
		{Binding: keys.Log, Run: s.openLog}, inspect,
		{Binding: keys.Adjust, Run: s.hooks.Settings},
	})
}

func (s *Screen) offer(key *keys.Binding, verb engine.Verb) keys.Offer {
	return keys.Offer{Binding: key, Why: s.why(verb), Run: func() { s.do(engine.Action{Verb: verb}) }}
}

func (s *Screen) boardOffers() []keys.Offer {
	var offers []keys.Offer
	unpick := func() { s.picks, s.discarding = nil, false }
	switch {
	case s.full():
		offers = append(offers, keys.Offer{Binding: keys.Claim, Why: s.why(engine.DoClaim), Run: s.claim})
	case s.cursor != nil:
		offers = append(offers, keys.Offer{Binding: keys.Choose, As: "pick", Run: func() { s.point(*s.cursor, false) }})
	}
	if s.discarding || len(s.picks) > 0 {
		offers = append(offers, keys.Offer{Binding: keys.Back, As: "cancel", Run: unpick, Quiet: !s.discarding})
	}
	offers = append(offers, keys.Offer{Binding: keys.Unpick, Run: unpick, Quiet: len(s.picks) == 0})
	call := s.offer(keys.Call, engine.DoCall)
	call.Quiet = s.snap.View.Rules.Solo || len(s.picks) > 0
	if s.snap.View.Rules.Mode != engine.Tactical {
		return append(offers, call, s.offer(keys.NoSet, engine.DoNoSet), s.offer(keys.Hint, engine.DoHint))
	}

	discard := func() { s.picks, s.discarding = nil, !s.discarding }
	offers = append(offers,
		keys.Offer{Binding: keys.Discard, Why: s.why(engine.DoDiscard), Run: discard, Quiet: s.discarding},
		s.offer(keys.Pass, engine.DoPass), call, s.offer(keys.Hint, engine.DoHint))
	if n := s.banks(); n > 1 {
		turn := func(by int) func() { return func() { s.bank, s.cursor = (s.bank+by)%n, nil } }
		offers = append(offers, keys.Offer{Binding: keys.NextBank, Run: turn(1)}, keys.Offer{Binding: keys.PrevBank, Run: turn(n - 1), Quiet: true})
	}
	return offers
}

// why says what keeps the player from doing something, or "" if nothing does.
func (s *Screen) why(verb engine.Verb) string {
	v, me := s.snap.View, s.me()
	tactical := v.Rules.Mode == engine.Tactical
	is := func(verbs ...engine.Verb) bool { return slices.Contains(verbs, verb) }
	move := is(engine.DoCall, engine.DoClaim, engine.DoDiscard, engine.DoPass, engine.DoNoSet, engine.DoHint)
	switch {
	case s.can(verb):
		return ""
	case v.You == engine.NoSeat:
		return "You are watching, and have no seat."
	case me.Status != game.Present:
		return "The table has you down as " + me.Status.String() + "."
	case len(s.snap.Link.Waiting) > 0:
		return "The table is waiting for its majority."
	case is(engine.DoChat) && !v.Rules.NoChat:
		return "Chat is held for now."
	case is(engine.DoChat):
		return "Chat is off at this table."
	case slices.Contains(me.Votes, verb):
		return "You have voted. The others have yet to agree."
	case move && v.Phase == engine.Dealing:
		return "Wait for the cards."
	case is(engine.DoHint):
		return "The whole set has been hinted."
	case move && me.Dead:
		return "You are out of this round."
	case move && v.Caller != engine.NoSeat:
		return "A call holds the board."
	case is(engine.DoCall, engine.DoClaim) && me.WaitUntil != 0:
		return "Wait a second after a wrong claim."
	case move && me.Forfeits > 0:
		return "Pay your forfeit first."
	case move && v.Startup:
		return "The turns have not begun."
	case move && tactical && !myTurn(v):
		return "It is not your turn."
	case move && v.Beat:
		return "Wait for your card."
	case is(engine.DoPass):
		return "You can pass only with no cards in hand: discard one."
	case is(engine.DoDiscard):
		return "You have no card to discard: pass."
	case move && v.Took:
		return "One set a turn: now discard."
	case is(engine.DoNoSet) && v.Rules.Sprint:
		return "There is a set: a sprint deals more cards by itself when there is none."
	case is(engine.DoNoSet):
		return "The board is full, and holds a set: look again, or ask for a hint."
	case is(engine.DoRemoveBot) && underWay(v):
		return "A bot can be removed only between games."
	case is(engine.DoStart, engine.DoRematch) && tactical && s.seated() < 2:
		return "Tactical needs two players: wait for one, or add a bot."
	case is(engine.DoStart, engine.DoRematch):
		return "This table starts by itself, or when its teacher says."
	case is(engine.DoAddBot):
		return "This table takes no more bots."
	case is(engine.DoKick):
		return "There is nobody to vote out."
	}
	return "This table does not allow that now."
}

func (s *Screen) leave() { s.app.Close(s) }

// openMenu lists every command, so that none needs its key.
func (s *Screen) openMenu() {
	menu := &shell.Menu{App: s.app, Title: s.snap.Table, Items: []shell.Item{{Name: "Back to the table", Detail: keys.Back.Label}}}
	for _, offer := range s.offers() {
		if offer.Binding != keys.Menu && offer.Binding != keys.Unpick && offer.Binding != keys.Choose && offer.Binding != keys.Back {
			menu.Items = append(menu.Items, shell.Item{Name: paint.Capital(offer.Name()), Detail: offer.Label, Why: offer.Why, Run: offer.Run})
		}
	}
	menu.Items = append(menu.Items,
		shell.Item{Name: "Keys and rules", Detail: keys.Help.Label, Run: s.app.Help},
		shell.Item{Name: "Leave the table", Run: s.leave})
	if !underWay(s.snap.View) {
		menu.At = len(menu.Items) - 1
	}
	s.app.Push(menu)
}
