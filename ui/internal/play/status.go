package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// status is the line above the footer. Votes and a call's countdown have its
// ends to themselves, and the latest news gets what is left.
type status struct {
	*tview.Box
	t     *client
	board *board
}

func newStatus(b *board) *status {
	s := &status{t: b.t, board: b}
	s.Box = b.t.app.Drawn(s.draw)
	return s
}

func (s *status) draw(c paint.Canvas) {
	t, v := s.t, s.t.View
	if !t.live() {
		return
	}
	if votes := s.votes(); votes != "" {
		c = c.Sub(0, 0, c.Right(0, " "+votes+" ", c.Attention)-1, 1)
	}
	if t.onBoard() && v.Caller != engine.NoSeat {
		text := paint.Fit(t.Seat(v.Caller).Name, fullName) + " called Set!"
		if t.Mine(v.Caller) {
			text = "Set! Pick your cards:"
		}
		x := c.Print(0, 0, " "+text+" "+t.countdown(v.CallUntil, 100*time.Millisecond)+" ", c.Attention)
		c = c.Sub(x+1, 0, c.W, 1)
	}
	least := model.Aside
	if v.Phase == engine.Lobby {
		least = model.ForYou // the log is in view
	} else if t.Over() {
		least = model.Said // it may not be, but the rest would hide who is ready
	}
	idle, skipAt := t.IdleWarning()
	switch news := t.flash(c.Theme, c.W, least); {
	case s.board.picker.calling:
		c.Print(0, 0, keys.Claim.Label+" calls Set! "+t.CallStakes(), c.Warn)
	case t.LinkNews() != "":
		c.Print(0, 0, t.LinkNews(), c.Warn)
	case idle != "" && skipAt > t.Clock:
		c.Print(0, 0, " "+idle+" "+t.countdown(skipAt, time.Second)+" ", c.Alarm)
	case news != "":
		place(c, lines(news))
	case idle != "":
		c.Print(0, 0, idle, c.Warn)
	case t.Stuck() && t.Over():
		c.Print(0, 0, "A rematch must wait for "+phrase.Some(t.WaitingFor(), 2)+", or carry on without them.", c.Warn)
	case t.Over():
		c.Print(0, 0, t.Readiness(), c.Text)
	case t.onBoard() && (v.Phase != engine.Dealing || s.board.anyCard() || t.intro != nil):
		text, tone := s.prompt()
		c.Print(0, 0, text, styleOf(c.Theme, tone))
	}
}

func (s *status) votes() string {
	tally := s.t.Tally()
	if tally.StartsAt > 0 {
		tally.Votes = append(tally.Votes, "starts in "+s.t.countdown(tally.StartsAt, time.Second))
	}
	return phrase.Join(" · ", append(tally.Votes, paint.Fit(tally.Out, 8)+tally.OutVotes)...)
}

// prompt is what the line says when there is no news.
func (s *status) prompt() (string, model.Tone) {
	t, v, b, p := s.t, s.t.View, s.board, s.board.picker
	switch {
	case len(p.pending()) > 0:
		return "Sent: waiting for the table…", model.Normal
	case t.Me().WaitUntil > t.Clock:
		return "You may claim again in " + t.countdown(t.Me().WaitUntil, time.Second) + ".", model.Warn
	case p.full() && !t.Can(engine.DoClaim):
		return "Picked. " + keys.Claim.Label + " will claim them once you may.", model.Normal
	case p.full():
		return keys.Claim.Label + " claims these cards. " + t.Stakes(), model.Warn
	case len(p.picks) > 0:
		return fmt.Sprintf("Pick %d more.", v.Pick-len(p.picks)), model.Normal
	case t.Warning != "":
		return phrase.Capital(t.Warning), model.Warn
	case v.FlipAt > t.Clock:
		return "Cards turn face down in " + t.countdown(v.FlipAt, time.Second) + ".", model.Warn
	case b.banks() > 1:
		return fmt.Sprintf("The keys are on cards %d-%d of %d. %s and %s move them.",
			b.bank*art.Bank+1, min((b.bank+1)*art.Bank, len(v.Board)), len(v.Board), keys.PrevBank.Label, keys.NextBank.Label), model.Normal
	case t.intro != nil && t.Me().Score <= 0: // whoever scores knows the rule
		return t.intro.Title + ". Press " + keys.Help.Label + " for its rule.", model.Strong
	case v.Rules.Flow() == engine.PuzzleFlow:
		return phrase.Join(": ", fmt.Sprintf("Found %d of %d", len(v.Found), v.ToFind), s.found()), model.Normal
	}
	return t.Task(), model.Quiet
}

// found spells a puzzle's found sets by their keys, such as "QSC WEV".
func (s *status) found() string {
	sets := make([]string, len(s.t.View.Found))
	for i, set := range s.t.View.Found {
		for slot, card := range s.t.View.Board {
			if slices.Contains(set, card) {
				sets[i] += s.board.keyOf(spot{false, slot})
			}
		}
	}
	return strings.Join(sets, " ")
}
