package leaderboard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/paint"
)

const (
	leastWidth, leastHeight = 60, 14
	// leastColumn holds a rank, a name of useful length, a score and a table.
	leastColumn = 36
	columnGap   = 3
	podiumRows  = 8
	chipWidth   = 19
	// maxChipRows keeps a very large class's tables from crowding out its pupils.
	maxChipRows = 3
)

// bigDigits are three pixels wide and five tall, so the back row can read them.
var bigDigits = map[rune]string{
	'0': "### #.# #.# #.# ###", '1': ".#. ##. .#. .#. ###", '2': "### ..# ### #.. ###", '3': "### ..# ### ..# ###",
	'4': "#.# #.# ### ..# ..#", '5': "### #.. ### ..# ###", '6': "### #.. ### #.# ###", '7': "### ..# ..# ..# ..#",
	'8': "### #.# ### #.# ###", '9': "### #.# ### ..# ###", '-': "... ... ### ... ...",
}

func (s *screen) draw(whole paint.Canvas) {
	whole.Fill(whole.Text)
	if whole.W < leastWidth || whole.H < leastHeight {
		whole.Paragraph(0, fmt.Sprintf("Make this window at least %dx%d. The class goes on.", leastWidth, leastHeight), whole.Warn)
		return
	}
	c := whole.Sub(1, 0, whole.W-2, whole.H)
	s.drawHead(c)
	s.drawFoot(c)
	chipRows := s.drawTables(c.Sub(0, 3, c.W, c.H-5))
	body := c.Sub(0, 3, c.W, c.H-5-chipRows)

	pupils := s.board.Pupils
	if len(pupils) == 0 {
		body.Centre(body.H/2, "Waiting for pupils", c.Dim)
	} else {
		if pupils[0].Score > 0 && len(pupils) <= capacity(body.W, body.H-podiumRows) {
			drawPodium(body.Sub(0, 0, body.W, podiumRows), pupils)
			body = body.Sub(0, podiumRows, body.W, body.H-podiumRows)
		}
		s.drawRanking(body)
	}
	if s.dialog != nil {
		s.dialog.draw(whole)
	}
}

func (s *screen) drawHead(c paint.Canvas) {
	b := s.board
	here := 0
	for _, row := range b.Pupils {
		if row.Status == "seated" {
			here++
		}
	}
	left := c.Right(0, fmt.Sprintf("%d seated · tables of %d · chat %s", here, b.Size, onOff(!b.Rules.NoChat)), c.Dim)
	c.Print(0, 0, paint.Fit(b.Name, left-2), c.Accent)

	// The address always works, so it is the part that must never be cut off.
	command, password := "lanset join "+b.Addr, ""
	if b.Locked {
		password = " --password …"
	}
	if byName := "lanset join " + shellWord(b.Name) + password + "   or   " + command; b.ByName && paint.Width(byName+password) <= c.W {
		command = byName
	}
	c.Print(0, 1, command+password, c.Warn)
	rules := b.Rules
	rules.NoChat = false // said above
	c.Heading(2, rules.Summary())
}

// shellWord quotes a name as every common shell accepts.
func shellWord(name string) string {
	if strings.ContainsAny(name, " '&|;<>()*?#") {
		return `"` + name + `"`
	}
	return name
}

func (s *screen) drawFoot(c paint.Canvas) {
	switch {
	case s.message != "" && s.failed:
		c.Print(0, c.H-2, s.message, c.Bad)
	case s.message != "":
		c.Print(0, c.H-2, s.message, c.Good)
	case s.board.Warning != "":
		c.Print(0, c.H-2, s.board.Warning, c.Bad)
	default:
		c.Print(0, c.H-2, s.prompt(), c.Text)
	}
	x := 0
	for _, k := range keys() {
		x = c.Print(x, c.H-1, string(k.press), c.Accent)
		x = c.Print(x+1, c.H-1, k.label, c.Dim) + 2
	}
}

// prompt says what the class is waiting for from the teacher.
func (s *screen) prompt() string {
	some := func(phase string) bool {
		return slices.ContainsFunc(s.board.Tables, func(t Table) bool { return t.Phase == phase })
	}
	busy := some("playing") || some("starting")
	switch {
	case busy && some("lobby"):
		return "Latecomers are waiting: press s to start their table."
	case busy:
		return ""
	case some("over"):
		return "The games are over: press s to play again, or r to reseat by score."
	case some("lobby"):
		return "Press s when everyone is here."
	}
	return ""
}

