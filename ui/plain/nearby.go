package plain

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/engine/seats"
	"lanset/internal/nearby"

	"lanset/ui"
	"lanset/ui/internal/phrase"
)

const (
	// lookFor is how long a first look may take before "no tables" is believed.
	lookFor = 2 * time.Second
	// maxTables bounds the tables that are numbered and read out in one visit home.
	maxTables = 100
)

// A finder holds the tables heard of. As with cards, a number is never handed on.
type finder struct {
	lists  <-chan []nearby.Table
	err    error // why it is not possible to look
	began  time.Time
	stop   func()
	keys   []string // table n is keys[n-1]
	tables []nearby.Table
}

func (n *finder) number(t nearby.Table) int { return slices.Index(n.keys, ui.Key(t)) + 1 }

func (m *menu) sayTables(tables []nearby.Table) {
	for _, t := range tables {
		about := phrase.Join(", ", t.Name, strings.Join(ui.About(t), ", "), phrase.If(t.Locked, "has a password"))
		m.sayf("Table %d: %s.", m.nearby.number(t), about)
	}
}

// take returns the tables not heard of before.
func (n *finder) take(found []nearby.Table, open bool) (fresh []nearby.Table) {
	if n.tables = nil; !open {
		n.lists = nil
	}
	for _, t := range found {
		if n.number(t) == 0 && len(n.keys) < maxTables {
			n.keys, fresh = append(n.keys, ui.Key(t)), append(fresh, t)
		}
		if n.number(t) > 0 {
			n.tables = append(n.tables, t)
		}
	}
	slices.SortFunc(n.tables, func(a, b nearby.Table) int { return n.number(a) - n.number(b) })
	return fresh
}

// matching gives a look that has only just begun the time to find the tables that some text means.
func (n *finder) matching(text string, wait bool) []nearby.Table {
	for deadline := time.After(lookFor - time.Since(n.began)); ; {
		found := meant(n.tables, text, func(t nearby.Table) (string, string) { return t.Name, strconv.Itoa(n.number(t)) })
		if len(found) > 0 || !wait || n.lists == nil {
			return found
		}
		select {
		case found, open := <-n.lists:
			n.take(found, open)
		case <-deadline:
			wait = false
		}
	}
}

func (m *menu) list() {
	n := &m.nearby
	m.sayTables(n.matching("", true))
	switch {
	case n.err != nil:
		m.sayf("Cannot look for tables: %v. Type join and a player's address.", n.err)
	case len(n.tables) == 0:
		m.say("No tables nearby. Type host, or join and a player's address. The command lanset doctor checks the network.")
	}
}

func (m *menu) join(text string, watch bool) error {
	visit := ui.Visit{Table: nearby.Table{Name: text}, Player: m.player(), Watch: watch, As: seats.Unsure}
	isAddress := strings.ContainsAny(text, ".:")
	switch found := m.nearby.matching(text, !isAddress); {
	case len(found) == 1 && found[0].Problem != nil:
		return found[0].Problem
	case len(found) == 1:
		visit.Table = found[0]
	case len(found) > 1 || !isAddress:
		none := phrase.If(text != "" && len(m.nearby.tables) > 0, "No table "+text+" here.")
		m.say(phrase.Either(len(found) > 1, "Which table? Type its number.", none))
		m.list()
		return nil
	}
	m.sayf("Joining %s.", visit.Table.Name)
	return m.sit(m.enter(visit))
}
