package deal

import "encoding/binary"

// MaxBody bounds the body of a dealing event.
const MaxBody = 24 << 10

// kind is a body's first byte. Transcripts store it, so a changed format takes
// a new number.
type kind byte

const (
	kindCommit    kind = iota + 1 // the hash of the author's first link
	kindReveal                    // a link, and the hash of the next
	kindPledge                    // the hash of a part of the key
	kindKey                       // that part, shared among the members
	kindAccept                    // the author's share of the key is good
	kindComplaint                 // proof that it is not
	kindShuffle                   // the deck, shuffled, with a proof
	kindMask                      // blinds for the author's private cards
	kindShare                     // decryption shares
	kindFarewell                  // the author is leaving
	kindHandover                  // its share of the key, for all to use
)

var labels = [...]string{
	"unknown", "commit", "reveal", "pledge", "key", "accept", "complaint",
	"shuffle", "mask", "share", "farewell", "handover",
}

// Label names the kind of a dealing event, for traces. Any bytes will do.
func Label(body []byte) string {
	m, _ := parse(body)
	return labels[m.kind]
}

// message is the body of a dealing event.
type message struct {
	kind kind
	// serial tells a stale message from a current one. It counts the author's
	// links in this epoch, or else the table's decks.
	serial  uint64
	payload []byte
}

func (m message) encode() []byte {
	return append(binary.AppendUvarint([]byte{byte(m.kind)}, m.serial), m.payload...)
}

func parse(body []byte) (message, bool) {
	if len(body) < 2 || len(body) > MaxBody || body[0] == 0 || int(body[0]) >= len(labels) {
		return message{}, false
	}
	serial, n := binary.Uvarint(body[1:])
	if n <= 0 {
		return message{}, false
	}
	return message{kind(body[0]), serial, body[1+n:]}, true
}

// writer takes a message that is due about the sealed deck in play.
type writer func(k kind, payload []byte)
