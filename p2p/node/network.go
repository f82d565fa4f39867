package node

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/game"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/mesh"
	"lanset/p2p/internal/store"
)

// network is a session's sockets, its advert, and its memory of addresses. Only
// the loop calls its methods.
type network struct {
	mesh       *mesh.Mesh
	advertiser *discovery.Advertiser // nil with no mDNS
	self       consensus.Key
	ticket     store.Ticket

	addr     netip.AddrPort
	revision uint64
	members  []consensus.Key
	cut      bool

	outdated atomic.Bool // the search has found a member whose program cannot play with ours

	remember   chan store.Ticket
	stopSearch context.CancelFunc // set while searching
	routines   sync.WaitGroup
}

func newNetwork(
	identity ed25519.PrivateKey, slot *store.Slot, ticket store.Ticket, faults driver.Faults,
) (*network, error) {
	listen, err := lan.ParseListen(ticket.Listen)
	if err != nil {
		return nil, err
	}
	m, err := mesh.Listen(mesh.Config{
		Listen: listen, Identity: identity, Gate: ticket.Gate, Secret: ticket.Secret, Memory: ticket.Memory,
		Faults: mesh.Faults{Delay: faults.Delay, Loss: faults.Loss}, // a cut waits for the seat
	})
	if err != nil {
		return nil, err
	}
	n := &network{
		mesh: m, self: consensus.Key(identity.Public().(ed25519.PublicKey)), ticket: ticket,
		remember: make(chan store.Ticket, 1),
	}
	n.ticket.Key = fmt.Sprintf("%x", n.self)
	if !ticket.NoMDNS {
		n.advertiser = discovery.Advertise(m.Bound())
	}
	// The disk is slow, and the loop must not wait for it.
	n.routines.Go(func() {
		for ticket := range n.remember {
			ticket.Memory = m.Memory()
			// A failure costs a resume its head start at worst, and a failing disk is
			// already reported through the journal.
			_ = slot.WriteTicket(ticket)
		}
	})
	return n, nil
}

func (n *network) deliver(now time.Duration, r *consensus.Replica) {
	for _, message := range n.mesh.Take() {
		// A packet in another's name would be charged to that peer's allowances.
		if sender, ok := consensus.Sender(message.Data); ok && sender == message.From {
			r.Receive(now, message.Data)
		}
	}
	for _, key := range n.mesh.TakeDead() {
		r.Suspect(now, key)
	}
}

// send passes each packet straight to its peer, and the gossip to whomever
// memberlist picks.
func (n *network) send(packets []consensus.Packet, gossip [][]byte) {
	for _, p := range packets {
		n.mesh.Send(p.To, p.Data)
	}
	for _, data := range gossip {
		n.mesh.Gossip(data)
	}
}

func (n *network) setFaults(f driver.Faults) {
	n.cut = f.Cut
	n.mesh.SetFaults(mesh.Faults(f))
}

// noteAddresses saves any news of addresses, and reports whether our own has changed.
func (n *network) noteAddresses() bool {
	revision := n.mesh.Revision()
	if revision == n.revision {
		return false
	}
	before := n.addr
	n.revision, n.addr = revision, n.mesh.Addr()
	latest.Put(n.remember, n.ticket)
	return n.addr != before
}

// warning tells why others may not find us or play with us, or is empty.
func (n *network) warning() string {
	switch {
	case n.outdated.Load():
		return "a missing player runs another version of lanset: everyone must upgrade, and then resume"
	case n.advertiser != nil:
		return n.advertiser.Warning()
	}
	return ""
}

// follow brings the network up to date with the table.
func (n *network) follow(p driver.Progress) {
	// While catching up, the roster is one from the past.
	if keys := members(p.Link); (p.Link.CaughtUp || p.Link.Self >= 0) && !slices.Equal(keys, n.members) {
		n.members = keys
		n.mesh.Keep(keys)
	}
	if p.Ready {
		n.announce(p)
	}
	id := fmt.Sprintf("%x", p.Link.ID)
	newID, renamed := !slices.Contains(n.ticket.IDs, id), p.Ready && p.Player != n.ticket.Renamed
	if newID {
		n.ticket.IDs = append(slices.Clip(n.ticket.IDs), id)
	}
	if renamed {
		n.ticket.Renamed = p.Player
	}
	if newID || renamed {
		latest.Put(n.remember, n.ticket)
	}
	n.search(n.advertiser != nil && (len(p.Link.Waiting) > 0 || p.Link.Self >= 0 && !p.Link.CaughtUp))
}

// announce sets what strangers are told. A peer with no seat cannot let anyone in, so
// it is not listed, and sends whoever asks on to a player.
func (n *network) announce(p driver.Progress) {
	a := advert.Advert{Game: n.ticket.Game, Name: p.Table, ID: p.Link.ID, Member: n.self, Gate: n.ticket.Gate}
	a.Mode, a.Way, a.Phase, a.Seats = p.Mode, p.Way, string(p.Phase), p.Seats // a locked table sends none of these
	if p.Link.Self < 0 {
		if a.Via = n.mesh.Locate(peersWith(p.Link, game.Present)); !a.Via.IsValid() {
			return
		}
	} else if n.advertiser != nil {
		n.advertiser.Set(a)
	}
	n.mesh.SetAdvert(a)
}

// search browses for this table's members while it is cut off from them, for
// when they have all moved and no remembered address works.
func (n *network) search(wanted bool) {
	if !wanted && n.stopSearch != nil {
		n.stopSearch()
		n.stopSearch = nil
		n.outdated.Store(false)
	}
	if !wanted || n.stopSearch != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	n.stopSearch = cancel
	n.routines.Go(func() {
		for list := range discovery.Browse(ctx, n.mesh.Bound().Addr()) {
			for _, found := range list {
				if found.Gate.Salt != n.ticket.Gate.Salt {
					continue
				}
				if found.Compatible() != nil {
					n.outdated.Store(true)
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
