package seats

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lanset/engine/game"
)

// legacyName names a player as tables of versions 1 and 2 did, on seating them.
func (r *Roster) legacyName(p *Player, name string) string {
	looks := func(name string) string { return strings.TrimSpace(norm.NFC.String(visible(name))) }
	if looks(name) == "" {
		name = unnamed
	}
	return Unique(name, func(name string) bool {
		return slices.ContainsFunc(r.Seats, func(other *Player) bool {
			return other != p && !other.Removed() && strings.EqualFold(looks(other.Name), looks(name))
		})
	})
}

// legacyNext is the first peer, by number, that has never had a seat and could take one.
func (r *Roster) legacyNext() *Player {
	for _, peer := range r.Peers {
		if p := peer.Own; p.Seat == NoSeat && peer.Status <= game.Away && r.rules.Refusal(NoSeat) == nil {
			return p
		}
	}
	return nil
}

// legacyIndex gives a bot the place of a removed one, and is otherwise -1.
func (r *Roster) legacyIndex(p *Player) int {
	return slices.IndexFunc(r.Seats, func(old *Player) bool { return old.Removed() && p.Kind == Bot })
}
