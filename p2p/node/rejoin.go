package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/game"
	"lanset/engine/seats"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/store"
)

const (
	// twinWithin is how long a clone of this machine has to say that it is in our seat.
	twinWithin = time.Second
	// followWithin is how long a returning peer has to follow its table through a split.
	followWithin = 3 * time.Second
)

// ErrNoSeat is Rejoin's answer when the data folder has no seat to take back.
var ErrNoSeat = errors.New("this data folder has no seat at that table")

// Rejoin takes back the seat that DataDir had at a table, under Name if that is set, after
// a crash or a goodbye. It needs no address and no password. Join does the same by itself.
func (c Launcher[V, A, N]) Rejoin(ctx context.Context, table consensus.ID) (*Session[V, A, N], error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	return c.returnTo(ctx, hello.Greeting{}, func(t store.Ticket) bool {
		return slices.Contains(t.IDs, fmt.Sprintf("%x", table)) && (c.Name == "" || playedAs(t, c.Name))
	})
}

func playedAs(t store.Ticket, name string) bool {
	return seats.Alike(t.Player, name) || t.Renamed != "" && seats.Alike(t.Renamed, name)
}

// returnTo resumes the latest session that fits and that nobody else is playing, and waits until
// it is back. If a table has been found, that is the one that it must come to.
func (c Launcher[V, A, N]) returnTo(
	ctx context.Context, found hello.Greeting, fits func(store.Ticket) bool,
) (*Session[V, A, N], error) {
	c.mustSit = true
	for _, entry := range store.ListWithSeats(c.DataDir) {
		ticket := entry.Ticket
		ours := entry.Damage == nil && Kind(ticket.Game) == c.Kind && !ticket.Offline && fits(ticket)
		if !ours || entry.IsCopy() || twinAnswers(ctx, c.Config, ticket) {
			continue
		}
		s, err := c.reopen(entry)
		if err != nil {
			continue // it is busy or damaged, and a new seat is better than none
		}
		l := s.loop
		if l.replica.Watching() {
			l.slot.Close()
			continue
		}
		if err := l.connect(c.Config); err != nil {
			l.slot.Close()
			return nil, err
		}
		if found.Addr.IsValid() {
			l.replica.Follow(found.Member)
			l.network.mesh.Introduce(found.Member, found.Addr)
		}
		if err := l.awaitReturn(ctx, found.ID); err != nil {
			return nil, err
		}
		return s, nil
	}
	return nil, ErrNoSeat
}

// twinAnswers reports whether the ticket's key is in use on another machine, of
// which this one is a clone. Two that signed with one key would both be put out.
func twinAnswers(ctx context.Context, cfg Config, ticket store.Ticket) bool {
	own := ticket.Memory.Addr
	if !own.IsValid() || own.Addr().IsLoopback() || len(lan.InterfacesOf(own.Addr())) > 0 {
		return false // on this machine, the journal's lock tells
	}
	ctx, cancel := context.WithTimeout(ctx, twinWithin)
	defer cancel()
	isTwin := func(a advert.Advert) bool { return fmt.Sprintf("%x", a.Member) == ticket.Key }
	err := hello.Ask(ctx, cfg.address().Addr(), lan.Zoned(own), isTwin).Err
	return err == nil || errors.Is(err, hello.ErrNoUDP)
}

// awaitReturn starts a resumed peer, and waits until it is back at the table of that ID.
func (l *loop) awaitReturn(ctx context.Context, table consensus.ID) error {
	l.start()
	p, err := awaitSeat(ctx, l.joining)
	for giveUp := time.After(followWithin); err == nil && table != (consensus.ID{}) && p.Link.ID != table; {
		select {
		case p = <-l.joining:
		case <-giveUp:
			err = ErrNoSeat // the table split, and our seat is in the other half
		}
	}
	if stopped := p.Status() == game.Out || p.Link.Halted != nil; stopped && !errors.Is(err, driver.ErrMoved) {
		err = ErrNoSeat
	}
	if err != nil {
		_ = l.node.Suspend() // the first error says more
	}
	return err
}
