package p2p

import (
	"context"
	"errors"

	"lanset/p2p/internal/latest"
	"lanset/p2p/node"
)

// Nearby is a table or a classroom, as its members describe it to strangers.
type Nearby node.Nearby

// SeveralError is Find's answer when more than one table fits.
type SeveralError struct{ Tables []Nearby }

func (e *SeveralError) Error() string {
	return (&node.SeveralError{Tables: convert[node.Nearby](e.Tables)}).Error()
}

func convert[To, From Nearby | node.Nearby](list []From) []To {
	converted := make([]To, len(list))
	for i, n := range list {
		converted[i] = To(n)
	}
	return converted
}

// Find looks up a table by its name in any letter case, or else by the name or the
// address of a machine that plays or watches there. An empty target means the only
// table nearby.
func Find(ctx context.Context, cfg Config, target string) (Nearby, error) {
	found, err := set.Find(ctx, cfg.node(), target)
	if several, ok := errors.AsType[*node.SeveralError](err); ok {
		err = &SeveralError{convert[Nearby](several.Tables)}
	}
	return Nearby(found), err
}

// Browse sends the tables nearby, sorted by name, whenever they change. A slow
// reader gets only the latest list. The channel closes after ctx ends.
func Browse(ctx context.Context, cfg Config) (<-chan []Nearby, error) {
	lists, err := set.Browse(ctx, cfg.node())
	if err != nil {
		return nil, err
	}
	return latest.Map(lists, convert[Nearby, node.Nearby]), nil
}
