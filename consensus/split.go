package consensus

import (
	"errors"
	"slices"
	"time"
)

// split is our part in carrying on without a majority. Those who can reach each
// other all sign one value, which ends their table and starts a new one with a
// new ID. It is kept apart from the Paxos, where a majority that we cannot hear
// may still need our votes as they stand.
type split struct {
	willing bool
	alone   bool
	value   *value
	// gone holds the peers that carried on without us. They still answer our asks,
	// but are no help to this table.
	gone map[int]bool
}

// former is an ID that this table had before a split.
type former struct {
	table  ID
	epoch  uint64 // its last
	barred []Key  // may still be playing under it
}

// CarryOn agrees to go on without the missing voters while the table is paused.
// It happens once everyone who can be reached agrees or, with alone, at once
// and for this peer only.
func (r *Replica) CarryOn(now time.Duration, alone bool) error {
	r.setTime(now)
	if len(r.waiting) == 0 {
		return errors.New("the table is not waiting for anyone")
	}
	if !r.ledger.roster.is(r.ledger.self, member.active) {
		return errors.New("only a player can decide that")
	}
	r.freeze()
	r.ep.split.willing, r.ep.split.alone = true, alone
	r.ep.dirty, r.ep.urgent = true, true
	r.version++
	return nil
}

// voteSplit signs the value of the group's first peer, once all of it agree.
func (r *Replica) voteSplit() {
	l, ep := r.ledger, r.ep
	if !ep.split.willing || len(r.waiting) == 0 {
		return
	}
	group, all := r.splitGroup()
	if !all {
		return
	}
	var v *value
	if leader := group[0]; leader != l.self {
		v = r.valueBy(ep.statuses[leader].Split)
	} else {
		v = r.draftValue()
		v.Present, v.Split = group, true
		if old := ep.split.value; old != nil && slices.Equal(old.Present, group) && slices.Equal(old.Cut, v.Cut) {
			return
		}
		v = r.finishValue(v)
	}
	if v == nil || v == ep.split.value || !v.Split || !slices.Contains(v.Present, l.self) || !r.holds(v) {
		return
	}
	ep.split.value, ep.dirty, ep.urgent = v, true, true
	ep.paxos.announce = append(ep.paxos.announce, v.item.Encode())
}

// splitGroup lists who would carry on, and whether they all agree. The first of
// them proposes: a present one if there is any, as it holds every final event.
func (r *Replica) splitGroup() (group []int, all bool) {
	l := r.ledger
	if r.ep.split.alone {
		return []int{l.self}, true
	}
	all = true
	for _, peer := range slices.Concat(l.present, l.active) {
		if r.reachable(peer) && !slices.Contains(group, peer) {
			s := r.ep.statuses[peer]
			group, all = append(group, peer), all && (peer == l.self || s != nil && s.Carry)
		}
	}
	return group, all
}

// barredBy lists the peers that must not follow a split: those left behind, if
// they are enough to go on with the old table.
func (r *Replica) barredBy(v *value) []Key {
	if !v.Split {
		return nil
	}
	l := r.ledger
	var behind []Key
	voters := 0
	for _, peer := range l.active {
		if !slices.Contains(v.Present, peer) {
			behind = append(behind, l.roster[peer].key)
			if l.roster[peer].voter {
				voters++
			}
		}
	}
	if !majority(voters, len(l.voters)) {
		return nil
	}
	return behind
}

// bindsUs reports whether a decided value is one that we follow.
func (r *Replica) bindsUs(v *value) bool {
	l, barred := r.ledger, r.barredBy(v)
	// A minority's cut may lack what we have seen become final.
	for slot, c := range l.log.chains {
		if v.Split && v.Cut[slot].Count < c.applied {
			return false
		}
	}
	if len(barred) == 0 || l.roster.is(l.self, member.active) {
		return !slices.Contains(barred, r.key)
	}
	// Both tables may go on. A joiner or a spectator stays with the old one, unless
	// it came for a later one or cannot hear a majority of the old.
	return l.id != r.table || len(r.waiting) > 0
}
