// Package hello is the handshake by which anyone who knows a member's address
// learns the table's advert. It works over UDP and over TCP, takes no seat, and
// its framing is the same in every version of the protocol.
package hello

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"io"
	"net"
	"strings"
	"time"

	"lanset/p2p/internal/advert"
)

const (
	questionMagic = "lanset?\n"
	answerMagic   = "lanset!\n"
	nonceSize     = 8
	headerSize    = len(answerMagic) + nonceSize + 2
	// messageSize bounds an answer. A question is padded to it, so that one with
	// a forged source cannot multiply traffic.
	messageSize = 640

	streamTimeout = 3 * time.Second
)

// FirstByte starts every question, so that a port can carry other traffic too.
const FirstByte = 'l'

func newQuestion() []byte {
	question := make([]byte, messageSize)
	n := copy(question, questionMagic)
	_, _ = rand.Read(question[n : n+nonceSize]) // documented never to fail
	return question
}

func nonce(message []byte) []byte { return message[len(questionMagic):][:nonceSize] }

// Reply returns the answer to a datagram, or nil if it is not a question.
func Reply(question []byte, a advert.Advert) []byte {
	if len(question) < messageSize || !bytes.HasPrefix(question, []byte(questionMagic)) {
		return nil
	}
	text := strings.Join(a.Strings(), "\n")
	answer := append([]byte(answerMagic), nonce(question)...)
	answer = binary.BigEndian.AppendUint16(answer, uint16(len(text)))
	return append(answer, text...)
}

func answers(question, answer []byte) bool {
	return len(answer) >= headerSize && bytes.HasPrefix(answer, []byte(answerMagic)) &&
		bytes.Equal(nonce(question), nonce(answer))
}

func parseAnswer(question, answer []byte) (advert.Advert, error) {
	if !answers(question, answer) || textSize(answer) != len(answer)-headerSize {
		return advert.Advert{}, ErrNotLanset
	}
	a, err := advert.Parse(strings.Split(string(answer[headerSize:]), "\n"))
	if err != nil {
		return advert.Advert{}, ErrNotLanset
	}
	return a, nil
}

func textSize(answer []byte) int { return int(binary.BigEndian.Uint16(answer[headerSize-2:])) }

// Answer is the listening half of the handshake on a stream. It reads no
// further than the question, and leaves conn open with no deadline.
func Answer(conn net.Conn, a advert.Advert) error {
	defer limit(conn)()
	question := make([]byte, messageSize)
	if _, err := io.ReadFull(conn, question); err != nil {
		return err
	}
	answer := Reply(question, a)
	if answer == nil {
		return ErrNotLanset
	}
	_, err := conn.Write(answer)
	return err
}

// Greet is the dialling half of Answer.
func Greet(conn net.Conn) (advert.Advert, error) {
	defer limit(conn)()
	question := newQuestion()
	if _, err := conn.Write(question); err != nil {
		return advert.Advert{}, err
	}
	header := make([]byte, headerSize)
	if n, err := io.ReadFull(conn, header); n == 0 {
		return advert.Advert{}, err
	} else if !answers(question, header[:n]) {
		return advert.Advert{}, ErrNotLanset
	}
	text := make([]byte, textSize(header))
	if _, err := io.ReadFull(conn, text); err != nil {
		return advert.Advert{}, err
	}
	return parseAnswer(question, append(header, text...))
}

// limit sets a deadline and returns what lifts it. Either fails only on a closed
// connection, which the next read reports.
func limit(conn net.Conn) func() {
	_ = conn.SetDeadline(time.Now().Add(streamTimeout))
	return func() { _ = conn.SetDeadline(time.Time{}) }
}
