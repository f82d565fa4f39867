package plain

import (
	"context"
	"slices"
	"strings"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
)

func (s *visit) commands(ctx context.Context) []command {
	names := func(names ...string) []string { return names }
	when := func(verb engine.Verb) func() bool { return func() bool { return s.now.Can(verb) } }
	move := func(verb engine.Verb, help string, names ...string) command {
		return command{names, "", help, does(func() { s.do(engine.Action{Verb: verb}) }), when(verb)}
	}
	dealt := func() bool { return s.now.UnderWay() }
	mode := func(f engine.Flow) func() bool { return func() bool { return dealt() && s.now.View.Rules.Flow() == f } }
	over := func() bool { return s.now.Over() }
	stuck := func() bool { return s.now.Stuck() }

	var all []command
	all = []command{
		{names("claim", "set", "take"), "NUMBERS", "take those cards. The numbers alone will do, such as 1 5 9", with(s.claim), dealt},
		{names("board", "b", "cards"), "", "read the cards", does(s.sayBoard), dealt},
		{names("find", "f", "read"), "WORDS", "read only some cards, such as red ovals, or 4 7", with(s.sayMatching), dealt},
		{names("hand", "h"), "NAME", "read your hand, or with a name, a visible one", with(s.sayHand), mode(engine.TacticalFlow)},
		{names("discard", "d", "forfeit"), "NUMBER", "put a card on the board, to end your turn or pay a forfeit", with(s.discard), mode(engine.TacticalFlow)},
		{names("pile", "piles"), "NAME", "read your won sets, or with a name, theirs", with(s.sayPile), mode(engine.TacticalFlow)},
		{names("found"), "", "read the sets found on this board", does(s.sayFound), mode(engine.PuzzleFlow)},
		move(engine.DoStart, "start the game", "start", "go", "play", "begin", "deal"),
		move(engine.DoNoSet, "vote that there is no set", "no set", "n", "none", "more", "no sets"),
		{names("call"), "", "hold the board for a few seconds; if you then name no set, it costs you", does(s.call), when(engine.DoCall)},
		move(engine.DoPass, "end your turn with no card to discard", "pass"),
		move(engine.DoHint, "ask for one card of a set; a hinted game sets no record", "hint"),
		move(engine.DoPause, "vote to pause, or to go on", "pause", "p", "resume", "continue", "unpause", "go on"),
		move(engine.DoRematch, "say that you are ready to play again", "rematch", "again", "play again", "ready"),
		move(engine.DoUnready, "take that back", "not ready", "unready", "wait"),
		{names("change", "mode"), "OPTIONS", "change the next game, such as: change tactical pace 2. Type modes or options for the choices", with(s.change), when(engine.DoRules)},
		{names("modes"), "", "the ways to play", does(s.sayModes), when(engine.DoRules)},
		{names("options"), "MODE", "the rules that can be changed", with(s.sayChanges), when(engine.DoRules)},
		{names("here"), "", "show that you are still playing", does(s.sayNext), when(engine.DoHere)},
		{names("name", "rename"), "NAME", "change your name", with(s.rename), when(engine.DoRename)},
		{names("web", "guests"), "on or off", "let guests play in a browser", with(s.web), func() bool { return s.now.Addr != "" && s.now.Can(engine.DoGuests) }},
		move(engine.DoEnd, "vote to end the game as it stands", "end", "end game"),
		{names("carry on"), "", "play on without those who are missing", does(func() { s.withoutMajority(table.Intent{CarryOn: true}) }), stuck},
		{names("end here"), "", "end the game on this machine, with its scores saved", does(func() { s.withoutMajority(table.Intent{EndHere: true}) }), stuck},
		{names("say", "chat", "tell"), "TEXT", "chat", with(s.chat), when(engine.DoChat)},
		{names("bot", "add bot"), "LEVEL", "add a bot: easy, normal or hard", with(s.addBot), when(engine.DoAddBot)},
		{names("remove", "remove bot"), "NAME", "remove a bot", with(s.removeBot), when(engine.DoRemoveBot)},
		{names("handicap"), "NAME SECONDS", "delay a player's claims", with(s.handicap), when(engine.DoHandicap)},
		{names("kick"), "NAME", "vote a player out", with(s.kick), when(engine.DoKick)},
		{names("score", "s", "scores", "status"), "", "the scores and the cards left", does(s.sayScores), dealt},
		{names("players", "w", "who"), "", "who is here, and the address to join", does(s.sayPlayers), nil},
		{names("evening", "scoreboard", "games"), "", "the scores over all the games at this table", does(s.sayEvening), func() bool { return len(s.now.View.Games) > 0 }},
		{names("results", "result"), "", "the results, with everyone's times", does(s.sayTimes), over},
		{names("missed"), "", "the sets that everyone missed", does(s.sayMissed), over},
		{names("log", "l", "repeat"), "", "hear the latest announcements again", does(s.sayRecent), nil},
		{names("rules", "r"), "", "how to play at this table", does(func() { s.sayRules(s.now.View.Next) }), nil},
		{names("learn", "tutorial"), "MODE", "a one-minute lesson", func(rest string) error { return s.learn(ctx, rest) }, nil},
		{names("bell"), "on or off", "ring on your turn", with(s.setBell), mode(engine.TacticalFlow)},
		{names("help", "?", "commands"), "", "this list. An empty line says what you can do now", does(func() { s.help(all) }), nil},
		{names("leave", "home", "back"), "", "leave the table", func(string) error { return errLeave }, nil},
		{names("quit", "exit"), "", "leave, and close lanset", func(string) error { return errQuit }, nil},
	}
	return all
}

