package leaderboard

import (
	"fmt"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/internal/class"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/qr"
	"lanset/ui/internal/typeset"
)

const (
	leastWidth, leastHeight = 60, 14
	// leastColumn holds a rank, a name of useful length, a score and a table.
	leastColumn = 36
	columnGap   = 3
	podiumRows  = 8
	chipWidth   = 19
	codeWidth   = 33 // of the QR code for browsers, which is shown until the first game
	// maxChipRows keeps a very large class's tables from crowding out its pupils.
	maxChipRows = 3
)

// draw shows the head, the podium if there is room, the ranking, the tables and the notes.
func (s *screen) draw(c paint.Canvas) {
	if !time.Now().Before(s.turnAt) {
		s.page++
		s.dropMessage()
	}
	s.app.WakeIn(time.Until(s.turnAt))
	s.board = s.room.Standings()
	b := s.board

	c = c.Middle(c.W-2, c.H)
	drawHead(c.Take(3), b)
	note := func(text string, style tcell.Style) {
		c.TakeEnd(len(typeset.Wrap(text, c.W))).Say(text, style)
	}
	if s.message != "" {
		note(s.message, s.tone)
	} else {
		note(s.prompt(), c.Text)
	}
	if b.Warning != "" {
		note(b.Warning, c.Bad)
	}
	if len(b.Hard) > 0 && !b.Any(class.Playing) {
		note("Hard to see: sets where "+strings.Join(b.Hard, "; ")+".", c.Dim)
	}
	across := max(1, (c.W+1)/chipWidth)
	chips := c.TakeEnd(min(maxChipRows, groups(len(b.Tables), across)))
	for i, t := range b.Tables {
		drawChip(chips.Sub(i%across*chipWidth, i/across, chipWidth-1, 1), t, b.Size)
	}

	codeFits := !c.ASCII && c.W >= leastColumn+codeWidth && 2*c.H >= codeWidth
	if b.Door.URL != "" && len(b.Games) == 0 && codeFits {
		qr.Draw(c.After(c.W-codeWidth-1), b.Door.URL)
		c = c.Left(c.W - codeWidth - 1)
	}
	if len(b.Pupils) == 0 {
		c.Centre(c.H/2, "Waiting for pupils", c.Dim)
		return
	}
	if b.Pupils[0].Score > 0 && len(b.Pupils) <= capacity(c.Below(podiumRows)) {
		drawPodium(c.Take(podiumRows), b.Pupils)
	}
	if capacity(c) > 0 {
		s.drawRanking(c)
	}
}

// groups is how many groups of a size it takes to hold n things.
func groups(n, size int) int { return (n + size - 1) / size }

// drawHead draws three lines: the class, how to join it, and its rules.
func drawHead(c paint.Canvas, b class.Standings) {
	seated := 0
	for _, row := range b.Pupils {
		if row.Status == class.Seated {
			seated++
		}
	}
	facts := fmt.Sprintf("  %d seated · tables of %d · chat ", seated, b.Size) + phrase.Either(b.Chat, "on", "off")
	c.Left(c.Right(0, facts+phrase.If(b.Locked, " · locked"), c.Dim)).Put(b.Name, c.Accent)

	// The address always works, so it is the part that must never be cut off.
	password := phrase.If(b.Door.Password, " --password …")
	command := "lanset join " + b.Door.Addr + password
	byName := "lanset join " + shellWord(b.Name) + password + "   or   " + command
	if b.Door.URL != "" {
		command = b.Door.URL + "   or   " + command
	} else if b.Door.ByName && typeset.Width(byName) <= c.W {
		command = byName
	}
	c.Print(0, 1, command, c.Warn)
	b.Rules.NoChat = false // said above
	c.Heading(2, b.Rules.Summary())
}

// shellWord quotes a name as every common shell accepts.
func shellWord(name string) string {
	if strings.ContainsAny(name, " '&|;<>()*?#") {
		return `"` + name + `"`
	}
	return name
}

// prompt says what the class is waiting for from the teacher.
func (s *screen) prompt() string {
	b, waits := s.board, s.waits()
	busy := b.Any(class.Playing, class.Starting)
	switch {
	case len(b.Reclaims) > 0:
		return fmt.Sprintf("Somebody on another device says they are %s. Press v if so, or n.", b.Reclaims[0])
	case b.Paused:
		return "Every table is paused. Press z to play on."
	case waits != "":
		return waits + "Press m to move on."
	case busy && b.Any(class.Lobby):
		return "Latecomers are waiting: press s to start their table."
	case busy:
		return ""
	case b.Any(class.Over):
		return "The games are over: press s to play again, or r to reseat by score."
	case b.Any(class.Lobby):
		return "Press s when everyone is here."
	}
	return ""
}

// waits says which tables are paused for a missing pupil.
func (s *screen) waits() (text string) {
	for _, t := range s.board.Tables {
		if t.Phase == class.Paused && len(t.Waiting) > 0 {
			text += fmt.Sprintf("Table %d waits for %s. ", t.Number, phrase.Some(t.Waiting, 4))
		}
	}
	return text
}

// drawChip shows a table's progress.
func drawChip(c paint.Canvas, t class.Table, size int) {
	text, style := string(t.Phase), c.Dim
	switch t.Phase {
	case class.Lobby:
		text = fmt.Sprint(t.Pupils, "/", size)
	case class.Playing:
		text, style = fmt.Sprint(t.Percent, "%"), c.Good
	case class.Unheard, class.Paused:
		style = c.Bad
	}
	c.Put(fmt.Sprintf("Table %d ", t.Number), c.Text).Put(text, style)
}
