package leaderboard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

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
	tables := s.tables(w)
	h -= 5 + tables.GetRowCount()

	rows.AddItem(lines(s.head(w)), 3, 0, false)
	body := rows
	if s.board.WebURL != "" && len(s.board.Games) == 0 && !s.some("playing") && !theme.ASCII && w >= leastColumn+codeWidth && 2*h >= codeWidth {
		body, w = shell.Rows(), w-codeWidth-1
		code := s.app.Drawn(func(c paint.Canvas) { qr.Draw(c, s.board.WebURL) })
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
	status := paint.Styled(s.prompt(), theme.Text)
	if s.board.Warning != "" {
		status = paint.Styled(s.board.Warning, theme.Bad)
	}
	rows.AddItem(tables, tables.GetRowCount(), 0, false).AddItem(lines(cmp.Or(s.message, status)), 1, 0, false)
}

// head is three lines: the class, how to join it, and its rules.
func (s *screen) head(width int) string {
	b, theme, here := s.board, &s.app.Theme, 0
	for _, row := range b.Pupils {
		if row.Status == "seated" {
			here++
		}
	}
	facts := fmt.Sprintf("  %d seated · tables of %d · chat %s", here, b.Size, onOff(!b.Rules.NoChat))

	// The address always works, so it is the part that must never be cut off.
	command, password := "lanset join "+b.Addr, ""
	if b.Locked {
		password = " --password …"
	}
	if b.WebURL != "" {
		command = b.WebURL + "   or   " + command
	} else if byName := "lanset join " + shellWord(b.Name) + password + "   or   " + command; b.ByName && paint.Width(byName+password) <= width {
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

func (s *screen) some(phase string) bool {
	return slices.ContainsFunc(s.board.Tables, func(t Table) bool { return t.Phase == phase })
}

// prompt says what the class is waiting for from the teacher.
func (s *screen) prompt() string {
	var waits []string
	for _, t := range s.board.Tables {
		if t.Phase == "paused" {
			waits = append(waits, fmt.Sprintf("Table %d waits for %s.", t.Number, phrase.Some(s.board.Waiting[t.Number], 4)))
		}
	}
	some := s.some
	busy := some("playing") || some("starting")
	switch {
	case len(waits) > 0:
		return strings.Join(waits, " ") + " Press m to move on."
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

// tables shows each table's progress.
func (s *screen) tables(width int) *tview.Table {
	grid, c, across := tview.NewTable(), &s.app.Theme, max(1, (width+1)/chipWidth)
	for i, t := range s.board.Tables[:min(len(s.board.Tables), maxChipRows*across)] {
		text, style := t.Phase, c.Dim
		switch t.Phase {
		case "lobby":
			text = fmt.Sprintf("%d/%d", t.Pupils, s.board.Size)
		case "playing":
			text, style = fmt.Sprintf("deck %d", t.Deck), c.Good
		case "away", "paused":
			style = c.Bad
		}
		name := fmt.Sprintf("Table %d ", t.Number)
		grid.SetCellSimple(i/across, i%across, paint.Styled(name, c.Text)+paint.Styled(paint.Pad(text, chipWidth-1-len(name)), style))
	}
	return grid
}

func medal(c *paint.Theme, row Row) tcell.Style {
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

func (s *screen) column(rows []Row, width, pitch int) *tview.Table {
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
		bar, place := "", row.Status
		if barWidth >= 4 && row.Score > 0 {
			bar = strings.Repeat("█", max(1, barWidth*row.Score/max(row.Score, s.board.Pupils[0].Score)))
		}
		switch row.Status {
		case "seated":
			place = strconv.Itoa(row.Table)
		case "joining":
			place = "…"
		}
		set(1+i*pitch, medal(theme, row), strconv.Itoa(row.Rank), row.Name, strconv.Itoa(row.Score), bar, fmt.Sprintf("%4d %5s", row.Wins, place))
	}
	return table
}
