package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// drawStatus draws the line above the footer. Votes and a call's countdown have
// its ends to themselves, and the latest news gets what is left.
func (s *Screen) drawStatus(c paint.Canvas) {
	if !s.live() {
		return
	}
	v := s.snap.View
	if tally := s.tally(); tally != "" {
		c = c.Sub(0, 0, c.Right(0, " "+tally+" ", c.Attention)-1, 1)
	}
	if s.onBoard() && v.Caller != engine.NoSeat {
		text := paint.Fit(s.seat(v.Caller).Name, 16) + " called Set!"
		if s.mine(v.Caller) {
			text = "Set! Pick your cards:"
		}
		x := c.Print(0, 0, " "+text+" "+s.countdown(v.CallUntil, 100*time.Millisecond)+" ", c.Attention)
		c = c.Sub(x+1, 0, c.W, 1)
	}
	least := aside
	if !underWay(v) {
		least = forYou // the log is in view
	}
	if news, ok := s.flashing(least); ok {
		s.drawNews(c, news)
	} else if waiting := s.snap.Link.Waiting; len(waiting) > 0 && v.Phase == engine.Over {
		c.Print(0, 0, "A rematch must wait for "+s.peerNames(waiting, 2)+", or carry on without them.", c.Warn)
	} else if s.onBoard() {
		text, style := s.prompt(c.Theme)
		c.Print(0, 0, text, style)
	}
}

// countdown words the time left, and asks for a frame when that next changes.
func (s *Screen) countdown(until, step time.Duration) string {
	left := max(0, until-s.snap.Clock)
	if left > 0 {
		s.tick((left-1)%step + 1)
	}
	left = (left + step - 1).Truncate(step)
	if step < time.Second {
		return fmt.Sprintf("%.1f s", left.Seconds())
	}
	return fmt.Sprintf("%.0f s", left.Seconds())
}

// prompt is the status line when there is no news.
func (s *Screen) prompt(t *paint.Theme) (string, tcell.Style) {
	v := s.snap.View
	switch {
	case len(s.pending()) > 0:
		return "Sent: waiting for the table…", t.Text
	case s.me().WaitUntil > s.snap.Clock:
		return "You may claim again in " + s.countdown(s.me().WaitUntil, time.Second) + ".", t.Warn
	case s.full() && !s.can(engine.DoClaim):
		return "Picked. " + keys.Claim.Label + " will claim them once you may.", t.Text
	case s.full():
		return keys.Claim.Label + " claims these cards. " + s.stakes(), t.Warn
	case len(s.picks) > 0:
		return fmt.Sprintf("Pick %d more.", v.Pick-len(s.picks)), t.Text
	case s.snap.Warning != "":
		return paint.Capital(s.snap.Warning), t.Warn
	case s.banks() > 1:
		return fmt.Sprintf("The keys are on cards %d-%d of %d. %s and %s move them.",
			s.bank*art.Bank+1, min((s.bank+1)*art.Bank, len(v.Board)), len(v.Board), keys.PrevBank.Label, keys.NextBank.Label), t.Text
	case v.Rules.Mode == engine.Puzzle:
		text := fmt.Sprintf("Found %d of %d", len(v.Found), v.ToFind)
		for i, set := range v.Found {
			text += map[bool]string{true: ": ", false: " "}[i == 0] + s.keysOf(set)
		}
		return text, t.Text
	case v.Rules.Mode == engine.Tactical: // the turn's own line says it
		return "", t.Dim
	case v.You == engine.NoSeat:
		return "You are watching.", t.Dim
	case v.Rules.Mode == engine.Ultra:
		return "Pick four cards: two pairs that the same fifth card would complete.", t.Dim
	}
	return "Pick three cards: each feature all the same, or all different.", t.Dim
}

// tally counts the votes that are open.
func (s *Screen) tally() string {
	v := s.snap.View
	var open []string
	for _, vote := range []struct {
		verb engine.Verb
		name string
	}{{engine.DoNoSet, "no set"}, {engine.DoHint, "hint"}, {engine.DoPause, s.pauseWord()}, {engine.DoEnd, "end"}, {engine.DoRematch, "rematch"}} {
		cast, voters := 0, 0
		for _, seat := range v.Seats {
			if slices.Contains(seat.Votes, vote.verb) {
				cast++
				voters++
			} else if seat.Status == game.Present && !seat.Removed && !seat.Idle && (seat.Bot == "" || vote.verb == engine.DoNoSet) {
				voters++
			}
		}
		if cast > 0 {
			open = append(open, fmt.Sprintf("%s %d/%d", vote.name, cast, voters))
		}
	}
	if at := max(v.RematchAt, v.ResumeAt); at > s.snap.Clock && len(open) > 0 {
		open = append(open, "starts in "+s.countdown(at, time.Second))
	}
	for _, seat := range v.Seats {
		if seat.KickVotes > 0 && seat.Status != game.Out {
			open = append(open, fmt.Sprintf("%s out: %s", paint.Fit(seat.Name, 8), phrase.Count(seat.KickVotes, "vote")))
			break
		}
	}
	return strings.Join(open, " · ")
}

func (s *Screen) pauseWord() string {
	if s.snap.View.Phase == engine.Paused {
		return "go on"
	}
	return keys.Pause.Short
}
