package play

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/typeset"
)

// drawStatus draws the line above the footer. Votes and a call's countdown have its
// ends to themselves, and the latest news gets what is left.
func (s *screen) drawStatus(c paint.Canvas) {
	t, status, calling := s.t, s.t.Status(), s.game.board.picker.calling
	if votes := phrase.Join(" · ", status.Votes.Text, t.badge(status.Votes, time.Second)); votes != "" {
		c = c.Left(c.Right(0, " "+votes+" ", c.Attention) - 1)
	}
	if status.Call.Badge != "" {
		c = c.Put(" "+t.badge(status.Call, 100*time.Millisecond)+" ", c.Attention).After(1)
	}
	if status.Wait.Badge != "" {
		c = c.Put(t.badge(status.Wait, time.Second)+".", c.Warn).After(1)
	}
	least := model.Aside
	if t.View.Phase == engine.Lobby {
		least = model.ForYou // the log is in view
	} else if t.Over() {
		least = model.Said // it may not be, but the rest would hide who is ready
	}
	say := cmp.Or(status.Link, status.Idle, status.Asked, s.prompt(status))
	switch news := flash(t, least); {
	case calling != "":
		say = model.Warn.Says(keys.Claim.Label + " calls Set! " + calling)
	case news.Text == "" || status.Link.Text != "" || status.Idle.Badge != "":
	case news.Won || news.Tone == model.Talk:
		c.Write(headline(t, news, c.W))
		return
	default: // a long reason takes the line above as well
		c.H = min(2, len(typeset.Wrap(news.String(), c.W)))
		c.Y -= c.H - 1
		c.Fill(c.Text)
		c.Say(news.String(), styleOf(c.Theme, news.Tone))
		return
	}
	c.Put(phrase.Join(" ", t.badge(say, time.Second), say.Text), styleOf(c.Theme, say.Tone))
}

// prompt is what the line says when there is no news.
func (s *screen) prompt(status model.Status) model.Notice {
	t, v, b, p := s.t, s.t.View, &s.game.board, s.game.board.picker
	switch {
	case !t.onBoard():
	case len(p.pending()) > 0:
		return model.Normal.Says("Sent: waiting for the table…")
	case p.full() && !t.Can(engine.DoClaim):
		return model.Normal.Says("Picked. " + keys.Claim.Label + " will claim them once you may.")
	case p.full():
		return model.Warn.Says(keys.Claim.Label + " claims these cards. " + status.Stakes)
	case len(p.picks) > 0:
		return model.Normal.Says(fmt.Sprintf("Pick %d more.", v.Pick-len(p.picks)))
	case t.Warning != "":
		return model.Warn.Says(phrase.Capital(t.Warning))
	case status.Task.Tone == model.Warn:
	case b.banks() > 1:
		first, last := b.bank*art.Bank+1, min((b.bank+1)*art.Bank, len(v.Board))
		return model.Normal.Says(
			fmt.Sprintf("The keys are on cards %d-%d of %d. [ and ] move them.", first, last, len(v.Board)))
	case s.intro != nil && t.Me().Score <= 0: // whoever scores knows the rule
		return model.Strong.Says(s.intro.Title + ". Press " + keys.Help.Label + " for its rule.")
	case len(v.Found) > 0:
		return model.Normal.Says(status.Task.Text + ": " + b.found())
	}
	return status.Task
}

// found spells a puzzle's found sets by their keys, such as "QSC WEV".
func (b *board) found() string {
	sets := make([]string, len(b.t.View.Found))
	for i, set := range b.t.View.Found {
		for slot, card := range b.t.View.Board {
			if slices.Contains(set, card) {
				sets[i] += b.keyOf(spot{false, slot})
			}
		}
	}
	return strings.Join(sets, " ")
}
