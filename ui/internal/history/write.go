package history

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"lanset/internal/csvsafe"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

const (
	// NoGames stands in for an empty history.
	NoGames = "No finished games yet. Play one, and it will be here."
	// The text form lists this many games and opponents; the others list all.
	textRows = 12
	barWidth = 24
	// DayForm is how a date is shown.
	DayForm = "2 Jan 2006"
)

func (r Report) totals() []string {
	parts := []string{phrase.Count(r.Games, "game"), phrase.Count(r.Wins, "win")}
	if r.RatedGames > 0 {
		parts = append(parts, fmt.Sprintf("rating %d", r.Rating))
	}
	if r.Fastest > 0 {
		parts = append(parts, "fastest set "+r.Fastest.String()+r.In)
	}
	return parts
}

// Line sums the history up for the home screen. It is empty with no games.
func (h *History) Line() string {
	if h.Report.Games == 0 {
		return ""
	}
	return strings.Join(h.Report.totals(), " · ")
}

// Outcome is "won", "lost", or "cut" for a game that was cut short.
func (g Row) Outcome() string {
	switch {
	case g.Short:
		return "cut"
	case g.Won:
		return "won"
	}
	return "lost"
}

// Record is wins, draws and losses.
func (o opponent) Record() string { return fmt.Sprintf("%d-%d-%d", o.Won, o.Drawn, o.Lost) }

// Charted returns the games whose reaction times may be compared.
func (r Report) Charted() (games []Row) {
	for _, g := range r.History {
		if g.Median > 0 && !g.Aided && g.Way == r.Timed {
			games = append(games, g)
		}
	}
	return games
}

func newest(games []Row, n int) []Row { return games[max(0, len(games)-n):] }

// Scaled is the length of a bar: at least 1 for any time at all.
func Scaled(value, longest Millis, room int) int {
	if value <= 0 || room <= 0 {
		return 0
	}
	return max(1, min(room, int((value*Millis(room)+longest/2)/longest)))
}

// Sentences tells the history with no chart or columns, for a screen reader.
func (h *History) Sentences() []string {
	r := h.Report
	if r.Games == 0 {
		return []string{NoGames}
	}
	lines := []string{strings.Join(r.totals(), ", ") + "."}
	for _, b := range r.Bests {
		lines = append(lines, fmt.Sprintf("Best time, %s: %s.", phrase.Midsentence(b.Name), b.Time))
	}
	for _, m := range r.Modes {
		line := fmt.Sprintf("%s: %s, %s", m.Name, phrase.Count(m.Games, "game"), phrase.Count(m.Wins, "win"))
		if m.scored {
			line += ", best score " + m.Best()
		}
		if m.Fastest > 0 {
			line += ", fastest set " + m.Fastest.String()
		}
		lines = append(lines, line+".")
	}
	if games := r.Charted(); len(games) > 0 {
		var times []string
		for _, g := range newest(games, 5) {
			times = append(times, g.Median.String())
		}
		lines = append(lines, "Median time for a set"+r.In+" in your latest games, oldest first: "+
			strings.Join(times, ", ")+".")
	}
	if r.Slowest != "" {
		lines = append(lines, "You are slowest to see sets where "+r.Slowest+".")
	}
	lines = append(lines, h.Advice()...)
	for _, o := range r.Opponents[:min(len(r.Opponents), textRows)] {
		lines = append(lines,
			fmt.Sprintf("Against %s, rated %d: won %d, drew %d, lost %d.", o.Name, o.Rating, o.Won, o.Drawn, o.Lost))
	}
	return lines
}