// named reads the cards in a move, or says why it cannot.
func (s *visit) named(text string) ([]engine.Card, bool) {
	if s.hidden() {
		s.sayNext()
		return nil, false
	}
	cards, err := s.numbers.parse(text, s.reach())
	if err != nil {
		s.sayf("Nothing sent: %v.", err)
	}
	return cards, err == nil
}

func (s *visit) claim(text string) {
	cards, ok := s.named(text)
	v := s.now.View
	switch {
	case !ok:
	case len(cards) > v.Pick || len(cards) == 0:
		s.sayf("Nothing sent: a claim is the numbers of %d cards.", v.Pick)
	case len(cards) < v.Pick:
		s.sayCards(cards)
		if len(cards) > 1 {
			s.sayf("Nothing sent: a claim is %d cards on one line.", v.Pick)
		} else if s.now.Can(engine.DoDiscard) && slices.Contains(s.hand(), cards[0]) {
			s.sayf("To discard it, type d %d.", s.numbers.of(cards[0]))
		}
	case s.renumbered && !s.now.Valid(cards):
		s.say("Nothing sent: this is a new round, with new numbers.")
	case s.relinked && v.Rules.Why(cards) == "" && !s.now.Valid(cards):
		s.sayf("Nothing sent: the chain is now %s.", s.numbers.list(v.Chain))
	default:
		s.do(engine.Play(engine.DoClaim, cards...))
	}
}

func (s *visit) discard(text string) {
	cards, ok := s.named(text)
	switch {
	case !ok:
	case len(cards) != 1:
		s.say("Nothing sent: type d and the number of one card in your hand.")
	case s.now.Tactical() && !slices.Contains(s.hand(), cards[0]):
		s.sayf("Nothing sent: card %d is not in your hand.", s.numbers.of(cards[0]))
	default:
		s.do(engine.Play(engine.DoDiscard, cards...))
	}
}

// call asks first where a call that runs out is fatal.
func (s *visit) call() {
	if s.calling = s.now.Deadly() && s.now.Can(engine.DoCall); s.calling {
		s.say(s.now.CallStakes() + " Type call again, or yes, to call.")
		return
	}
	s.do(engine.Action{Verb: engine.DoCall})
}

func (s *visit) change(text string) {
	r := request{kind: changing, changes: map[string]string{}}
	if err := r.readAll(text); err != nil {
		s.say(sentence(err.Error()))
	} else if len(r.changes) == 0 || r.bots > 0 {
		s.say("Type change and a mode or some rules, such as: change chain rounds 2. Type modes or options for the choices.")
	} else {
		s.do(engine.Action{Verb: engine.DoRules, Rules: r.changes})
	}
}

func (s *visit) rename(name string) {
	if name = engine.Clean(name, engine.MaxName); name == "" {
		s.sayf("You are %s. Type name and a new one to change that.", s.now.Me().Name)
		return
	}
	if s.do(engine.Action{Verb: engine.DoRename, Text: name}); s.now.Can(engine.DoRename) {
		s.keepName(name)
	}
}

func (s *visit) web(text string) {
	if on, ok := onOrOff(text, !s.now.View.Guests); ok {
		s.do(engine.Action{Verb: engine.DoGuests, On: on})
	} else {
		s.say("Type web on, or web off.")
	}
}

func (s *visit) withoutMajority(choice table.Intent) {
	if !s.now.Stuck() {
		s.say("That is for a table that waits for missing players, and this one does not.")
		return
	}
	s.session.Do(choice)
}

func (s *visit) chat(text string) {
	if text == "" {
		s.say("Type say and then your message.")
		return
	}
	s.do(engine.Action{Verb: engine.DoChat, Text: text})
}

func (s *visit) addBot(text string) {
	level, err := engine.Normal, error(nil)
	if text != "" {
		level, err = engine.ParseLevel(strings.Join(words(text), " "))
	}
	if err != nil {
		s.say(sentence(err.Error()))
		return
	}
	s.do(engine.Action{Verb: engine.DoAddBot, Level: level})
}

func (s *visit) removeBot(name string) {
	if name == "" {
		for seat, other := range slices.Backward(s.now.View.Seats) {
			if other.Bot != "" && model.Seated(other) {
				s.do(engine.Action{Verb: engine.DoRemoveBot, Target: seat})
				return
			}
		}
	}
	if seat, ok := s.seatNamed(name); ok {
		s.do(engine.Action{Verb: engine.DoRemoveBot, Target: seat})
	}
}

func (s *visit) kick(name string) {
	if seat, ok := s.seatNamed(name); ok {
		s.do(engine.Action{Verb: engine.DoKick, Target: seat})
	}
}

func (s *visit) handicap(text string) {
	parts := strings.Fields(strings.ToLower(text))
	if n := len(parts); n > 0 && slices.Contains([]string{"s", "second", "seconds"}, parts[n-1]) {
		parts = parts[:n-1]
	}
	if len(parts) > 0 {
		amount := strings.NewReplacer(",", ".", "off", "0").Replace(parts[len(parts)-1])
		if delay, err := time.ParseDuration(strings.TrimSuffix(amount, "s") + "s"); err == nil {
			name := strings.Join(parts[:len(parts)-1], " ")
			if seat, ok := s.seatOrMine(name); ok {
				s.do(engine.Action{Verb: engine.DoHandicap, Target: seat, Delay: delay})
			}
			return
		}
	}
	s.say("Type handicap, a name, and the seconds, such as: handicap me 3.")
}
