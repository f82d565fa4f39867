package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	said   map[string]string // the latest on each topic
	recent []string          // the latest announcements, for "log"
	// These are set until the next typed line, which may have been begun before
	// a later round numbered the cards afresh, or before the chain moved on.
	renumbered, relinked bool
}

// tell announces something that the player did not ask for.
func (s *announcer) tell(texts ...string) {
	for _, text := range phrase.List(texts...) {
		s.sayLines(text)
		s.recent = append(s.recent[max(0, len(s.recent)-maxRecent+1):], text)
	}
}

func (s *announcer) tellf(format string, args ...any) { s.tell(fmt.Sprintf(format, args...)) }

// update announces text unless it is the latest on its topic.
func (s *announcer) update(topic, text string) {
	if text != s.said[topic] {
		s.tell(text)
	}
	s.said[topic] = text
}

// announce says how the present snapshot differs from the old one.
func (s *announcer) announce(old model.Table) {
	v := s.now.View
	fresh, refusals := s.read.Read(s.now)
	s.update("warning", phrase.Sentence(s.now.Warning))
	s.update("page", cmp.Or(s.page(), phrase.Sentence(s.now.WebProblem)))
	s.update("link", cmp.Or(s.now.LinkNews(), phrase.If(s.said["link"] != "", model.LinkIsBack)))
	if s.now.Ready {
		arrived := !old.Ready || s.now.Table != old.Table
		newRound := v.Game != old.View.Game || v.Round != old.View.Round || old.Over() && !s.now.Over()
		if arrived {
			old, fresh = model.Table{}, nil
			s.greet()
		}
		for _, news := range fresh {
			s.tell(s.wording(news, newRound))
		}
		if arrived || newRound {
			s.renumbered = s.renumbered || len(s.numbers.cards) > 0
			s.numbers, s.told, s.said["turn"] = numbering{deck: v.Rules.PlayedDeck()}, told{}, ""
		}
		s.announceTable(old)
	}
	for _, refusal := range refusals {
		s.say(phrase.Sentence(refusal))
	}
}

func (s *announcer) greet() {
	name, v := s.now.Table, s.now.View
	where := phrase.Either(s.now.Watching, "Watching "+name, phrase.If(s.now.Addr != "", "Table "+name))
	s.tell(phrase.Join(": ", where, v.Rules.Summary()) + ".")
	if !v.Rules.Solo && (s.now.Addr != "" || s.settled()) {
		s.sayPlayers()
	}
	if s.meet(v.Next); s.now.Queued || v.Phase == engine.Lobby && s.settled() {
		s.sayNext()
	} else {
		s.say("Type help for the commands, or rules.")
	}
}

// wording returns what to say of one piece of news, or "" to pass over it.
func (s *announcer) wording(news engine.News, newRound bool) string {
	line, mine := s.now.Line(news), s.now.Mine(news.Seat)
	switch {
	case line.Urgency == model.LogOnly && !mine:
		return ""
	case line.Won:
		return s.wordWin(line)
	case line.Mine && news.Kind != engine.Late:
		return line.String() + s.myScore()
	case news.Event == engine.IdleWarning && mine:
		s.ring()
		return line.String() + " Type anything to stay in."
	case mine && (len(news.Cards) > 0 || news.Event == engine.Passed):
		s.said["turn"] = "" // the turn may have gone right round between two snapshots
	}
	// A discard or a hint names its card, which then needs no line of its own.
	if len(news.Cards) != 1 || newRound || !slices.Contains(s.now.View.Board, news.Cards[0]) {
		return line.String()
	}
	card := news.Cards[0]
	s.told.cards = append(model.Without(s.told.cards, news.Cards), card)
	if mine && news.Event != engine.Hinted {
		return fmt.Sprintf("You put down card %d.", s.numbers.of(card))
	}
	return map[engine.Event]string{
		engine.Discarded: news.Name + " discards", engine.Forfeited: news.Name + " forfeits", engine.Hinted: "Hint:",
	}[news.Event] + " card " + s.numbers.lines(news.Cards, nil)[0]
}

func (s *announcer) wordWin(won model.Line) string {
	if s.now.Chain() {
		s.relinked = s.relinked || !won.Mine // the cards stay in reach, as the new chain
	} else if s.now.View.ToFind == 0 {
		s.told.cards = model.Without(s.told.cards, won.Cards)
	}
	unheard := model.Without(won.Cards, s.numbers.cards)
	what := s.numbers.list(model.Without(won.Cards, unheard))
	what += phrase.If(what != "" && len(unheard) > 0, " with "+phrase.Count(len(unheard), "other card"))
	return won.Text + cmp.Or(what, "a set") + phrase.Either(won.Mine, ","+won.After+"."+s.myScore(), ".")
}

func (s *announcer) myScore() string {
	me := s.now.Me()
	return fmt.Sprint(" Score ", me.Score, phrase.If(me.Penalties > 0, fmt.Sprint(", penalties ", me.Penalties)), ".")
}

func (s *announcer) sayRecent() {
	s.sayLines(cmp.Or(strings.Join(s.recent, "\n"), "Nothing has happened yet."))
}
