package p2p

import (
	"context"
	"crypto/ed25519"
	"net/netip"
	"slices"
	"sync"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/mesh"
	"lanset/p2p/internal/store"
)

// network is a session's sockets, its advert, and its memory of addresses. Only
// the loop calls its methods.
type network struct {
	mesh       *mesh.Mesh
	advertiser *discovery.Advertiser // nil with no mDNS
	self       consensus.Key
	gate       advert.Gate

	addr     netip.AddrPort
	revision uint64
	members  []consensus.Key
	cut      bool

	remember   chan struct{}
	stopSearch context.CancelFunc // set while searching
	routines   sync.WaitGroup
}

func newNetwork(identity ed25519.PrivateKey, slot *store.Slot, ticket store.Ticket, lab table.Lab) (*network, error) {
	listen, err := lan.ParseListen(ticket.Listen)
	if err != nil {
		return nil, err
	}
	m, err := mesh.Listen(mesh.Config{
		Listen: listen, Identity: identity, Gate: ticket.Gate, Secret: ticket.Secret, Memory: ticket.Memory,
		Faults: mesh.Faults{Delay: lab.Delay, Loss: lab.Loss}, // a cut waits for the seat
	})
	if err != nil {
		return nil, err
	}
	n := &network{
		mesh: m, self: consensus.Key(identity.Public().(ed25519.PublicKey)), gate: ticket.Gate,
		remember: make(chan struct{}, 1),
	}
	if !ticket.NoMDNS {
		n.advertiser = discovery.Advertise(m.Bound())
	}
	// The disk is slow, and the loop must not wait for it.
	n.routines.Go(func() {
		for range n.remember {
			ticket.Memory = m.Memory()
			// A failure costs a resume its head start at worst, and a failing disk is
			// already reported through the journal.
			_ = slot.WriteTicket(ticket)
		}
	})
	return n, nil
}

func (n *network) deliver(now time.Duration, t *table.Table) {
	for _, message := range n.mesh.Take() {
		// A packet in another's name would be charged to that peer's allowances.
		if sender, ok := consensus.Sender(message.Data); ok && sender == message.From {
			t.Receive(now, message.Data)
		}
	}
	for _, key := range n.mesh.TakeDead() {
		t.Suspect(now, key)
	}
}

func (n *network) setFaults(lab table.Lab) {
	n.cut = lab.Cut
	n.mesh.SetFaults(mesh.Faults(lab))
}

// moved saves any news of addresses, and reports whether our own has changed.
func (n *network) moved() bool {
	revision := n.mesh.Revision()
	if revision == n.revision {
		return false
	}
	before := n.addr
	n.revision, n.addr = revision, n.mesh.Addr()
	nudge(n.remember)
	return n.addr != before
}

// follow brings the network up to date with the table.
func (n *network) follow(s table.Snapshot) {
	// While catching up, the roster is one from the past.
	if keys := members(s.Link); (s.Link.CaughtUp || s.Link.Self >= 0) && !slices.Equal(keys, n.members) {
		n.members = keys
		n.mesh.Keep(keys)
	}
	if s.Ready {
		n.announce(s)
	}
	n.search(n.advertiser != nil && (len(s.Link.Waiting) > 0 || s.Link.Self >= 0 && !s.Link.CaughtUp))
}

// announce sets what strangers are told. A spectator cannot let anyone in, so it is
// not listed, and sends whoever asks on to a player.
func (n *network) announce(s table.Snapshot) {
	a := n.describe(s)
	if s.Watching {
		if a.Via = n.mesh.Locate(peersWith(s.Link, game.Present)); !a.Via.IsValid() {
			return
		}
	} else if n.advertiser != nil {
		n.advertiser.Set(a)
	}
	n.mesh.SetAdvert(a)
}

func (n *network) describe(s table.Snapshot) advert.Advert {
	a := advert.Advert{Kind: advert.Table, Name: s.Table, ID: s.Link.ID, Member: n.self, Gate: n.gate}
	if n.gate.Locked {
		return a
	}
	// Every change is announced to the whole LAN, so deals and pauses are not told.
	a.Mode, a.Phase = string(s.View.Rules.Mode), string(engine.Playing)
	if s.View.Phase == engine.Lobby || s.View.Phase == engine.Over {
		a.Phase = string(s.View.Phase)
	}
	for _, seat := range s.View.Seats {
		if !seat.Removed && (seat.Status == game.Present || seat.Status == game.Away) {
			a.Seats++
		}
	}
	return a
}

// search browses for this table's members while it is cut off from them, for
// when they have all moved and no remembered address works.
func (n *network) search(wanted bool) {
	if !wanted && n.stopSearch != nil {
		n.stopSearch()
		n.stopSearch = nil
	}
	if !wanted || n.stopSearch != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	n.stopSearch = cancel
	n.routines.Go(func() {
		for list := range discovery.Browse(ctx, n.mesh.Bound().Addr()) {
			for _, found := range list {
				if found.Gate.Salt != n.gate.Salt {
					continue
				}
				for _, member := range found.Members {
					n.mesh.Introduce(member.Key, member.Addrs)
				}
			}
		}
	})
}

func (n *network) close() {
	n.search(false)
	if n.advertiser != nil {
		n.routines.Go(n.advertiser.Close)
	}
	n.mesh.Close()
	close(n.remember)
	n.routines.Wait()
}

// members lists the peers that hold a place at the table.
func members(link consensus.Info) []consensus.Key { return peersWith(link, game.Present, game.Away) }

func peersWith(link consensus.Info, statuses ...game.Status) []consensus.Key {
	var keys []consensus.Key
	for _, p := range link.Peers {
		if slices.Contains(statuses, p.Status) {
			keys = append(keys, p.Key)
		}
	}
	return keys
}
