package p2p

import (
	"context"
	"errors"
	"net/netip"

	"lanset/consensus"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
)

// Nearby is a table or a classroom, as its members describe it to strangers. Its
// text is printable, but none of it is proven.
type Nearby struct {
	Name  string
	Addr  string           // the likeliest of Addrs
	Addrs []netip.AddrPort // of all its members
	ID    consensus.ID

	Room   bool // a classroom, which seats its pupils at tables
	Locked bool
	// A locked table does not tell these. Phase is "lobby", "playing" or "over".
	Mode, Phase string
	Seats       int

	// Problem is why it cannot be joined, such as who must upgrade.
	Problem error
}

func newNearby(a advert.Advert, addrs []netip.AddrPort) Nearby {
	return Nearby{
		Name: a.Name, Addr: addrs[0].String(), Addrs: addrs, ID: a.ID,
		Room: a.Kind == advert.Room, Locked: a.Gate.Locked,
		Mode: a.Mode, Phase: a.Phase, Seats: a.Seats, Problem: a.Compatible(),
	}
}

// Browse sends the tables nearby, sorted by name, whenever they change. A slow
// reader gets only the latest list. The channel closes after ctx ends.
func Browse(ctx context.Context, cfg Config) (<-chan []Nearby, error) {
	listen, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return nil, err
	}
	if cfg.NoMDNS {
		return nil, errors.New("--no-mdns turns off looking for tables: join by HOST:PORT")
	}
	out := make(chan []Nearby, 1)
	go func() {
		defer close(out)
		for found := range discovery.Browse(ctx, listen.Addr()) {
			list := make([]Nearby, len(found))
			for i, f := range found {
				list[i] = newNearby(f.Advert, f.Addrs)
			}
			select {
			case <-out:
			default:
			}
			out <- list
		}
	}()
	return out, nil
}
