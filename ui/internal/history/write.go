package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/internal/csvsafe"
	"lanset/ui/internal/phrase"
)

const (
	// NoGames stands in for an empty history.
	NoGames = "No finished games yet. Play one, and it will be here."
	// The text form lists this many games and opponents; the others list all.
	textRows = 12
	barWidth = 20
)

// summary is empty with no games.
func (h *History) summary(between string) string {
	return phrase.If(h.Games > 0, phrase.Join(between, phrase.Count(h.Games, "game"), phrase.Count(h.Wins, "win"),
		phrase.If(h.RatedGames > 0, fmt.Sprint("rating ", h.Rating)),
		phrase.If(h.Fastest > 0, "fastest set "+h.Fastest.String()+h.In)))
}

// Line sums the history up for the home screen. It is empty with no games.
func (h *History) Line() string { return h.summary(" · ") }

// Outcome is "won", "lost", or "cut" for a game that was cut short.
func (g Game) Outcome() string {
	switch {
	case g.Short:
		return "cut"
	case g.Won:
		return "won"
	}
	return "lost"
}

// Charted returns the games whose reaction times may be compared.
func (h *History) Charted() (games []Game) {
	for _, g := range h.Played {
		if g.Median > 0 && !g.Aided && g.Way == h.Timed {
			games = append(games, g)
		}
	}
	return games
}

func newest(games []Game, n int) []Game { return games[max(0, len(games)-n):] }

// Scaled is the length of a bar: at least 1 for any time at all.
func Scaled(value, longest Millis, room int) int {
	if value <= 0 || room <= 0 {
		return 0
	}
	return max(1, min(room, int((value*Millis(room)+longest/2)/longest)))
}

// Sentences tells the history with no chart or columns, for a screen reader.
func (h *History) Sentences() []string {
	if h.Games == 0 {
		return []string{NoGames}
	}
	lines := []string{h.summary(", ") + "."}
	for _, b := range h.Bests {
		lines = append(lines, fmt.Sprintf("Best time, %s: %s.", phrase.Midsentence(b.Name), b.Time))
	}
	for _, m := range h.Modes {
		figures := phrase.Join(", ", phrase.Count(m.Games, "game"), phrase.Count(m.Wins, "win"),
			phrase.If(m.scored, "best score "+m.Best()), phrase.If(m.Fastest > 0, "fastest set "+m.Fastest.String()))
		lines = append(lines, m.Name+": "+figures+".")
	}
	if games := h.Charted(); len(games) > 0 {
		var times []string
		for _, g := range newest(games, 5) {
			times = append(times, g.Median.String())
		}
		lines = append(lines, "Median time for a set"+h.In+" in your latest games, oldest first: "+
			strings.Join(times, ", ")+".")
	}
	lines = slices.Concat(lines, phrase.List(h.slowSentence()), h.Advice())
	for _, o := range h.Opponents[:min(len(h.Opponents), textRows)] {
		lines = append(lines,
			fmt.Sprintf("Against %s, rated %d: won %d, drew %d, lost %d.", o.Name, o.Rating, o.Won, o.Drawn, o.Lost))
	}
	return lines
}

// Text lays the history out for a person to read.
func (h *History) Text() []string {
	lines := []string{cmp.Or(h.summary(", "), NoGames)}
	section := func(title string, t Table) {
		if len(t) > 1 {
			lines = append(append(lines, "", title), t.Lines()...)
		}
	}
	bar := func(value, longest Millis) string { return strings.Repeat("#", Scaled(value, longest, barWidth)) }
	section("Best times", h.BestsTable())
	section("By mode", h.ModesTable())
	section("Opponents", h.OpponentsTable()[:1+min(len(h.Opponents), textRows)])
	latest := newest(h.Played, textRows)
	section("Latest games, with the median time to see a set",
		GamesTable(latest, "", func(g Game) string { return bar(g.Median, Longest(latest)) }))
	if h.Median > 0 {
		kinds := Table{{"", " sets", " median", ""}}
		for _, k := range h.Kinds {
			kinds.add(k.Name, k.Sets, k.Median, bar(k.Median, h.LongestKind()))
		}
		section("Time by kind of set"+h.In, kinds)
	}
	lines = append(lines, phrase.List(h.slowSentence())...)
	if advice := h.Advice(); len(advice) > 0 {
		lines = append(append(lines, "", "Coach, whose drill is on the home screen"), advice...)
	}
	return lines
}

func (h *History) slowSentence() string {
	return phrase.If(h.Slowest != "", "You are slowest to see sets where "+h.Slowest+".")
}

// Longest is the longest median time of some games.
func Longest(games []Game) (longest Millis) {
	for _, g := range games {
		longest = max(longest, g.Median)
	}
	return longest
}

// LongestKind is the median of the slowest kind of set.
func (h *History) LongestKind() (longest Millis) {
	for _, k := range h.Kinds {
		longest = max(longest, k.Median)
	}
	return longest
}

// CSV has one row for each game, oldest first.
func (h *History) CSV() []byte {
	rows := Table{{
		"ended", "table", "mode", "rules", "daily", "won", "score", "sets", "wrong",
		"took_ms", "fastest_set_ms", "median_set_ms", "aided", "rating", "opponents",
	}}
	// An empty cell keeps a game with no time out of a spreadsheet's averages.
	ms := func(m Millis) string { return phrase.If(m != 0, fmt.Sprint(int64(m))) }
	for _, g := range h.Played {
		rows.add(g.Ended.Format(time.RFC3339), csvsafe.Text(g.Table), g.Mode, csvsafe.Text(g.Rules), csvsafe.Text(g.Daily),
			g.Won, g.Score, g.Sets, g.Wrong, ms(g.Took), ms(g.Fastest), ms(g.Median), g.Aided, g.Rating,
			csvsafe.Text(strings.Join(g.Opponents, ", ")))
	}
	return csvsafe.Encode(rows)
}
