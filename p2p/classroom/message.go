// Package classroom seats a class at ordinary tables and gathers their scores.
//
// The teacher's Room takes no part in any game. Each Pupil keeps telling it how
// things stand, and it keeps answering with where that pupil should sit. Both
// messages state the whole truth rather than a change, so a lost message, or a room
// that was away for an hour, is mended by the next one.
package classroom

import (
	"crypto/ed25519"
	"errors"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"lanset/consensus"
	"lanset/engine"
	"lanset/p2p/internal/mesh"
)

const (
	// DefaultSize is the pupils at one table unless the teacher says otherwise.
	DefaultSize = 4
	// MaxSize is the most pupils at one table.
	MaxSize = 8
	// maxPupils bounds the roll, those who have left included.
	maxPupils = 256
	// maxGames bounds the games counted at one table, where pupils may play
	// rematches while the teacher is away.
	maxGames = 100
	// maxAddr bounds a HOST:PORT, in bytes.
	maxAddr = 64
	// maxAddrs is how many members' addresses a joiner is given.
	maxAddrs = 3
	// maxPassword, in bytes, fits an order. A longer one must be given again to resume.
	maxPassword = 200
	// maxRetired bounds the tables kept for their games. Older ones are summed.
	maxRetired = 1024
	// maxScore is far beyond any game, and keeps sums from overflowing.
	maxScore = 1 << 20

	// heartbeat is the longest that a pupil stays quiet.
	heartbeat = time.Second
	// awayAfter is the silence after which either side counts the other as away.
	awayAfter = 5 * time.Second
)

// report goes from a pupil to the room.
type report struct {
	Seq  uint64 `cbor:"1,keyasint"` // an overtaken report is dropped
	Name string `cbor:"2,keyasint"` // the name that the pupil asks for
	Bye  bool   `cbor:"3,keyasint,omitempty"`
	// Pass is the pupil's lasting key, which has signed the key of this run.
	Pass    consensus.Key `cbor:"11,keyasint,omitzero"`
	Voucher []byte        `cbor:"12,keyasint"`
	// NoPassword is set by a resumed pupil, who needs it for the next table.
	NoPassword bool   `cbor:"13,keyasint,omitempty"`
	Offer      *offer `cbor:"14,keyasint,omitempty"`
	Piece      *piece `cbor:"15,keyasint,omitempty"` // comes alone

	// The rest tells of the table with this serial.
	Serial  int           `cbor:"4,keyasint,omitempty"`
	Failed  bool          `cbor:"5,keyasint,omitempty"` // the pupil cannot play there
	Ready   bool          `cbor:"6,keyasint,omitempty"` // the pupil is seated, and the rest is set
	ID      consensus.ID  `cbor:"7,keyasint,omitzero"`
	Addr    string        `cbor:"8,keyasint,omitempty"`
	Seat    int           `cbor:"9,keyasint,omitempty"`
	Key     consensus.Key `cbor:"16,keyasint,omitzero"`  // that signs for the seat
	Waiting []int         `cbor:"17,keyasint,omitempty"` // the seats for which it is paused
	Game    *scoresheet   `cbor:"18,keyasint,omitempty"` // the latest; transcripts tell of the rest
}

// order goes from the room to a pupil.
type order struct {
	Seq       uint64 `cbor:"1,keyasint"`
	Full      bool   `cbor:"2,keyasint,omitempty"` // the roll has no place for this pupil
	Dismissed bool   `cbor:"3,keyasint,omitempty"`
	NoChat    bool   `cbor:"4,keyasint,omitempty"`
	Name      string `cbor:"5,keyasint,omitempty"` // unique in the class
	Removed   bool   `cbor:"15,keyasint,omitempty"`
	Password  string `cbor:"16,keyasint,omitempty"` // on a link that it has locked
	Fetch     *fetch `cbor:"17,keyasint,omitempty"`

	Serial  int          `cbor:"6,keyasint,omitempty"` // never used for two tables
	Number  int          `cbor:"7,keyasint,omitempty"` // what people call the table
	Rules   []byte       `cbor:"8,keyasint,omitempty"`
	Open    bool         `cbor:"9,keyasint,omitempty"` // this pupil opens it; the others join ID at Addrs
	ID      consensus.ID `cbor:"10,keyasint"`
	Addrs   []string     `cbor:"11,keyasint,omitempty"`
	Start   bool         `cbor:"12,keyasint,omitempty"`
	End     bool         `cbor:"13,keyasint,omitempty"`
	CarryOn bool         `cbor:"18,keyasint,omitempty"`
	HasSeat bool         `cbor:"19,keyasint,omitempty"` // the pupil has sat there, and takes that seat back
}

var errMalformed = errors.New("malformed class message")

func encode[M report | order](message M) []byte {
	data, err := cbor.Marshal(message)
	if err != nil {
		panic(err) // both types hold only what CBOR can say
	}
	return data
}

// signed is what a signature covers. Naming the receiver keeps an order for one
// pupil from being passed to another.
func signed(to consensus.Key, body []byte) []byte {
	return slices.Concat([]byte("lanset class message v1"), to[:], body)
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

func publicKey(identity ed25519.PrivateKey) consensus.Key {
	return consensus.Key(identity.Public().(ed25519.PublicKey))
}

func (l link) key() consensus.Key { return publicKey(l.identity) }

func (l link) send(to consensus.Key, body []byte) {
	l.Send(to, append(ed25519.Sign(l.identity, signed(to, body)), body...))
}

// take returns the waiting messages that their senders really wrote.
func (l link) take() (proven []mesh.Message) {
	for _, m := range l.Take() {
		if n := ed25519.SignatureSize; len(m.Data) >= n && ed25519.Verify(m.From[:], signed(l.key(), m.Data[n:]), m.Data[:n]) {
			proven = append(proven, mesh.Message{From: m.From, Data: m.Data[n:]})
		}
	}
	return proven
}

// vouch has a pupil's lasting key speak for the key of one run.
func vouch(run consensus.Key) []byte { return slices.Concat([]byte("lanset class pass v1"), run[:]) }

func decodeReport(data []byte) (report, error) {
	var r report
	switch err := cbor.Unmarshal(data, &r); {
	case err != nil, len(r.Addr) > maxAddr, r.Seat < 0, r.Seat >= engine.MaxSeats, len(r.Waiting) > engine.MaxSeats,
		r.Game != nil && !r.Game.sound(),
		r.Offer != nil && (r.Offer.Size <= 0 || r.Offer.Size > maxTranscript):
		return report{}, errMalformed
	}
	r.Name = cleanName(r.Name)
	return r, nil
}

func decodeOrder(data []byte) (order, error) {
	var o order
	if cbor.Unmarshal(data, &o) != nil || len(o.Addrs) > maxAddrs {
		return order{}, errMalformed
	}
	o.Name = cleanName(o.Name)
	return o, nil
}

func cleanName(name string) string {
	if name = engine.Clean(name, engine.MaxName); name == "" {
		return "pupil"
	}
	return name
}
