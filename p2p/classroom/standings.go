package classroom

import (
	"cmp"
	"slices"

	"lanset/internal/class"
	"lanset/internal/pattern"
)

// marks returns every pupil's every game, and their totals.
func (l *lesson) marks() (games []class.Game, totals map[*entry]class.Tally) {
	pupils, played, totals := map[int]*entry{}, map[*entry]int{}, map[*entry]class.Tally{}
	for _, e := range l.Pupils {
		pupils[e.Serial], totals[e] = e, e.Past
	}
	for _, g := range l.all() {
		mode := decodeRules(g.Rules).Way().ID
		for _, m := range g.marks() {
			if e := pupils[m.Pupil]; e != nil {
				played[e]++
				m.Name, m.Number, m.Mode = e.Name, e.Past.Games+played[e], mode
				games, totals[e] = append(games, m), totals[e].Plus(m.Tally)
			}
		}
	}
	return games, totals
}

func (l *lesson) standings() class.Standings {
	rules := decodeRules(l.Rules)
	rules.NoChat = l.NoChat
	games, totals := l.marks()
	s := class.Standings{
		Size: l.Size, Mode: rules.Mode, Rules: rules, Chat: !l.NoChat, Locked: l.Locked,
		Paused: l.Paused, Dismissed: l.Dismissed, Games: games, Hard: l.hard(),
		Pupils: []class.Row{}, Tables: []class.Table{},
		Reclaims: names(those(l.Pupils, func(e *entry) bool { return len(l.askers(e)) > 0 })),
		Removed:  names(those(l.Pupils, func(e *entry) bool { return e.Removed })),
	}
	for _, e := range l.Pupils {
		row := class.Row{Name: e.Name, Status: l.status(e), Tally: totals[e]}
		if g := l.table(e); g != nil && !e.Left {
			row.Table = g.Number
		}
		if leftNothing := e.Left && row.Tally == (class.Tally{}); !leftNothing && !e.Removed {
			s.Pupils = append(s.Pupils, row)
		}
	}
	slices.SortStableFunc(s.Pupils, func(a, b class.Row) int { return cmp.Or(b.Score-a.Score, a.Table-b.Table) })
	for i, row := range s.Pupils {
		s.Pupils[i].Rank = 1 + slices.IndexFunc(s.Pupils, func(best class.Row) bool { return best.Score == row.Score })
	}
	for _, g := range l.Tables {
		if t := l.progress(g); t.Pupils > 0 {
			s.Tables = append(s.Tables, t)
		}
	}
	return s
}

func names(pupils []*entry) []string {
	list := []string{}
	for _, e := range pupils {
		list = append(list, e.Name)
	}
	return list
}

func (l *lesson) status(e *entry) class.Status {
	switch {
	case e.Left:
		return class.Left
	case !l.present(e):
		return class.Away
	case !e.sees.Ready:
		return class.Joining
	}
	return class.Seated
}

func (l *lesson) progress(g *group) class.Table {
	members, sheet := l.members(g), g.latest()
	t := class.Table{
		Number: g.Number, Phase: class.Lobby, Pupils: len(members), Deck: sheet.Deck, Percent: int(sheet.Percent),
		Waiting: names(l.awaited(g)),
	}
	switch {
	case g.finished() || g.Ended && !g.begun():
		t.Phase = class.Over
	case len(l.at(g)) == 0:
		t.Phase, t.Waiting = class.Unheard, names(members)
	case len(t.Waiting) > 0 || l.Paused && g.begun():
		t.Phase = class.Paused
	case g.begun():
		t.Phase = class.Playing
	case g.Go:
		t.Phase = class.Starting
	}
	return t
}

// hard names the kinds of set that the class as a whole was slow to see, or missed.
func (l *lesson) hard() []string {
	var all scoresheet
	for _, g := range l.all() {
		for _, sheet := range g.Games {
			all.Finds, all.Missed = append(all.Finds, sheet.Finds...), append(all.Missed, sheet.Missed...)
		}
	}
	kinds := []string{}
	for _, p := range pattern.Rank(all.Finds, all.Missed) {
		if p.Weak {
			kinds = append(kinds, p.Name)
		}
	}
	return kinds
}
