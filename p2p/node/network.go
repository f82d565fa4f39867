package node

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"slices"
	"sync"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/game"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/mesh"
	"lanset/p2p/internal/store"
)

// network is a session's sockets, its advert, and its memory of addresses. Only
// the loop calls its methods.
type network struct {
	mesh       *mesh.Mesh
	advertiser *discovery.Advertiser // silent with no mDNS, since it is given no advert
	ticket     store.Ticket

	members  []consensus.Key
	outdated map[consensus.Key]bool // the members whose latest packet was of another protocol
	cut      bool

	unsaved    chan store.Ticket
	stopSearch context.CancelFunc // set while searching
	routines   sync.WaitGroup
}

func newNetwork(cfg Config, identity ed25519.PrivateKey, slot *store.Slot) (*network, error) {
	ticket := slot.Ticket
	cfg.Faults.Cut = false // a cut waits for the seat
	m, err := mesh.Listen(mesh.Config{
		Listen: cfg.address(), Faults: cfg.Faults, Identity: identity,
		Gate: ticket.Gate, Secret: ticket.Secret, Memory: ticket.Memory,
	})
	if err != nil {
		return nil, err
	}
	n := &network{
		mesh: m, advertiser: discovery.Advertise(m.Bound()), ticket: ticket,
		outdated: make(map[consensus.Key]bool), unsaved: make(chan store.Ticket, 1),
	}
	n.ticket.Key, n.ticket.Listen, n.ticket.NoMDNS = fmt.Sprintf("%x", n.mesh.Key()), cfg.Listen, cfg.NoMDNS
	// The disk is slow, and the loop must not wait for it.
	n.routines.Go(func() {
		for ticket := range n.unsaved {
			ticket.Memory = m.Memory()
			// A failure costs a resume its head start at worst, and a failing disk is
			// already reported through the journal.
			_ = slot.WriteTicket(ticket)
		}
	})
	return n, nil
}

// remember has the ticket saved, with the addresses as they are by then.
func (n *network) remember() { latest.Put(n.unsaved, n.ticket) }

// deliver passes on all that has arrived, and reports whether the warning may have changed.
func (n *network) deliver(now time.Duration, r *consensus.Replica) (news bool) {
	inbox := n.mesh.Take()
	for _, message := range inbox.Messages {
		outdated := message.Data[0] != consensus.Protocol // a message is never empty
		if outdated != n.outdated[message.From] && slices.Contains(n.members, message.From) {
			n.outdated[message.From], news = outdated, true
		}
		// A packet in another's name would be charged to that peer's allowances.
		if sender, ok := consensus.Sender(message.Data); ok && sender == message.From {
			r.Receive(now, message.Data)
		}
	}
	for _, key := range inbox.Dead {
		r.Suspect(now, key)
	}
	return news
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
	n.mesh.SetFaults(f)
}

// warning tells why others may not find us or play with us, or is empty.
func (n *network) warning() string {
	if slices.ContainsFunc(n.members, func(key consensus.Key) bool { return n.outdated[key] }) {
		return "a missing player runs another version of lanset: everyone must upgrade, and then resume"
	}
	return n.advertiser.Warning()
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
		n.remember()
	}
	n.search(!n.ticket.NoMDNS && (len(p.Link.Waiting) > 0 || p.Link.Self >= 0 && !p.Link.CaughtUp))
}

// Each change to an advert costs about ten multicasts, and from a whole hall they would fill its
// channel. So above smallTable peers, only the first heralds advertise how the game stands.
const smallTable, heralds = 8, 2

// announce sets what strangers are told. A peer with no seat cannot let anyone in, so
// it is not listed, and sends whoever asks on to a player.
func (n *network) announce(p driver.Progress) {
	a := advert.Advert{Game: n.ticket.Game, Name: p.Table, ID: p.Link.ID, Member: n.mesh.Key(), Gate: n.ticket.Gate}
	brief, present := a, peersWith(p.Link, game.Present)
	a.Mode, a.Way, a.Phase, a.Seats = p.Mode, p.Way, string(p.Phase), p.Seats // a locked table sends none of these
	switch {
	case p.Link.Self < 0:
		if a.Via = n.mesh.Locate(present); !a.Via.IsValid() {
			return
		}
	case n.ticket.NoMDNS:
	case len(present) > smallTable && !slices.Contains(present[:heralds], n.mesh.Key()):
		n.advertiser.Set(brief)
	default:
		n.advertiser.Set(a)
	}
	n.mesh.SetAdvert(a)
}

// search looks for this table's members while it is cut off from them.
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
	n.routines.Go(func() { n.mesh.Search(ctx, n.ticket.Game) })
}

func (n *network) close() {
	n.search(false)
	n.routines.Go(n.advertiser.Close)
	n.mesh.Close()
	close(n.unsaved)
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
