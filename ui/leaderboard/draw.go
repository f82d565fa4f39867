package leaderboard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/internal/class"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/qr"
	"lanset/ui/internal/shell"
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

// bigDigits are three pixels wide and five tall, so the back row can read them.
var bigDigits = map[rune]string{
	'0': "### #.# #.# #.# ###", '1': ".#. ##. .#. .#. ###", '2': "### ..# ### #.. ###", '3': "### ..# ### ..# ###",
	'4': "#.# #.# ### ..# ..#", '5': "### #.. ### ..# ###", '6': "### #.. ### #.# ###", '7': "### ..# ..# ..# ..#",
	'8': "### #.# ### #.# ###", '9': "### #.# ### ..# ###", '-': "... ... ### ... ...",
}

// layOut fills rows with the head, the podium if there is room, the ranking and the tables.
func (s *screen) layOut(rows *tview.Flex) {
	w, h := s.app.Size()
	w -= 2
	theme, pupils := &s.app.Theme, s.board.Pupils
	lines := func(markup string) *tview.TextView { return shell.NewText().SetWrap(false).SetText(markup) }
	tables, notes := s.tables(w), s.notes(w)
	h -= 4 + tables.GetRowCount() + len(notes)

	rows.AddItem(lines(s.head(w)), 3, 0, false)
	body := rows
	codeFits := !theme.ASCII && w >= leastColumn+codeWidth && 2*h >= codeWidth
	if s.board.Door.URL != "" && len(s.board.Games) == 0 && codeFits {
		body, w = shell.Rows(), w-codeWidth-1
		code := s.app.Drawn(func(c paint.Canvas) { qr.Draw(c, s.board.Door.URL) })
		rows.AddItem(tview.NewFlex().AddItem(body, 0, 1, false).AddItem(code, codeWidth+1, 0, false), 0, 1, false)
	}
	if len(pupils) == 0 {
		body.AddItem(shell.Centre(lines(paint.Styled("Waiting for pupils", theme.Dim)).SetTextAlign(tview.AlignCenter), 0, 1), 0, 1, false)
	} else {
		if pupils[0].Score > 0 && len(pupils) <= capacity(w, h-podiumRows) {
			body.AddItem(s.app.Drawn(func(c paint.Canvas) { drawPodium(c, pupils) }), podiumRows, 0, false)
			h -= podiumRows
		}
		body.AddItem(s.ranking(w, h), 0, 1, false)
	}
	rows.AddItem(tables, tables.GetRowCount(), 0, false).AddItem(lines(strings.Join(notes, "\n")), len(notes), 0, false)
}

// notes are the lines at the foot: what the class found hard, any warning, and what to do next.
func (s *screen) notes(width int) (notes []string) {
	b, theme := s.board, &s.app.Theme
	add := func(text string, style tcell.Style) {
		for _, line := range tview.WordWrap(tview.Escape(text), width) {
			notes = append(notes, paint.Styled(tview.Unescape(line), style))
		}
	}
	if len(b.Hard) > 0 && !b.Any(class.Playing) {
		add("Hard to see: sets where "+strings.Join(b.Hard, "; ")+".", theme.Dim)
	}
	if b.Warning != "" {
		add(b.Warning, theme.Bad)
	}
	return append(notes, cmp.Or(s.message, paint.Styled(s.prompt(), theme.Text)))
}

