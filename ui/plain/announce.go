package plain

import (
	"cmp"
	"fmt"
	"slices"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// maxRecent is how many announcements "log" repeats.
const maxRecent = 8

// An announcer says what has changed at a table, unasked, and remembers what it has said.
type announcer struct {
	describer
	read   model.Cursor
	told   told
	recent []string // the latest announcements, for "log"
	// These are set until the next typed line, which may have been begun before
	// a later round numbered the cards afresh, or before the chain moved on.
	renumbered, relinked bool
}

// tell announces something that the player did not ask for.
func (s *announcer) tell(text string) {
	if text != "" {
		s.say(text)
		s.recent = append(s.recent[max(0, len(s.recent)-maxRecent+1):], text)
	}
}

func (s *announcer) tellf(format string, args ...any) { s.tell(fmt.Sprintf(format, args...)) }

// announce says how the present snapshot differs from the old one.
func (s *announcer) announce(old model.Table) {
	now, v := s.now, s.now.View
	fresh, refusals := s.read.Read(now)
	if now.Warning != old.Warning {
		s.tell(sentence(now.Warning))
	}
	if now.Link.Stalled != nil && old.Link.Stalled == nil {
		s.tell(sentence(now.Link.Stalled.Error()))
	}
	if now.WebURL != old.WebURL && now.WebURL != "" {
		s.tell("Guests can play in a browser at " + now.WebURL)
	}
	if now.WebProblem != old.WebProblem {
		s.tell(sentence(now.WebProblem))
	}
	if now.LinkNews() != old.LinkNews() {
		s.tell(cmp.Or(now.LinkNews(), model.LinkIsBack))
	}
	if now.Ready {
		arrived := !old.Ready || now.Table != old.Table
		newRound := v.Game != old.View.Game || v.Round != old.View.Round || old.View.Phase == engine.Over && v.Phase != engine.Over
		if arrived {
			old.View, old.Link.Waiting, old.Saved = engine.View{}, nil, ""
			s.greet()
		} else {
			for _, news := range fresh {
				s.tell(s.wording(news, newRound))
			}
		}
		if arrived || newRound {
			s.renumbered = s.renumbered || len(s.numbers.cards) > 0
			s.numbers, s.told = numbering{deck: v.Rules.PlayedDeck()}, told{}
		}
		s.announceTable(old)
	}
	for _, refusal := range refusals {
		s.say(sentence(refusal))
	}
}

func (s *announcer) greet() {
	v := s.now.View
	switch {
	case s.now.Queued:
		s.tellf("Watching %s: %s. You will be seated for the next game.", s.now.Table, v.Rules.Summary())
	case s.now.Watching:
		s.tellf("Watching %s: %s.", s.now.Table, v.Rules.Summary())
	case s.now.Addr == "":
		s.tellf("%s.", v.Rules.Summary())
	default:
		s.tellf("Table %s: %s.", s.now.Table, v.Rules.Summary())
	}
	if !v.Rules.Solo && (s.now.Addr != "" || s.settled()) {
		s.sayPlayers()
	}
	s.meet(v.Next)
	if v.Phase == engine.Lobby && s.settled() {
		s.sayNext()
	} else {
		s.say("Type help for the commands, or rules.")
	}
}

// wording returns what to say of one piece of news, or "" to pass over it.
func (s *announcer) wording(news engine.News, newRound bool) string {
	v := s.now.View
	mine := s.now.Mine(news.Seat)
	switch {
	case news.Kind == engine.Chat && mine:
		return "You say: " + news.Text
	case news.Kind == engine.Chat:
		return news.Name + " says: " + news.Text
	case news.Kind == engine.Won:
		return s.wordWin(news, mine)
	case news.Kind == engine.Wrong && mine:
		return fmt.Sprintf("Not a set: %s.%s", news.Why, s.myScore())
	case news.Kind == engine.Wrong:
		return news.Name + " claimed wrongly."
	case news.Kind == engine.Late && !mine:
		return ""
	case news.Kind == engine.Late && news.Margin > 0:
		return fmt.Sprintf("Too late, at no cost: %s was %d milliseconds faster.", s.now.Name(news.Rival), news.Margin.Milliseconds())
	case news.Kind == engine.Late:
		return "Too late, at no cost: " + news.Why + "."
	case news.Kind == engine.Timeout && mine:
		return "Your call ran out." + s.myScore()
	case news.Event == engine.IdleWarning && mine:
		s.ring()
		return s.now.Told(news) + " Type anything to stay in."
	case news.Event == engine.RoundOver:
		return fmt.Sprintf("The round is over. Standings: %s.", standings(s.now))
	}
	if mine && (len(news.Cards) > 0 || news.Event == engine.Passed) {
		s.told.prompt = "" // the turn may have gone right round between two snapshots
	}
	// A discard or a hint names its card, which then needs no line of its own.
	if len(news.Cards) == 1 && !newRound && slices.Contains(v.Board, news.Cards[0]) {
		card := news.Cards[0]
		s.told.cards = append(without(s.told.cards, news.Cards), card)
		if mine {
			return fmt.Sprintf("You put down card %d.", s.numbers.of(card))
		}
		return map[engine.Event]string{
			engine.Discarded: news.Name + " discards", engine.Forfeited: news.Name + " forfeits", engine.Hinted: "Hint:",
		}[news.Event] + " card " + s.numbers.line(card)
	}
	return s.now.Told(news)
}

func (s *announcer) wordWin(news engine.News, mine bool) string {
	verb := "take"
	switch s.now.View.Rules.Flow() {
	case engine.PuzzleFlow:
		verb = "find"
	case engine.ChainFlow:
		s.relinked = s.relinked || !mine // the cards stay in reach, as the new chain
	default:
		s.told.cards = without(s.told.cards, news.Cards)
	}
	unheard := without(news.Cards, s.numbers.cards)
	what := s.numbers.list(without(news.Cards, unheard))
	switch {
	case what == "":
		what = "a set"
	case len(unheard) > 0:
		what += " with " + phrase.Count(len(unheard), "other card")
	}
	if mine {
		return fmt.Sprintf("You %s %s, in %s.%s", verb, what, seconds(news.Reaction), s.myScore())
	}
	return fmt.Sprintf("%s %ss %s.", news.Name, verb, what)
}

func (s *announcer) myScore() string {
	if me := s.now.Me(); me.Penalties > 0 {
		return fmt.Sprintf(" Score %d, penalties %d.", me.Score, me.Penalties)
	}
	return fmt.Sprintf(" Score %d.", s.now.Me().Score)
}

func (s *announcer) sayRecent() {
	if len(s.recent) == 0 {
		s.say("Nothing has happened yet.")
	}
	for _, line := range s.recent {
		s.say(line)
	}
}
