package node

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
)

// SeveralError is Find's answer when more than one table fits.
type SeveralError struct{ Tables []Nearby }

func (e *SeveralError) Error() string {
	const most = 8
	var choices []string
	for _, t := range e.Tables[:min(len(e.Tables), most)] {
		choices = append(choices, fmt.Sprintf("%q at %s", t.Name, t.Addr))
	}
	return fmt.Sprintf("%d tables fit, so choose one by name or address: %s", len(e.Tables), strings.Join(choices, ", "))
}

// Find looks up a table by its name in any letter case, or else by the name or the
// address of a machine that plays or watches there. An empty target means the only
// table nearby.
func (k Kind) Find(ctx context.Context, cfg Config, target string) (Nearby, error) {
	if err := cfg.Check(); err != nil {
		return Nearby{}, err
	}
	found, err := cfg.finder().Find(ctx, string(k), target)
	if err != nil {
		return Nearby{}, err
	}
	if len(found.Tables) == 0 {
		player, err := reachPlayer(ctx, cfg, found.Greeting)
		if err != nil {
			return Nearby{}, err
		}
		found.Tables = []discovery.Found{{Advert: player.Advert, Addrs: []netip.AddrPort{player.Addr}}}
	}
	fits := k.describe(found.Tables)
	joinable := slices.DeleteFunc(slices.Clone(fits), func(n Nearby) bool { return n.Problem != nil })
	if len(joinable) > 0 {
		fits = joinable
	}
	if len(fits) > 1 {
		return Nearby{}, &SeveralError{fits}
	}
	return fits[0], nil
}

// reachPlayer explains a handshake that failed. If a spectator answered, it goes on
// to the player whom the spectator names.
func reachPlayer(ctx context.Context, cfg Config, g hello.Greeting) (hello.Greeting, error) {
	via := g.Via
	if g.Err != nil || !via.IsValid() {
		return g, explain(cfg, g)
	}
	if via.Addr().IsLoopback() && !g.Addr.Addr().IsLoopback() { // the spectator's machine, not ours
		via = netip.AddrPortFrom(g.Addr.Addr(), via.Port())
	}
	isPlayer := func(a advert.Advert) bool { return a.ID == g.ID && !a.Via.IsValid() }
	player := hello.Ask(ctx, cfg.address().Addr(), lan.Zoned(via), isPlayer)
	if err := explain(cfg, player); err != nil {
		return g, fmt.Errorf("%s is a spectator, which named a player: %w", g.Addr, err)
	}
	return player, nil
}

func explain(cfg Config, g hello.Greeting) error {
	switch {
	case g.Err == nil || errors.Is(g.Err, context.Canceled):
		return g.Err
	case errors.Is(g.Err, hello.ErrNoRoute) && cfg.address().Addr().IsLoopback():
		return fmt.Errorf("cannot join %w, since --listen %s keeps to this machine", g.Err, cfg.Listen)
	case lan.IsAny(g.Err, hello.ErrRefused, hello.ErrNotLanset):
		return fmt.Errorf("cannot join %w; check the address that the table's lobby shows", g.Err)
	}
	return fmt.Errorf("cannot join %w; for advice run: lanset doctor %s", g.Err, g.Addr)
}