// drawTables fills the bottom of c, and returns how many lines it took.
func (s *screen) drawTables(c paint.Canvas) int {
	tables, across := s.board.Tables, (c.W+1)/chipWidth
	rows := min((len(tables)+across-1)/across, maxChipRows)
	for i, t := range tables[:min(len(tables), rows*across)] {
		text, style := t.Phase, c.Dim
		switch t.Phase {
		case "lobby":
			text = fmt.Sprintf("%d/%d", t.Pupils, s.board.Size)
		case "playing":
			text, style = fmt.Sprintf("deck %d", t.Deck), c.Good
		case "away":
			style = c.Bad
		}
		chip := c.Sub(i%across*chipWidth, c.H-rows+i/across, chipWidth-1, 1)
		chip.Print(chip.Print(0, 0, fmt.Sprintf("Table %d ", t.Number), c.Text), 0, text, style)
	}
	return rows
}

func medal(c paint.Canvas, row Row) tcell.Style {
	switch {
	case row.Status == "away" || row.Status == "left":
		return c.Dim
	case row.Score <= 0 || row.Rank > 3:
		return c.Text
	}
	return []tcell.Style{c.Warn, c.Accent, c.Good}[max(row.Rank, 1)-1]
}

func drawPodium(c paint.Canvas, pupils []Row) {
	best := pupils[:min(len(pupils), 3)]
	for i, row := range best {
		step, style := c.Sub(i*c.W/len(best), 1, c.W/len(best), c.H-1), medal(c, row)
		score := strconv.Itoa(row.Score)
		for n, digit := range score {
			for y, pixels := range strings.Fields(bigDigits[digit]) {
				for x, pixel := range pixels {
					if pixel == '#' {
						step.Print((step.W-8*len(score)+2)/2+8*n+2*x, y, "  ", style.Reverse(true))
					}
				}
			}
		}
		step.Centre(5, paint.Fit(fmt.Sprintf("%d. %s", row.Rank, row.Name), step.W-2), style)
	}
}

func mostColumns(width int) int { return max(1, (width+columnGap)/(leastColumn+columnGap)) }

// capacity is how many pupils fit below the column headings.
func capacity(width, height int) int { return mostColumns(width) * (height - 1) }

func (s *screen) drawRanking(c paint.Canvas) {
	pupils, best := s.board.Pupils, s.board.Pupils[0].Score
	longestName := 0
	for _, row := range pupils {
		longestName = max(longestName, paint.Width(row.Name))
	}
	if perPage := capacity(c.W, c.H); len(pupils) > perPage {
		first := s.page % ((len(pupils) + perPage - 1) / perPage) * perPage
		pupils = pupils[first:min(len(pupils), first+perPage)]
	}
	// Rows are spread out where there is room, which reads better from afar.
	pitch := 1
	if len(pupils) <= min(2, mostColumns(c.W))*((c.H-1)/2) {
		pitch = 2
	}
	tallest := (c.H - 1) / pitch
	columns := (len(pupils) + tallest - 1) / tallest
	width := (c.W+columnGap)/columns - columnGap
	x := 0
	for rows := range slices.Chunk(pupils, (len(pupils)+columns-1)/columns) {
		drawColumn(c.Sub(x, 0, width, c.H), rows, pitch, best, longestName)
		x += width + columnGap
	}
}

func drawColumn(c paint.Canvas, rows []Row, pitch, best, longestName int) {
	const rankWidth, scoreWidth, tailWidth = 5, 6, 11
	nameWidth := min(c.W-rankWidth-scoreWidth-tailWidth, longestName)
	barWidth := c.W - rankWidth - nameWidth - scoreWidth - tailWidth - 1
	c.Print(rankWidth+nameWidth, 0, fmt.Sprintf("%*s", scoreWidth, "score"), c.Dim)
	c.Right(0, "wins table", c.Dim)
	for i, row := range rows {
		y, style := 1+i*pitch, medal(c, row)
		x := c.Print(0, y, fmt.Sprintf("%3d  %s%*d", row.Rank, paint.Pad(row.Name, nameWidth), scoreWidth, row.Score), style)
		if barWidth >= 4 && row.Score > 0 {
			c.Print(x+1, y, strings.Repeat("█", max(1, barWidth*row.Score/best)), style)
		}
		place := row.Status
		switch row.Status {
		case "seated":
			place = strconv.Itoa(row.Table)
		case "joining":
			place = "…"
		}
		c.Right(y, fmt.Sprintf("%4d %5s", row.Wins, place), c.Dim)
	}
}