// head is three lines: the class, how to join it, and its rules.
func (s *screen) head(width int) string {
	b, theme, here := s.board, &s.app.Theme, 0
	for _, row := range b.Pupils {
		if row.Status == class.Seated {
			here++
		}
	}
	facts := fmt.Sprintf("  %d seated · tables of %d · chat %s", here, b.Size, onOff(b.Chat))
	facts += phrase.If(b.Locked, " · locked")

	// The address always works, so it is the part that must never be cut off.
	command, password := "lanset join "+b.Door.Addr, ""
	if b.Door.Password {
		password = " --password …"
	}
	if b.Door.URL != "" {
		command = b.Door.URL + "   or   " + command
	} else if byName := "lanset join " + shellWord(b.Name) + password + "   or   " + command; b.Door.ByName && paint.Width(byName+password) <= width {
		command = byName
	}
	b.Rules.NoChat = false // said above
	return paint.Styled(paint.Pad(b.Name, width-paint.Width(facts)), theme.Accent) + paint.Styled(facts+"\n", theme.Dim) +
		paint.Styled(command+password+"\n", theme.Warn) + theme.Heading(b.Rules.Summary(), width)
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

// tables shows each table's progress.
func (s *screen) tables(width int) *tview.Table {
	grid, c, across := tview.NewTable(), &s.app.Theme, max(1, (width+1)/chipWidth)
	for i, t := range s.board.Tables[:min(len(s.board.Tables), maxChipRows*across)] {
		text, style := string(t.Phase), c.Dim
		switch t.Phase {
		case class.Lobby:
			text = fmt.Sprintf("%d/%d", t.Pupils, s.board.Size)
		case class.Playing:
			text, style = fmt.Sprintf("%d%%", t.Percent), c.Good
		case class.Unheard, class.Paused:
			style = c.Bad
		}
		name := fmt.Sprintf("Table %d ", t.Number)
		grid.SetCellSimple(i/across, i%across, paint.Styled(name, c.Text)+paint.Styled(paint.Pad(text, chipWidth-1-len(name)), style))
	}
	return grid
}

func medal(c *paint.Theme, row class.Row) tcell.Style {
	switch {
	case row.Status == class.Away || row.Status == class.Left:
		return c.Dim
	case row.Score <= 0 || row.Rank > 3:
		return c.Text
	}
	return []tcell.Style{c.Warn, c.Accent, c.Good}[max(row.Rank, 1)-1]
}

func drawPodium(c paint.Canvas, pupils []class.Row) {
	best := pupils[:min(len(pupils), 3)]
	for i, row := range best {
		step, style := c.Sub(i*c.W/len(best), 1, c.W/len(best), c.H-1), medal(c.Theme, row)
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

// ranking is the current page of pupils, in as many columns as it takes.
func (s *screen) ranking(w, h int) tview.Primitive {
	pupils := s.board.Pupils
	if perPage := capacity(w, h); len(pupils) > perPage {
		first := s.page % ((len(pupils) + perPage - 1) / perPage) * perPage
		pupils = pupils[first:min(len(pupils), first+perPage)]
	}
	// Rows are spread out where there is room, which reads better from afar.
	pitch := 1
	if len(pupils) <= min(2, mostColumns(w))*((h-1)/2) {
		pitch = 2
	}
	tallest := (h - 1) / pitch
	columns := (len(pupils) + tallest - 1) / tallest
	all, width := tview.NewFlex(), (w+columnGap)/columns-columnGap
	for rows := range slices.Chunk(pupils, (len(pupils)+columns-1)/columns) {
		all.AddItem(s.column(rows, width, pitch), width, 0, false).AddItem(nil, columnGap, 0, false)
	}
	return all
}

func (s *screen) column(rows []class.Row, width, pitch int) *tview.Table {
	const numbers = 23 // the cells that all but the name and the bar take
	table, theme, nameWidth := tview.NewTable(), &s.app.Theme, 0
	for _, row := range s.board.Pupils {
		nameWidth = min(width-numbers, max(nameWidth, paint.Width(row.Name)))
	}
	barWidth := width - numbers - nameWidth
	set := func(y int, style tcell.Style, rank, name, score, bar, tail string) {
		shell.SetRow(table, y, shell.Cell(fmt.Sprintf("%3s ", rank), style), shell.Cell(paint.Pad(name, nameWidth), style),
			shell.Cell(fmt.Sprintf("%5s", score), style), shell.Cell(bar, style), shell.Cell(tail, theme.Dim).SetAlign(tview.AlignRight))
	}
	set(0, theme.Dim, "", "", "score", "", "wins table")
	for i, row := range rows {
		bar, place := "", string(row.Status)
		if barWidth >= 4 && row.Score > 0 {
			bar = strings.Repeat("█", max(1, barWidth*row.Score/max(row.Score, s.board.Pupils[0].Score)))
		}
		switch row.Status {
		case class.Seated:
			place = strconv.Itoa(row.Table)
		case class.Joining:
			place = "…"
		}
		set(1+i*pitch, medal(theme, row), strconv.Itoa(row.Rank), row.Name, strconv.Itoa(row.Score), bar, fmt.Sprintf("%4d %5s", row.Wins, place))
	}
	return table
}
