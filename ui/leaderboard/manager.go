package leaderboard

import (
	"fmt"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/shell"
)

// manager is the dialogs in which the teacher renames, moves, merges and removes pupils.
type manager struct {
	*screen
	class Manager
}

// pick asks for a pupil, from a list in the order of their names.
func (m manager) pick(title, except string, then func(name string)) {
	rows := slices.SortedFunc(slices.Values(m.board.Pupils), func(a, b Row) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	var items []shell.Item
	for _, row := range rows {
		place := row.Status
		if place == "seated" {
			place = fmt.Sprint("table ", row.Table)
		}
		if row.Name != except {
			items = append(items, shell.Item{Name: row.Name, Detail: fmt.Sprintf("%s, score %d", place, row.Score), Run: func() { then(row.Name) }})
		}
	}
	if len(items) == 0 {
		m.app.Tell(title, "There is nobody to choose.")
		return
	}
	m.app.Ask(shell.Menu{Title: title, Items: items})
}

func (m manager) choose() {
	m.pick("Which pupil?", "", func(name string) {
		action := func(key, detail string, run func(string)) shell.Item {
			return shell.Item{Name: key, Detail: detail, Key: keys.Letter(key, "", ""), Run: func() { run(name) }}
		}
		m.app.Ask(shell.Menu{Title: name, Items: []shell.Item{
			action("n", "give them a new name", m.rename),
			action("t", "move them to another table", m.move),
			action("m", "merge this row into another of the same pupil", m.merge),
			action("x", "remove them from the class", m.remove),
		}})
	})
}

func (m manager) rename(name string) {
	typed := name
	m.app.Fill(&shell.Form{
		Title: "Rename " + name, Verb: "rename",
		Fields: func() []shell.Field { return []shell.Field{{Label: "Name", Text: &typed, Limit: engine.MaxName}} },
		Submit: func() error {
			err := m.class.Rename(name, typed)
			if err == nil {
				m.app.Pop()
			}
			return err
		},
	})
}

func (m manager) move(name string) {
	var items []shell.Item
	offer := func(number int, detail string) {
		items = append(items, shell.Item{Name: fmt.Sprint("Table ", number), Detail: detail, Run: func() {
			m.say(fmt.Sprintf("%s goes to table %d.", name, number), m.class.Move(name, number))
		}})
	}
	next := 1
	for _, t := range m.board.Tables {
		offer(t.Number, fmt.Sprintf("%d seated, %s", t.Pupils, t.Phase))
		next = max(next, t.Number+1)
	}
	offer(next, "a new table")
	m.app.Ask(shell.Menu{Title: "Move " + name + " to", Items: items})
}

func (m manager) merge(name string) {
	m.pick("Merge "+name+" into", name, func(into string) {
		m.say(fmt.Sprintf("%s now has the games of %s too.", into, name), m.class.Merge(name, into))
	})
}

func (m manager) remove(name string) {
	m.say(name+" is removed. Their games are kept, and joining again brings them back.", m.class.Remove(name))
}
