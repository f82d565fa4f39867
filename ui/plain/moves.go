package plain

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// What a move takes after its name.
const (
	aName       = "NAME"
	aDelay      = "NAME SECONDS"
	aTeam       = "NAME NUMBER"
	aSwitch     = "on or off"
	aSeatSwitch = "NAME on or off"
)

// moves are the commands that send one action, made of what follows their name.
var moves = []struct {
	verb               engine.Verb
	names, takes, help string
}{
	{engine.DoStart, "start, go, play, begin, deal", "", "start the game"},
	{engine.DoDiscard, "discard, d, forfeit", "NUMBER", "put a card on the board, to end your turn or pay a forfeit"},
	{engine.DoNoSet, "no set, n, none, more, no sets", "", "vote that there is no set"},
	{engine.DoCall, "call", "", "hold the board for a few seconds; if you then name no set, it costs you"},
	{engine.DoPass, "pass", "", "end your turn with no card to discard"},
	{engine.DoHint, "hint", "", "ask for one card of a set; a hinted game sets no record"},
	{engine.DoPause, "pause, p, resume, continue, unpause, go on", "", "vote to pause, or to go on"},
	{engine.DoRematch, "rematch, again, play again, ready", "", "say that you are ready to play again"},
	{engine.DoUnready, "not ready, unready, wait", "", "take that back"},
	{engine.DoSitOut, "sit out", aSwitch, "sit the next game out, and keep your seat"},
	{engine.DoRules, "change, mode", "OPTIONS", "change the next game, such as: change tactical pace 2"},
	{model.Suggested, "suggested", "", "play what lanset suggests for this table"},
	{engine.DoRename, "name, rename", "NEW NAME", "change your name"},
	{engine.DoGuests, "web, guests", aSwitch, "let guests play in a browser"},
	{engine.DoEnd, "end, end game", "", "vote to end the game as it stands"},
	{model.CarryOn, "carry on", "", "play on without those who are missing"},
	{model.EndHere, "end here", "", "end the game on this machine, with its scores saved"},
	{model.Vouch, "vouch", "", "give a player who asks their seat back"},
	{model.Refuse, "refuse, vouch off", "", "refuse that"},
	{engine.DoChat, "say, chat, tell", "TEXT", "chat"},
	{engine.DoAddBot, "bot, add bot", "LEVEL", "add a bot: easy, normal or hard"},
	{engine.DoRemoveBot, "remove, remove bot", aName, "remove a bot"},
	{engine.DoHandicap, "handicap", aDelay, "delay a player's claims"},
	{engine.DoTeam, "team", aTeam, "move a player to another team"},
	{engine.DoGentle, "gentle", aSeatSwitch, "make a player's wrong claims free, and their hints their own"},
	{engine.DoKick, "kick", aName, "vote a player out"},
}

// wordFor is what the player types for a verb.
func wordFor(verb engine.Verb) string {
	for _, move := range moves {
		if move.verb == verb {
			return phrase.Either(verb == engine.DoDiscard, "d and a number", command{names: move.names}.name())
		}
	}
	return ""
}

func (s *visit) commands() (all []command) {
	// add offers a command at any time, but lists it in the help only while it applies.
	add := func(applies bool, names, takes, help string, run func(string) error) {
		all = append(all, command{names, takes, phrase.If(applies, help), run})
	}
	dealt, tactical := s.now.UnderWay(), s.now.UnderWay() && s.now.Tactical()
	add(dealt, "claim, set, take", "NUMBERS", "take those cards. The numbers alone will do, such as 1 5 9", s.claim)
	add(dealt, "board, b, cards", "", "read the cards", s.sayMatching)
	add(dealt, "find, f, read", "WORDS", "read only some cards, such as red ovals, or 4 7", s.sayMatching)
	add(tactical, "hand, h", aName, "read your hand, or with a name, a visible one", s.ofPlayer(s.sayHand))
	add(tactical, "pile, piles", aName, "read your won sets, or with a name, theirs", s.ofPlayer(s.sayPile))
	add(s.now.View.ToFind > 0, "found", "", "read the sets found on this board", does(s.sayFound))
	for _, move := range moves {
		c, offered := s.now.Command(move.verb)
		add(s.now.Can(move.verb) || offered && c.Why == "", move.names, move.takes, move.help,
			func(rest string) error { return s.move(move.verb, move.takes, rest) })
	}
	add(s.now.Can(engine.DoRules), "modes", "", "the ways to play", does(s.sayModes))
	add(s.now.Can(engine.DoRules), "options", "MODE", "the rules that can be changed",
		func(rest string) error { return s.sayOptions(s.now.View.Next, rest) })
	add(s.now.Can(engine.DoHere), "here", "", "show that you are still playing", does(s.sayNext))
	add(dealt, "score, s, scores, status", "", "the scores, the cards left and the time", does(s.sayScores))
	add(true, "players, w, who", "", "who is here, and the address to join", does(s.sayPlayers))
	add(len(s.now.View.Games) > 0, "evening, scoreboard, games, podium", "",
		"the podium, the awards and all the games at this table", does(s.sayEvening))
	add(s.now.Over(), "results, result", "", "the results, with everyone's times", s.sayResults)
	add(s.now.Over(), "missed", "", "the sets that everyone missed", does(func() { s.saySets(s.now.Results().Missed) }))
	add(true, "log, l, repeat", "", "hear the latest announcements again", does(s.sayRecent))
	add(true, "rules, r", "", "how to play at this table", does(func() { s.sayRules(s.now.View.Next) }))
	add(true, "learn, tutorial", "MODE", "a one-minute lesson", s.learn)
	add(tactical, "bell", aSwitch, "ring on your turn", s.setBell)
	add(true, "help, ?, commands", "", "this list. An empty line says what you can do now", does(func() { s.help(all) }))
	add(true, "leave, home, back", "", "leave the table", func(string) error { return errBack })
	add(true, "quit, exit", "", "leave, and close lanset", func(string) error { return errQuit })
	return all
}

