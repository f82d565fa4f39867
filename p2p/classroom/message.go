// Package classroom seats a class at ordinary tables and gathers their scores.
//
// Each Pupil keeps telling the teacher's Room how things stand, and it keeps
// answering with where that pupil should sit. Both messages state the whole truth
// rather than a change, so a lost message, or a room that was away for an hour, is
// mended by the next one.
//
// A pupil in a browser is a Page. The room runs one peer at each table that has
// such pupils, and they are its guests. That peer and a pupil's own are each run by
// a delegate, which does at the table what the teacher has ordered.
package classroom

import (
	"cmp"
	"crypto/ed25519"
	"net/netip"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/p2p/internal/mesh"
)

const (
	// maxAddrs is how many members' addresses a joiner is given.
	maxAddrs = 3
	// maxPassword, in bytes, fits an order. A longer one must be given again to resume.
	maxPassword   = 200
	maxTranscript = 8 << 20 // bytes

	// heartbeat is the longest that a pupil stays quiet.
	heartbeat = time.Second
	// awayAfter is the silence after which either side counts the other as away.
	awayAfter = 5 * time.Second
	// reportGap spaces out reports, since a game changes far more often than a leaderboard needs.
	reportGap = 50 * time.Millisecond
)

// report goes from a pupil to the room.
type report struct {
	Seq uint64 // an overtaken report is dropped
	Bye bool
	applicant
	// Voucher is the signature of Pass on the key of this run.
	Voucher []byte

	Table tableReport
	Seat  int // the pupil's ID there, or seats.NoSeat

	// Offer is a transcript that the room has not settled. When it is asked for, it
	// comes in a report that says nothing else.
	Offer      offer
	Transcript []byte
}

// applicant is who a program says that its pupil is.
type applicant struct {
	Name string
	Pass consensus.Key // the pupil's lasting key
	As   seats.Arrival
	Back bool // it was in this class before, and wants no new row
}

// tableReport is how one peer sees its table.
type tableReport struct {
	_       struct{} `cbor:",toarray"`
	Serial  int
	Failed  bool // the peer cannot play there
	Ready   bool // the peer is in, and the rest is set
	ID      consensus.ID
	Addr    netip.AddrPort
	Key     consensus.Key // the peer's
	Paused  bool          // for want of a majority
	Waiting []int         // the IDs of the players whom it lacks
	Game    *scoresheet   // the latest; transcripts tell of the rest
}

// offer names a transcript that a pupil has.
type offer struct {
	Serial int `json:"serial"` // the table's
	Games  int `json:"games"`
}

// order goes from the room to a pupil.
type order struct {
	Seq uint64
	verdict
	Pupil    int    // a serial
	Name     string // unique in the class
	Password string // on a link that it has locked
	Next     []byte // the next game's rules
	NoChat   bool
	Marks    driver.Class

	Table tableOrder

	Wanted, Settled offer
}

// verdict says whether a program is in the class, which it is when Seated, and if not, why.
type verdict struct {
	Standing driver.Standing
	Why      string
}

// tableOrder says where a peer should be, and what the teacher wants there.
type tableOrder struct {
	_      struct{} `cbor:",toarray"`
	Serial int      // never used for two tables
	Number int      // what people call the table
	Rules  []byte

	Open    bool // this peer opens it; the others join ID at Addrs
	ID      consensus.ID
	Addrs   []netip.AddrPort
	Opener  netip.AddrPort // the link of whoever opens it, who can be asked if the room is not there
	HasSeat bool           // the pupil has sat there, and takes that seat back

	Start     bool // once Expect pupils have sat down
	Expect    int
	End       bool
	Pause     bool
	CarryOn   bool
	Returning string // a pupil who may take their seat from another device
	Dismissed bool
	Away      bool `cbor:"-"` // the room has gone quiet since
}

func encode[M report | order](message M) []byte {
	data, _ := cbor.Marshal(message) // both types hold only what CBOR can say
	return data
}

func decodeReport(data []byte) (r report, ok bool) {
	err := cbor.Unmarshal(data, &r)
	r.Name = cleanName(r.Name)
	soundGame := r.Table.Game == nil || r.Table.Game.sound()
	soundSeat := r.Seat >= seats.NoSeat && r.Seat < maxPlayers
	return r, err == nil && soundGame && soundSeat && len(r.Table.Addr.Addr().Zone()) <= 16
}

func decodeOrder(data []byte) (o order, ok bool) {
	err := cbor.Unmarshal(data, &o)
	o.Name, o.Why = cleanName(o.Name), seats.Clean(o.Why, len(o.Why))
	return o, err == nil && len(o.Table.Addrs) <= maxAddrs
}

func cleanName(text string) string {
	name, _ := seats.Name(text) // empty with an error
	return cmp.Or(name, "pupil")
}

// link is a mesh whose messages are signed, so that no pupil can speak for another
// or for the teacher.
type link struct {
	*mesh.Mesh
	identity ed25519.PrivateKey
}

func openLink(cfg mesh.Config) (link, error) {
	m, err := mesh.Listen(cfg)
	return link{m, cfg.Identity}, err
}

// signed is what a signature covers. Naming the receiver keeps an order for one
// pupil from being passed to another.
func signed(to consensus.Key, body []byte) []byte {
	return slices.Concat([]byte("lanset class message v2"), to[:], body)
}

func (l link) sign(to consensus.Key, body []byte) []byte {
	return append(ed25519.Sign(l.identity, signed(to, body)), body...)
}

func (l link) send(to consensus.Key, body []byte) { l.Send(to, l.sign(to, body)) }

// take returns the waiting messages that their senders really wrote.
func (l link) take() (proven []mesh.Message) {
	const n = ed25519.SignatureSize
	for _, m := range l.Take().Messages {
		if len(m.Data) >= n && ed25519.Verify(m.From[:], signed(l.Key(), m.Data[n:]), m.Data[:n]) {
			proven = append(proven, mesh.Message{From: m.From, Data: m.Data[n:]})
		}
	}
	return proven
}

// voucher has a pupil's lasting key speak for the key of one run.
func voucher(run consensus.Key) []byte { return slices.Concat([]byte("lanset class pass v1"), run[:]) }
