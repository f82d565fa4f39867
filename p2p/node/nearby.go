package node

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"

	"lanset/internal/nearby"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/locate"
)

// Nearby is a table or a classroom, as its members describe it to strangers.
type Nearby = nearby.Table

func (k Kind) nearby(a advert.Advert, addrs []netip.AddrPort) Nearby {
	return Nearby{
		Name: a.Name, Addr: addrs[0].String(), Addrs: addrs, ID: a.ID,
		Room: a.Kind == advert.Room, Locked: a.Gate.Locked,
		Mode: a.Mode, Way: a.Way, Phase: a.Phase, Seats: a.Seats, Problem: k.problem(a),
	}
}

func (k Kind) problem(a advert.Advert) error {
	if err := a.Compatible(); err != nil || Kind(a.Game) == k {
		return err
	}
	return fmt.Errorf("that table plays %s, not %s", cmp.Or(a.Game, "Set"), cmp.Or(k, "Set"))
}

// Browse sends the tables nearby, sorted by name, whenever they change. A slow
// reader gets only the latest list. The channel closes after ctx ends.
func (k Kind) Browse(ctx context.Context, cfg Config) (<-chan []Nearby, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	if cfg.NoMDNS {
		return nil, locate.ErrNoMDNS
	}
	lists := make(chan []Nearby, 1)
	go func() {
		defer close(lists)
		for found := range discovery.Browse(ctx, cfg.address().Addr()) {
			var list []Nearby
			for _, f := range discovery.Playing(string(k), found) {
				list = append(list, k.nearby(f.Advert, f.Addrs))
			}
			latest.Put(lists, list)
		}
	}()
	return lists, nil
}