// move sends a verb with what was typed after it. If it is not allowed, the table's refusal says why.
func (s *visit) move(verb engine.Verb, takes, rest string) (err error) {
	c, offered := s.now.Command(verb)
	a := c.Action
	switch {
	case !offered && model.Occasional(verb):
		return errors.New("this table does not call for that now")
	case verb == engine.DoCall && c.Sure != "" && c.Why == "": // a call that runs out is fatal
		s.calling = true
		s.say(c.Sure + " Type call again, or yes, to call.")
		return nil
	case verb == engine.DoDiscard:
		if a.Cards, err = s.named(rest); err != nil {
			return err
		} else if len(a.Cards) != 1 {
			return errors.New("nothing sent: type d and the number of one card in your hand")
		} else if s.now.Tactical() && !slices.Contains(s.hand(), a.Cards[0]) {
			return fmt.Errorf("nothing sent: card %d is not in your hand", s.numbers.of(a.Cards[0]))
		}
	case verb == engine.DoRules:
		if a.Rules, err = parseFlags(rest); err == nil && len(a.Rules) == 0 {
			return errors.New("type change and a mode or some rules, such as: change chain rounds 2. Or type modes, or options")
		}
	case verb == engine.DoAddBot:
		a.Level, err = engine.ParseLevel(cmp.Or(tidy(rest), "normal"))
	case verb == engine.DoChat || verb == engine.DoRename:
		if a.Text = rest; rest == "" {
			err = errUsage
		} else if verb == engine.DoRename && s.now.Can(verb) {
			s.keepName(rest)
		}
	case takes == aSwitch:
		a.On, err = onOrOff(rest, a.On)
	case takes != "" && (verb != engine.DoRemoveBot || rest != ""): // with no name, the last bot goes
		err = s.aim(&a, takes, rest)
	}
	if errors.Is(err, errUsage) {
		return fmt.Errorf("type %s, and then %s", wordFor(verb), strings.ToLower(takes))
	} else if err == nil {
		s.do(a)
	}
	return err
}

var errUsage = errors.New("type on or off after that")

// lastValue finds a number of seconds, a team's number, or on or off, at the end of a line.
var lastValue = regexp.MustCompile(`(?i)(?:^|\s+)(\d+(?:[.,]\d+)?|on|off)\s*(?:s|seconds?)?$`)

// aim reads whom an action is about, and the value after their name.
func (s *visit) aim(a *engine.Action, takes, name string) (err error) {
	value := ""
	if m := lastValue.FindStringSubmatch(name); m != nil && takes != aName && (takes != aSeatSwitch || m[1][0] > '9') {
		name, value = strings.TrimSuffix(name, m[0]), strings.ToLower(m[1])
	}
	if a.Target, err = s.seatNamed(cmp.Or(name, phrase.If(takes != aName, "me"))); err != nil {
		return err
	}
	switch takes {
	case aDelay:
		a.Delay, err = time.ParseDuration(strings.NewReplacer(",", ".", "off", "0").Replace(value) + "s")
	case aTeam:
		a.Team, err = strconv.Atoi(value)
	case aSeatSwitch:
		a.On, err = onOrOff(value, !s.now.Seat(a.Target).Gentle)
	}
	if err != nil {
		return errUsage
	}
	return nil
}

// named reads the cards in a move.
func (s *visit) named(text string) ([]engine.Card, error) {
	if s.hidden() {
		return nil, errors.New(s.next())
	}
	cards, err := s.numbers.parse(text, s.now.Reach())
	if err != nil {
		return nil, fmt.Errorf("nothing sent: %w", err)
	}
	return cards, nil
}

func (s *visit) claim(text string) error {
	cards, err := s.named(text)
	switch v := s.now.View; {
	case err != nil:
		return err
	case len(cards) == 1:
		s.sayCards(cards)
		if s.now.Can(engine.DoDiscard) && slices.Contains(s.hand(), cards[0]) {
			s.sayf("To discard it, type d %d.", s.numbers.of(cards[0]))
		}
	case len(cards) != v.Pick:
		s.sayCards(cards)
		s.sayf("Nothing sent: a claim is the numbers of %d cards on one line.", v.Pick)
	case s.renumbered && !s.now.Valid(cards):
		s.say("Nothing sent: this is a new round, with new numbers.")
	case s.relinked && v.Rules.Why(cards) == "" && !s.now.Valid(cards):
		s.sayf("Nothing sent: the chain is now %s.", s.numbers.list(v.Chain))
	default:
		s.do(engine.Play(engine.DoClaim, cards...))
	}
	return nil
}
