package node

import (
	"cmp"
	"context"
	"fmt"

	"lanset/internal/nearby"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/locate"
)

// Nearby is a table or a classroom, as its members describe it to strangers.
type Nearby = nearby.Table

func (k Kind) describe(tables []discovery.Found) (list []Nearby) {
	for _, t := range tables {
		list = append(list, Nearby{
			Name: t.Name, Addr: t.Addrs[0].String(), Addrs: t.Addrs, ID: t.ID,
			Room: t.Kind == advert.Room, Locked: t.Gate.Locked,
			Mode: t.Mode, Way: t.Way, Phase: t.Phase, Seats: t.Seats, Problem: k.problem(t.Advert),
		})
	}
	return list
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
		for found := range discovery.Browse(ctx, cfg.address().Addr(), string(k)) {
			latest.Put(lists, k.describe(found))
		}
	}()
	return lists, nil
}
