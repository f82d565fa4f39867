package node

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/locate"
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
		a, addr, err := reachPlayer(ctx, cfg, found)
		if err != nil {
			return Nearby{}, err
		}
		return k.nearby(a, []netip.AddrPort{addr}), nil
	}
	var fits []Nearby
	for _, f := range found.Tables {
		fits = append(fits, k.nearby(f.Advert, f.Addrs))
	}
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
func reachPlayer(ctx context.Context, cfg Config, r locate.Result) (advert.Advert, netip.AddrPort, error) {
	via := r.Advert.Via
	if r.Err != nil || !via.IsValid() {
		return r.Advert, r.Addr, explain(cfg, r)
	}
	if via.Addr().IsLoopback() && !r.Addr.Addr().IsLoopback() { // the spectator's machine, not ours
		via = netip.AddrPortFrom(r.Addr.Addr(), via.Port())
	}
	isPlayer := func(a advert.Advert) bool { return a.ID == r.Advert.ID && !a.Via.IsValid() }
	player := cfg.finder().Ask(ctx, lan.Zoned(via), isPlayer)
	if err := explain(cfg, player); err != nil {
		return advert.Advert{}, netip.AddrPort{}, fmt.Errorf("%s is a spectator, which named a player: %w", r.Addr, err)
	}
	return player.Advert, player.Addr, nil
}

func explain(cfg Config, r locate.Result) error {
	switch {
	case r.Err == nil || errors.Is(r.Err, context.Canceled):
		return r.Err
	case errors.Is(r.Err, hello.ErrNoRoute) && cfg.address().Addr().IsLoopback():
		return fmt.Errorf("cannot join %w, since --listen %s keeps to this machine", r.Err, cfg.Listen)
	case lan.IsAny(r.Err, hello.ErrRefused, hello.ErrNotLanset):
		return fmt.Errorf("cannot join %w; check the address that the table's lobby shows", r.Err)
	}
	return fmt.Errorf("cannot join %w; for advice run: lanset doctor %s", r.Err, r.Addr)
}