// WriteText prints the history for a person to read.
func (h *History) WriteText(w io.Writer) error {
	r := h.Report
	if r.Games == 0 {
		_, err := fmt.Fprintln(w, NoGames)
		return err
	}
	lines := []string{strings.Join(r.totals(), ", ")}
	add := func(format string, args ...any) {
		lines = append(lines, strings.TrimRight(fmt.Sprintf(format, args...), " "))
	}
	if len(r.Bests) > 0 {
		add("\nBest times")
	}
	for _, b := range r.Bests {
		add("  %-30s %8s  %s", b.Name, b.Time, b.Ended.Local().Format(DayForm))
	}
	add("\n%-24s %5s %5s %10s %8s %8s", "By mode", "games", "wins", "best score", "fastest", "median")
	for _, m := range r.Modes {
		add("  %-22s %5d %5d %10s %8s %8s", m.Name, m.Games, m.Wins, m.Best(), m.Fastest, m.Median)
	}
	if len(r.Opponents) > 0 {
		add("\n%-24s %7s  %s", "Opponents", "rating", "won-drawn-lost")
	}
	for _, o := range r.Opponents[:min(len(r.Opponents), textRows)] {
		add("  %s %7d  %s", paint.Pad(o.Name, 22), o.Rating, o.Record())
	}

	add("\nLatest games, with the median time to see a set")
	longest, titleWidth := Millis(0), 14
	for _, g := range newest(r.History, textRows) {
		longest, titleWidth = max(longest, g.Median), max(titleWidth, len(g.Title))
	}
	for _, g := range newest(r.History, textRows) {
		add("  %11s  %-*s %-4s %8s %8s  %s", g.Ended.Local().Format(DayForm), titleWidth, g.Title, g.Outcome(),
			phrase.Count(g.Sets, "set"), g.Median, strings.Repeat("#", Scaled(g.Median, longest, barWidth)))
	}
	if r.Median > 0 {
		add("\nMedian time by kind of set%s", r.In)
		for _, k := range r.Kinds {
			add("  %-33s %8s %8s  %s", k.Name, phrase.Count(k.Sets, "set"), k.Median,
				strings.Repeat("#", Scaled(k.Median, r.LongestKind(), barWidth)))
		}
	}
	if r.Slowest != "" {
		add("You are slowest to see sets where %s.", r.Slowest)
	}
	if advice := h.Advice(); len(advice) > 0 {
		add("\nCoach, whose drill is on the home screen\n  %s", strings.Join(advice, "\n  "))
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

// LongestKind is the median of the slowest kind of set.
func (r Report) LongestKind() (longest Millis) {
	for _, k := range r.Kinds {
		longest = max(longest, k.Median)
	}
	return longest
}

// WriteJSON prints every figure as one object on one line.
func (h *History) WriteJSON(w io.Writer) error {
	r := h.Report
	r.Skipped = append([]string{}, h.skipped...)
	return json.NewEncoder(w).Encode(r)
}

// WriteCSV prints one row for each game, oldest first.
func (h *History) WriteCSV(w io.Writer) error {
	rows := [][]string{{
		"ended", "table", "mode", "rules", "daily", "won", "score", "sets", "wrong",
		"took_ms", "fastest_set_ms", "median_set_ms", "aided", "rating", "opponents",
	}}
	// An empty cell keeps a game with no time out of a spreadsheet's averages.
	ms := func(m Millis) string {
		if m == 0 {
			return ""
		}
		return strconv.FormatInt(int64(m), 10)
	}
	for _, g := range h.Report.History {
		rows = append(rows, []string{
			g.Ended.Format(time.RFC3339), csvsafe.Text(g.Table), string(g.Mode), csvsafe.Text(g.Rules), csvsafe.Text(g.Daily),
			strconv.FormatBool(g.Won), strconv.Itoa(g.Score), strconv.Itoa(g.Sets), strconv.Itoa(g.Wrong),
			ms(g.Took), ms(g.Fastest), ms(g.Median), strconv.FormatBool(g.Aided), strconv.Itoa(g.Rating),
			csvsafe.Text(strings.Join(g.Opponents, ", ")),
		})
	}
	_, err := w.Write(csvsafe.Encode(rows))
	return err
}
