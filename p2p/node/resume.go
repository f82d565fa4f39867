package node

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/store"
)

// lockWait is longer than Unfinished, in another process, holds a session's lock.
const lockWait = 50 * time.Millisecond

// Unfinished names the table that Resume would return to.
func (k Kind) Unfinished(dataDir string) (name string, ok bool) {
	for _, entry := range k.sessions(dataDir) {
		ticket, err := entry.Ticket()
		if err != nil {
			continue
		}
		if slot, err := entry.Open(); err == nil {
			slot.Close()
			return ticket.Table, true
		}
	}
	return "", false
}

// Resume returns to the last played session in cfg.DataDir that no other process
// holds; one played as cfg.Name comes first. It needs no password. It does not
// wait for the table: the seat is back once the driver is Ready.
func (k Kind) Resume(cfg Config, driver Driver) (*Node, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	entries := k.sessions(cfg.DataDir)
	own := slices.DeleteFunc(slices.Clone(entries), func(e store.Entry) bool {
		ticket, err := e.Ticket()
		return err != nil || cfg.Name == "" || !playedAs(ticket, cfg.Name)
	})
	entries = append(own, slices.DeleteFunc(entries, func(e store.Entry) bool { return slices.Contains(own, e) })...)

	var damage error
	for _, entry := range entries {
		l, ticket, err := reopen(cfg, driver, entry)
		if err != nil {
			if !errors.Is(err, store.ErrBusy) {
				damage = cmp.Or(damage, err)
			}
			continue
		}
		ticket.Listen = cmp.Or(cfg.Listen, lan.KeepToLoopback(ticket.Listen))
		ticket.NoMDNS = ticket.NoMDNS || cfg.NoMDNS
		if err := l.connect(ticket, cfg.Faults); err != nil {
			l.slot.Close()
			return nil, err
		}
		if damage != nil {
			l.warn("a later game was passed over: " + damage.Error())
		}
		return l.start(), nil
	}
	switch {
	case damage != nil:
		return nil, damage
	case len(entries) > 0:
		return nil, errors.New("the unfinished game is being played by another lanset on this machine")
	}
	return nil, fmt.Errorf("there is no unfinished game in %s", cfg.DataDir)
}

// sessions lists this kind's, and those whose ticket cannot say, the last played first.
func (k Kind) sessions(dataDir string) []store.Entry {
	return slices.DeleteFunc(store.List(dataDir), func(e store.Entry) bool {
		ticket, err := e.Ticket()
		return err == nil && Kind(ticket.Game) != k
	})
}

func reopen(cfg Config, driver Driver, entry store.Entry) (*loop, store.Ticket, error) {
	slot, err := entry.Open()
	if errors.Is(err, store.ErrBusy) {
		time.Sleep(lockWait)
		slot, err = entry.Open()
	}
	if err != nil {
		return nil, store.Ticket{}, err
	}
	var l *loop
	ticket, err := slot.Ticket()
	if err == nil {
		if l, err = newLoop(cfg, driver, slot, driver.Resume); err != nil {
			err = fmt.Errorf("cannot resume %s: %w", slot.JournalPath(), err)
		}
	}
	if err != nil {
		slot.Close()
		return nil, store.Ticket{}, fmt.Errorf("%w (the file is kept)", err)
	}
	l.resumed = true
	return l, ticket, nil
}
