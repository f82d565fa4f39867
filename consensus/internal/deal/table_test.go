package deal

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

// entry is one call that consensus makes on every dealer.
type entry struct {
	Epoch   *Epoch        `json:",omitempty"`
	Request *game.Request `json:",omitempty"`
	Author  int           `json:",omitempty"`
	Body    []byte        `json:",omitempty"`
}

// rerolled is the reason that a table notes for those whom Begin names.
const rerolled = "was missing from a roll"

// play makes the call on the dealer of peer self.
func (e entry) play(d *Dealer, self int) (faults []Fault, err error) {
	switch {
	case e.Epoch != nil:
		epoch := *e.Epoch
		epoch.Self = self
		for _, peer := range d.Begin(epoch) {
			faults = append(faults, Fault{peer, rerolled})
		}
		return faults, nil
	case e.Request != nil:
		return nil, d.Request(*e.Request)
	}
	if fault := d.Apply(e.Author, e.Body); fault != nil {
		faults = append(faults, *fault)
	}
	return faults, nil
}

// table stands in for consensus. It feeds one log to every peer and to a
// spectator, and checks at each entry that they agree in public.
type table struct {
	t         testing.TB
	seed      int
	epoch     Epoch
	peers     []*Dealer
	spectator *Dealer
	log       []entry
	queue     []entry // written, but not yet final
	faults    []Fault
	outcomes  []Outcome
	// tamper may change an event on its way to the log, or drop it with nil.
	tamper func(author int, body []byte) []byte
}

func secretOf(seed, peer int) [32]byte {
	return sha256.Sum256(fmt.Append(nil, "secret", seed, peer))
}

func newTable(t testing.TB, peers, seed int) *table {
	tb := &table{t: t, seed: seed, epoch: Epoch{Protocol: 3}, spectator: New([32]byte{})}
	for peer := range peers {
		tb.peers = append(tb.peers, New(secretOf(seed, peer)))
		tb.epoch.Peers = append(tb.epoch.Peers, Peer{Key: [32]byte{byte(peer + 1)}, Voter: true})
	}
	tb.begin(game.Present)
	return tb
}

// begin starts the next epoch, with a new status for some peers.
func (tb *table) begin(status game.Status, peers ...int) {
	tb.epoch.Number++
	tb.epoch.Peers = slices.Clone(tb.epoch.Peers)
	for _, peer := range peers {
		tb.epoch.Peers[peer].Status = status
		tb.epoch.Peers[peer].Voter = status <= game.Away
	}
	epoch := tb.epoch
	tb.queue = nil
	tb.append(entry{Epoch: &epoch})
}

func (tb *table) append(e entry) {
	tb.log = append(tb.log, e)
	faults, err := e.play(tb.spectator, -1)
	require.NoError(tb.t, err)
	tb.faults = append(tb.faults, faults...)
	out, done := tb.spectator.Take()
	if done {
		tb.outcomes = append(tb.outcomes, out)
	}
	for self, d := range tb.peers {
		got, err := e.play(d, self)
		require.NoError(tb.t, err)
		require.Equal(tb.t, faults, got)
		own, ok := d.Take()
		require.Equal(tb.t, done, ok)
		require.Equal(tb.t, out, own)
		require.Equal(tb.t, tb.spectator.Owing(), d.Owing())
	}
}

// write queues all that is due.
func (tb *table) write() {
	for author, d := range tb.peers {
		for _, body := range d.Due() {
			require.LessOrEqual(tb.t, len(body), MaxBody)
			if tb.tamper != nil {
				body = tb.tamper(author, slices.Clone(body))
			}
			if body != nil {
				tb.queue = append(tb.queue, entry{Author: author, Body: body})
			}
		}
	}
}

// round makes all that is due final, and reports whether there was any.
func (tb *table) round() bool {
	tb.write()
	queue := tb.queue
	tb.queue = nil
	for _, e := range queue {
		tb.append(e)
	}
	return len(queue) > 0
}

// settle runs until nothing is due, and counts the rounds.
func (tb *table) settle() int {
	rounds := 0
	for tb.round() {
		rounds++
		require.Less(tb.t, rounds, 100, "the peers never fall quiet")
	}
	return rounds
}

func (tb *table) request(r game.Request) {
	tb.outcomes = nil
	tb.append(entry{Request: &r})
}

// answer settles, and returns the faces that answer the last request.
func (tb *table) answer() []int {
	tb.t.Helper()
	tb.settle()
	require.Len(tb.t, tb.outcomes, 1, "waiting for %v", tb.spectator.Owing())
	require.False(tb.t, tb.outcomes[0].Lost)
	return tb.outcomes[0].Faces
}

func (tb *table) deal(r game.Request) []int {
	tb.t.Helper()
	tb.request(r)
	return tb.answer()
}

// replay returns a new dealer that has been fed the log.
func (tb *table) replay(secret [32]byte, self int) *Dealer {
	d := New(secret)
	for _, e := range tb.log {
		_, err := e.play(d, self)
		require.NoError(tb.t, err)
		d.Take()
	}
	return d
}

// spoil has one peer's events of one kind changed.
func (tb *table) spoil(peer int, label string, change func(body []byte) []byte) {
	tb.tamper = func(author int, body []byte) []byte {
		if author == peer && Label(body) == label {
			return change(body)
		}
		return body
	}
}

func drop([]byte) []byte { return nil }

// written returns the log's events of one kind.
func (tb *table) written(label string) []entry {
	return slices.DeleteFunc(slices.Clone(tb.log), func(e entry) bool { return Label(e.Body) != label })
}

// draws deals the positions from first up to end to one holder.
func draws(holder, first, end int) []game.Draw {
	var list []game.Draw
	for position := first; position < end; position++ {
		list = append(list, game.Draw{Position: position, Holder: holder})
	}
	return list
}

func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}
