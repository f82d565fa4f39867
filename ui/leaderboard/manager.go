package leaderboard

import (
	"fmt"
	"slices"
	"strings"

	"lanset/engine/seats"
	"lanset/internal/class"
	"lanset/ui/internal/shell"
)

// pick asks for a pupil, from a list in the order of their names.
func (s *screen) pick(title, except string, then func(name string), more ...shell.Item) {
	rows := slices.SortedFunc(slices.Values(s.board.Pupils), func(a, b class.Row) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	var items []shell.Item
	for _, row := range rows {
		place := string(row.Status)
		if row.Status == class.Seated {
			place = fmt.Sprint("table ", row.Table)
		}
		if row.Name != except {
			detail := fmt.Sprintf("%s, score %d", place, row.Score)
			items = append(items, shell.Item{Name: row.Name, Detail: detail, Run: func() { then(row.Name) }})
		}
	}
	if items = append(items, more...); len(items) == 0 {
		s.app.Tell(title, "There is nobody to choose.")
		return
	}
	s.app.Ask(shell.Menu{Title: title, Items: items})
}

func (s *screen) choose() {
	var removed []shell.Item
	for _, name := range s.board.Removed {
		removed = append(removed, shell.Item{Name: name, Detail: "removed: let them join again", Run: func() {
			s.do(name+" may join again.", class.Command{Do: class.Vouch, Pupil: name, On: true})
		}})
	}
	s.pick("Which pupil?", "", func(name string) {
		s.app.Ask(shell.Menu{Title: name, Items: []shell.Item{
			answer("n", "give them a new name", func() { s.rename(name) }),
			answer("t", "move them to another table", func() { s.move(name) }),
			answer("m", "merge this row into another of the same pupil", func() { s.merge(name) }),
			answer("x", "remove them from the class", func() {
				s.do(name+" is removed, until you let them back with p.", class.Command{Do: class.Remove, Pupil: name})
			}),
		}})
	}, removed...)
}

func (s *screen) rename(name string) {
	typed := name
	s.app.Fill(&shell.Form{
		Title: "Rename " + name, Verb: "rename",
		Fields: func() []shell.Field { return []shell.Field{{Label: "Name", Text: &typed, Limit: seats.MaxName}} },
		Submit: func() error { return s.submit(class.Command{Do: class.Rename, Pupil: name, Name: typed}) },
	})
}

func (s *screen) move(name string) {
	var items []shell.Item
	offer := func(number int, detail string) {
		items = append(items, shell.Item{Name: fmt.Sprint("Table ", number), Detail: detail, Run: func() {
			s.do(fmt.Sprintf("%s goes to table %d.", name, number), class.Command{Do: class.Move, Pupil: name, Table: number})
		}})
	}
	next := 1
	for _, t := range s.board.Tables {
		offer(t.Number, fmt.Sprintf("%d seated, %s", t.Pupils, t.Phase))
		next = max(next, t.Number+1)
	}
	offer(next, "a new table")
	s.app.Ask(shell.Menu{Title: "Move " + name + " to", Items: items})
}

func (s *screen) merge(name string) {
	s.pick("Merge "+name+" into", name, func(into string) {
		s.do(into+" now has the games of both.", class.Command{Do: class.Merge, Pupil: name, Into: into})
	})
}
