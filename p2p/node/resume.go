package node

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/engine/seats"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/store"
)

// lockWait is longer than Unfinished, in another process, holds a session's lock.
const lockWait = 50 * time.Millisecond

// Unfinished names the table that Resume would return to.
func (k Kind) Unfinished(dataDir string) (name string, ok bool) {
	for _, entry := range k.sessions(dataDir) {
		if entry.Damage != nil {
			continue
		}
		if slot, err := entry.Open(); err == nil {
			slot.Close()
			return seats.Clean(slot.Ticket.Table, 200), true
		}
	}
	return "", false
}

// Resume returns to the last played session in DataDir that no other process
// holds; one played as Name comes first. It needs no password. It does not
// wait for the table: the seat is back once the Snapshot is Ready.
func (c Launcher[V, A, N]) Resume() (*Session[V, A, N], error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	entries := c.sessions(c.DataDir)
	rank := func(e store.Entry) int {
		if playedAs(e.Ticket, c.Name) {
			return 0
		}
		return 1
	}
	if c.Name != "" {
		slices.SortStableFunc(entries, func(a, b store.Entry) int { return rank(a) - rank(b) })
	}

	return c.resume(entries)
}

// ResumeOrHost returns to Name's unfinished table of that name, if it can, and otherwise opens one.
func (c Launcher[V, A, N]) ResumeOrHost(name string) (*Session[V, A, N], error) {
	s, err := c.resume(slices.DeleteFunc(c.sessions(c.DataDir), func(e store.Entry) bool {
		return e.Ticket.Table != name || e.Ticket.Offline != c.Offline || !playedAs(e.Ticket, c.Name)
	}))
	if err != nil {
		return c.Host(name)
	}
	return s, nil
}

// resume takes the first session that opens.
func (c Launcher[V, A, N]) resume(entries []store.Entry) (*Session[V, A, N], error) {
	var damage error
	for _, entry := range entries {
		s, err := c.reopen(entry)
		if err != nil {
			if !errors.Is(err, store.ErrBusy) {
				damage = cmp.Or(damage, err)
			}
			continue
		}
		l := s.loop
		c.Listen = cmp.Or(c.Listen, lan.KeepToLoopback(l.slot.Ticket.Listen))
		c.NoMDNS = c.NoMDNS || l.slot.Ticket.NoMDNS
		if err := l.connect(c.Config); err != nil {
			l.slot.Close()
			return nil, err
		}
		if damage != nil {
			l.warn("a later game was passed over: " + damage.Error())
		}
		l.start()
		return s, nil
	}
	switch {
	case damage != nil:
		return nil, damage
	case len(entries) > 0:
		return nil, errors.New("the unfinished game is being played by another lanset on this machine")
	}
	return nil, fmt.Errorf("there is no unfinished game in %s", c.DataDir)
}

// sessions lists this kind's, and those whose ticket cannot say, the last played first.
func (k Kind) sessions(dataDir string) []store.Entry {
	return slices.DeleteFunc(store.List(dataDir), func(e store.Entry) bool {
		return e.Damage == nil && Kind(e.Ticket.Game) != k
	})
}

func (c Launcher[V, A, N]) reopen(entry store.Entry) (s *Session[V, A, N], err error) {
	slot, err := entry.Open()
	if errors.Is(err, store.ErrBusy) {
		time.Sleep(lockWait)
		slot, err = entry.Open()
	}
	if err != nil {
		return nil, err
	}
	if err = slot.Damage; err == nil {
		if s, err = c.newSession(slot, c.Game.Resume); err != nil {
			err = fmt.Errorf("cannot resume %s: %w", slot.JournalPath(), err)
		}
	}
	if err != nil {
		slot.Close()
		return nil, fmt.Errorf("%w (the file is kept)", err)
	}
	s.loop.resumed = true
	return s, nil
}
