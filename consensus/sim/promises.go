package sim

import (
	"maps"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
	"lanset/consensus/sim/internal/referee"
	"lanset/engine/game"
)

// history is what the checks remember of one table.
type history struct {
	last  consensus.Step
	stood referee.Span // between the last two moments at which it took a step
	final map[int]int  // how many events of each peer are, in this epoch

	// Of the face-up deck: the links that honest peers have sent, and who has sent one
	// since cards were last dealt.
	links     map[[32]byte]bool
	revealed  map[*node]uint64 // in which epoch
	blameless map[int]bool     // those whose links are final
	request   game.Request
	race      int

	// Of the sealed deck: who made its key, who shuffled it, and who left their share to all.
	keyMakers, shufflers, published []int
}

func (c *checker) history(table consensus.ID) *history {
	if c.tables[table] == nil {
		for _, old := range c.tables {
			clear(old.revealed) // the steps that both halves of a split share are checked at one only
		}
		c.tables[table] = &history{
			links: map[[32]byte]bool{}, final: map[int]int{}, blameless: map[int]bool{}, revealed: map[*node]uint64{},
		}
	}
	return c.tables[table]
}

func (w *world) honest(p consensus.PeerInfo) bool {
	n := w.byKey[p.Key]
	return n != nil && n.forger == nil
}

// checkPromises takes each step once, in order.
func (c *checker) checkPromises(step consensus.Step, machine game.Machine) {
	w, h := c.w, c.history(step.Table)
	if len(c.tables) > 1 && step.Peer < 0 {
		w.storm.hurt(0, w.nodes...) // after a split, anyone may be at the other table
	}
	if step.Peer >= 0 && w.honest(step.Peers[step.Peer]) {
		name, last := step.Peers[step.Peer].Name, h.last
		if string(step.Body) == forgedMove {
			w.fail(authorship, "step %d is a move that %s never made", step.Number, name)
		}
		if last.Peer >= 0 && w.storm.quiet && step.Time.Race == last.Time.Race && step.Time.Tick < last.Time.Tick {
			w.fail(fairness, "%s reacted in %v, and came after one who took %v", name, step.Time.Tick, last.Time.Tick)
		}
	}
	if h.final[step.Peer] = step.Seq; step.Peer < 0 {
		clear(h.final)
	}
	if w.now > h.stood.To {
		h.stood = referee.Span{From: h.stood.To, To: w.now}
	}
	c.checkBlame(step, h, machine.Expelled())
	request, _ := machine.Want()
	asked := h.request.Deck != request.Deck || !slices.Equal(h.request.Draws, request.Draws)
	dealt := asked || h.race != machine.Race()
	c.checkSealedDeck(step, h, asked)
	h.blameless[step.Peer] = h.blameless[step.Peer] || step.Label == "reveal"
	explains := func(note consensus.Note) bool {
		return !h.blameless[note.Peer] || crossed(note) || !w.honest(step.Peers[note.Peer])
	}
	if dealt || slices.ContainsFunc(step.Notes, explains) {
		clear(h.revealed)
		clear(h.blameless)
	}
	// Epochs, timers and talk get a game nowhere. One with no races has only its moves to show.
	if dealt || machine.Race() == 0 && step.Label == "move" {
		c.movedAt = w.now
	}
	h.last, h.race, h.request = step, machine.Race(), request
}

// blamable is how long after a fault the table may still be acting on it.
const blamable = 10 * time.Second

