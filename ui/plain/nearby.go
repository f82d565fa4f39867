package plain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/ui"
	"lanset/ui/internal/phrase"
)

const (
	// lookFor is how long a first look may take before "no tables" is believed.
	lookFor = 2 * time.Second
	// maxTables bounds the tables that are numbered and read out in one visit home.
	maxTables = 100
)

// nearby is the tables heard of. As with cards, a number is never handed on.
type nearby struct {
	updates chan sighting
	began   time.Time
	ids     []string // table n is ids[n-1]
	sighting
}

type sighting struct {
	tables []ui.Listing
	err    error // why it is not possible to look
}

// look browses in the background until the function that it returns is called.
func (n *nearby) look(ctx context.Context, tables ui.Tables) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	updates := make(chan sighting)
	*n = nearby{updates: updates, began: time.Now()}
	send := func(s sighting) {
		select {
		case updates <- s:
		case <-ctx.Done():
		}
	}
	go func() {
		if err := tables.Browse(ctx, func(found []ui.Listing) { send(sighting{tables: slices.Clone(found)}) }); err != nil {
			send(sighting{err: err})
		}
	}()
	return stop
}

func (n *nearby) number(table ui.Listing) int { return slices.Index(n.ids, table.ID) + 1 }

func (n *nearby) describe(t ui.Listing) string {
	return fmt.Sprintf("Table %d: %s.", n.number(t), phrase.Join(", ", t.Name, phrase.If(t.Classroom, "a class"), t.Rules,
		phrase.If(t.Players > 0, phrase.Count(t.Players, "player")), phrase.If(t.Playing, "playing"),
		phrase.If(t.Locked, "has a password"), t.Problem))
}

// take returns the tables not heard of before.
func (n *nearby) take(found sighting) (fresh []ui.Listing) {
	for _, table := range found.tables {
		if n.number(table) == 0 && len(n.ids) < maxTables {
			n.ids, fresh = append(n.ids, table.ID), append(fresh, table)
		}
	}
	found.tables = slices.DeleteFunc(found.tables, func(table ui.Listing) bool { return n.number(table) == 0 })
	slices.SortFunc(found.tables, func(a, b ui.Listing) int { return n.number(a) - n.number(b) })
	n.sighting = found
	return fresh
}

// await gives a look that has only just begun the time to find something.
func (n *nearby) await(ctx context.Context, enough func() bool) {
	deadline := time.After(lookFor - time.Since(n.began))
	for n.err == nil && !enough() {
		select {
		case found := <-n.updates:
			n.take(found)
		case <-deadline:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (m *menu) list(ctx context.Context) {
	n := &m.nearby
	n.await(ctx, func() bool { return len(n.tables) > 0 })
	for _, table := range n.tables {
		m.say(n.describe(table))
	}
	switch {
	case n.err != nil:
		m.sayf("Cannot look for tables: %v. Type join and a player's address.", n.err)
	case len(n.tables) == 0:
		m.say("No tables nearby. Type host, or join and a player's address. The command lanset doctor checks the network.")
	}
}

func (n *nearby) matching(text string) []ui.Listing {
	return meant(n.tables, text, func(t ui.Listing) (string, string) { return t.Name, strconv.Itoa(n.number(t)) })
}

func (m *menu) join(ctx context.Context, text string, watch bool) error {
	n := &m.nearby
	visit, isAddress := ui.Visit{Player: m.player(), Addr: text, Watch: watch}, strings.ContainsAny(text, ".:")
	n.await(ctx, func() bool { return isAddress || len(n.matching(text)) > 0 })
	switch found := n.matching(text); {
	case len(found) == 1 && found[0].Problem != "":
		return errors.New(found[0].Problem)
	case len(found) == 1:
		visit.ID, visit.Addr, text = found[0].ID, found[0].Addr, found[0].Name
	case len(found) > 1:
		m.say("Which table? Type its number.")
		m.list(ctx)
		return nil
	case !isAddress:
		if text != "" && len(n.tables) > 0 {
			m.sayf("No table %s here.", text)
		}
		m.list(ctx)
		return nil
	}
	m.sayf("Joining %s.", text)
	return m.sit(m.enter(ctx, visit, m.opts.Tables.Join))
}
