package p2p

import (
	"context"

	"lanset/p2p/node"
)

// Nearby is a table or a classroom, as its members describe it to strangers.
type Nearby = node.Nearby

// Find looks up a table by its name in any letter case, or else by the name or the
// address of a machine that plays or watches there. An empty target means the only
// table nearby. If more than one fits, the error is a [node.SeveralError].
func Find(ctx context.Context, cfg Config, target string) (Nearby, error) {
	return set.Find(ctx, cfg.node(), target)
}

// Browse sends the tables nearby, sorted by name, whenever they change. A slow
// reader gets only the latest list. The channel closes after ctx ends.
func Browse(ctx context.Context, cfg Config) (<-chan []Nearby, error) {
	return set.Browse(ctx, cfg.node())
}