// checkBlame allows an honest peer to be named, or away, only just after a fault that touched it.
func (c *checker) checkBlame(step consensus.Step, h *history, votedOut []int) {
	w, last := c.w, h.last
	for peer, p := range step.Peers {
		n := w.byKey[p.Key]
		named := slices.ContainsFunc(step.Notes, func(note consensus.Note) bool {
			return note.Peer == peer && !crossed(note)
		})
		wentAway := p.Status == game.Away && peer < len(last.Peers) && last.Peers[peer].Status == game.Present
		if wentAway {
			c.awayMarks++
		}
		switch {
		case !w.honest(p):
		case slices.Contains(votedOut, peer):
			elsewhere := len(n.epochs) > 0 && n.epochs[len(n.epochs)-1].Table != step.Table // after a split
			n.leaving = n.leaving || p.Status == game.Out && !elsewhere
		case p.Status == game.Out:
			w.fail(blame, "%s, which is honest, was ejected", p.Name)
		case p.Voter && n.gone:
			w.storm.quiet = false // it left unnoticed, which is as bad as a crash
			w.storm.hurt(0, n)
		case !w.storm.quiet && w.storm.until == 0: // the faults are a scenario's
		case n.leaving || n.hurt.Touch(w.now-blamable, w.now):
		case wentAway && w.storm.cheat != nil && n.hurt.Touch(h.stood.From, w.now):
			// A changed program can hold up the change of epoch that the fault began.
		case named && step.Label == "remark" && w.storm.skews.Touch(w.now-blamable, w.now):
			// A clock that jumps hurries the others unevenly, and a move may then look late.
		case named:
			w.fail(blame, "%s, which is honest and has a good link, was named: %v", p.Name, step.Notes)
		case wentAway:
			w.fail(blame, "%s, which is honest and has a good link, was called away", p.Name)
		}
	}
}

// crossed reports whether a note only says that two moves met.
func crossed(note consensus.Note) bool { return strings.Contains(note.Text, "crossed") }

// checkSealedDeck sees that no one peer can know a card in another's hand.
func (c *checker) checkSealedDeck(step consensus.Step, h *history, dealt bool) {
	w := c.w
	switch step.Label {
	case "pledge":
		h.keyMakers, h.shufflers, h.published = nil, nil, nil
	case "key":
		h.keyMakers = append(h.keyMakers, step.Peer)
	case "shuffle":
		h.shufflers = append(h.shufflers, step.Peer)
	case "share":
		// A share that answers no request may be a spare one, for the deck before.
		if dealt && len(h.shufflers) > 0 && 2*len(h.shufflers) <= len(h.keyMakers) {
			w.fail(secrecy, "cards are dealt from a deck that only %d of %d peers shuffled", len(h.shufflers), len(h.keyMakers))
		}
		if dealt {
			h.shufflers = nil
		}
	case "handover":
		h.published = append(h.published, step.Peer)
		keepers := list.Where(h.keyMakers, func(peer int) bool {
			p := step.Peers[peer]
			return !slices.Contains(h.published, peer) && p.Status == game.Present && !w.byKey[p.Key].leaving
		})
		if needed := len(h.keyMakers)/2 + 1 - len(h.published); len(keepers) > 0 && 2*needed <= len(keepers) {
			w.fail(secrecy, "%d of the %d key holders who stay can open any hand", needed, len(keepers))
		}
	case "mask":
		if len(h.keyMakers) == 1 && len(h.shufflers) == 1 && h.keyMakers[0] != step.Peer && w.honest(step.Peers[step.Peer]) {
			w.fail(secrecy, "%s is dealt cards under a key that %s made alone",
				step.Peers[step.Peer].Name, step.Peers[h.keyMakers[0]].Name)
		}
	}
}

// checkReveals reads an honest peer's packet. Once every honest link of a roll has been
// sent, a cheat knows the cards. They must then be dealt, or the table be told why not.
func (c *checker) checkReveals(n *node, packet []byte) {
	w, h := c.w, c.history(n.last.Table)
	for item := range itemsOf(packet) {
		var e wire.Event
		if item.Open(&e) != nil || !e.Deal || deal.Label(e.Body) != "reveal" ||
			e.Epoch != h.last.Epoch || h.last.Peers[e.Author].Key != n.key {
			continue
		}
		link := [32]byte(e.Body[len(e.Body)-64:])
		if h.links[link] || e.Seq <= h.final[e.Author] {
			continue
		}
		h.links[link] = true
		if _, again := h.revealed[n]; again {
			maps.DeleteFunc(h.revealed, func(_ *node, epoch uint64) bool { return epoch == e.Epoch })
			secret := func(p consensus.PeerInfo) bool {
				_, sent := h.revealed[w.byKey[p.Key]]
				return p.Status == game.Present && w.honest(p) && !sent
			}
			if len(h.revealed) > 1 && len(h.last.Peers) > 2 && !slices.ContainsFunc(h.last.Peers, secret) {
				w.fail(dealing, "a roll that a cheat could have seen was discarded, and nobody was named")
			}
			clear(h.revealed)
		}
		h.revealed[n] = e.Epoch
	}
}
