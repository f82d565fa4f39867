package node

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/locate"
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

// Rejoin takes back the seat that cfg.DataDir had at a table, under cfg.Name if
// that is set, after a crash or a goodbye. It needs no address and no password. Join does the same by itself.
func (k Kind) Rejoin(ctx context.Context, cfg Config, driver Driver, table consensus.ID) (*Node, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	l, err := k.reopenSeat(ctx, cfg, driver, func(t store.Ticket) bool {
		return slices.Contains(t.IDs, fmt.Sprintf("%x", table)) && (cfg.Name == "" || playedAs(t, cfg.Name))
	})
	if err != nil {
		return nil, err
	}
	return l.awaitReturn(ctx, consensus.ID{})
}

// rejoinAt is Rejoin for a table that has answered, and a player known by name.
func (k Kind) rejoinAt(ctx context.Context, cfg Config, driver Driver, a advert.Advert, addr netip.AddrPort) (*Node, error) {
	l, err := k.reopenSeat(ctx, cfg, driver, func(t store.Ticket) bool {
		// The salt, unlike the ID, outlasts a split.
		return t.Gate.Salt == a.Gate.Salt && playedAs(t, cfg.Name)
	})
	if err != nil {
		return nil, err
	}
	l.replica.Follow(a.Member)
	l.network.mesh.Introduce(a.Member, []netip.AddrPort{addr})
	return l.awaitReturn(ctx, a.ID)
}

func playedAs(t store.Ticket, name string) bool {
	name = locate.Fold(name)
	return locate.Fold(t.Player) == name || t.Renamed != "" && locate.Fold(t.Renamed) == name
}

// reopenSeat resumes the latest session that fits and that nobody else is playing.
func (k Kind) reopenSeat(ctx context.Context, cfg Config, driver Driver, fits func(store.Ticket) bool) (*loop, error) {
	for _, entry := range store.ListWithSeats(cfg.DataDir) {
		ticket, err := entry.Ticket()
		if err != nil || Kind(ticket.Game) != k || ticket.Offline || !fits(ticket) || entry.IsCopy(ticket) || twinAnswers(ctx, cfg, ticket) {
			continue
		}
		l, ticket, err := reopen(cfg, driver, entry)
		if err != nil {
			continue // it is busy or damaged, and a new seat is better than none
		}
		if l.replica.Watching() {
			l.slot.Close()
			continue
		}
		ticket.Listen, ticket.NoMDNS = cfg.Listen, cfg.NoMDNS
		if err := l.connect(ticket, cfg.Faults); err != nil {
			l.slot.Close()
			return nil, err
		}
		return l, nil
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
	err := ask(ctx, cfg, lan.Zoned(own), func(a advert.Advert) bool { return fmt.Sprintf("%x", a.Member) == ticket.Key }).Err
	return err == nil || errors.Is(err, hello.ErrNoUDP)
}

// awaitReturn starts a resumed peer, and waits until it is back at the table of that ID.
func (l *loop) awaitReturn(ctx context.Context, table consensus.ID) (*Node, error) {
	n := l.start()
	p, err := awaitSeat(ctx, l.joining)
	for giveUp := time.After(followWithin); err == nil && table != (consensus.ID{}) && p.Link.ID != table; {
		select {
		case p = <-l.joining:
		case <-giveUp:
			err = ErrNoSeat // the table split, and our seat is in the other half
		}
	}
	if ownStatus(p.Link) == game.Out || p.Link.Halted != nil {
		err = ErrNoSeat
	}
	if err != nil {
		_ = n.Suspend() // the first error says more
		return nil, err
	}
	return n, nil
}

func ownStatus(link consensus.Info) game.Status {
	if link.Self < 0 {
		return game.Left
	}
	return link.Peers[link.Self].Status
}
