package play

import (
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// drawTrouble covers the table with whatever keeps it from going on.
func (s *Screen) drawTrouble(c paint.Canvas) {
	snap := s.snap
	leave := "\n\n" + keys.Back.Label + " leaves the table."
	switch {
	case snap.Link.Halted != nil:
		c.Fill(c.Alarm)
		notice(c, "THE GAME HAS STOPPED", c.Alarm, paint.Capital(snap.Link.Halted.Error())+leave)
	case snap.Err != nil:
		notice(c, "Cannot go on", c.Alarm, paint.Capital(snap.Err.Error())+leave)
	case s.ended:
		notice(c, "This table has closed", c.Attention, strings.TrimSpace(leave))
	case snap.Link.Stalled != nil:
		notice(c, "This machine is stuck", c.Alarm, paint.Capital(snap.Link.Stalled.Error())+"\n\nIt goes on by itself once that is mended.")
	case !snap.Ready:
		notice(c, strings.TrimSpace("Joining "+snap.Table), c.Selected, strings.TrimSpace("Waiting for a seat…\n"+paint.Capital(snap.Warning))+leave)
	case len(snap.Link.Waiting) > 0 && snap.View.Phase != engine.Over:
		notice(c, "Paused: no majority", c.Attention, s.waiting())
	}
}

func notice(c paint.Canvas, title string, style tcell.Style, text string) {
	const width = 64
	box := c.Middle(width+4, min(c.H, len(paint.Wrap(text, width))+4)).Frame("")
	box.Row(0).Fill(style)
	box.Centre(0, title, style)
	box.Paragraph(2, text, c.Text)
}

func (s *Screen) waiting() string {
	link := s.snap.Link
	var agreed []int
	for i, peer := range link.Peers {
		if peer.CarriesOn {
			agreed = append(agreed, i)
		}
	}
	text := "Waiting for " + s.peerNames(link.Waiting, 6) + ". Play goes on by itself when enough of them are back. Or:\n\n" +
		keys.CarryOn.Label + " carries on without them, once everyone here agrees.\n" +
		keys.EndHere.Label + " ends the game here, and saves its scores."
	if len(agreed) > 0 {
		text += "\n\nReady to carry on: " + s.peerNames(agreed, 6) + "."
	}
	return text
}

// peerName prefers the seat's name, which unlike the peer's is unique.
func (s *Screen) peerName(peer int) string {
	for _, seat := range s.snap.View.Seats {
		if seat.Peer == peer {
			return seat.Name
		}
	}
	if peer >= 0 && peer < len(s.snap.Link.Peers) {
		return s.snap.Link.Peers[peer].Name
	}
	return "a newcomer"
}

func (s *Screen) peerNames(peers []int, most int) string {
	var names []string
	for _, peer := range peers[:min(len(peers), most)] {
		names = append(names, s.peerName(peer))
	}
	if len(peers) > most {
		names = append(names, phrase.Count(len(peers)-most, "other"))
	}
	return phrase.And(names)
}

// carryOn cannot be undone, so it ignores a press that was meant for the game.
func (s *Screen) carryOn() {
	if time.Since(s.stuckAt) >= settling {
		s.session.Do(table.Intent{CarryOn: true})
	}
}

// askEndHere asks first, since its key is also Tactical's discard and the pause
// comes without warning.
func (s *Screen) askEndHere() {
	s.app.Push(&shell.Menu{App: s.app, Title: "End the game here?", Text: "Its scores are saved as they stand.", Items: []shell.Item{
		{Name: "End the game", Run: func() { s.session.Do(table.Intent{EndHere: true}) }},
		{Name: "Keep waiting"},
	}})
}
