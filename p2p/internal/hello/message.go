// Package hello is the handshake by which anyone who knows a member's address
// learns the table's advert. It works over UDP and over TCP, takes no seat, and
// its framing is the same in every version of the protocol.
package hello

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"io"
	"strings"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
)

const (
	questionMagic = "lanset?\n"
	answerMagic   = "lanset!\n"
	nonceSize     = 8
	headerSize    = len(answerMagic) + nonceSize + 2
	// messageSize bounds an answer. A question is padded to it, so that one with
	// a forged source cannot multiply traffic.
	messageSize = 640
)

// FirstByte starts every question, so that a port can carry other traffic too.
const FirstByte = 'l'

func newQuestion() []byte {
	question := make([]byte, messageSize)
	copy(question, questionMagic)
	_, _ = rand.Read(nonce(question)) // documented never to fail
	return question
}

func nonce(message []byte) []byte { return message[len(questionMagic):][:nonceSize] }

// Reply returns the answer to a datagram, or nil if it is not a question.
func Reply(question []byte, a advert.Advert) []byte {
	if len(question) < messageSize || !bytes.HasPrefix(question, []byte(questionMagic)) {
		return nil
	}
	return frame(question, strings.Join(a.Strings(), "\n"))
}

// frame makes an answer: the magic, the question's nonce, the text's length and the text.
func frame(question []byte, text string) []byte {
	answer := append([]byte(answerMagic), nonce(question)...)
	return append(binary.BigEndian.AppendUint16(answer, uint16(len(text))), text...)
}

func parseAnswer(question, answer []byte) (advert.Advert, error) {
	if len(answer) >= headerSize {
		text := string(answer[headerSize:])
		if a, err := advert.Parse(strings.Split(text, "\n")); err == nil && bytes.Equal(answer, frame(question, text)) {
			return a, nil
		}
	}
	return advert.Advert{}, ErrNotLanset
}

// Answer is the listening half of the handshake on a stream, which its caller must
// bound in time and then close. It is the asker who reports any failure.
func Answer(out io.Writer, in io.Reader, a advert.Advert) {
	question := make([]byte, messageSize)
	n, _ := io.ReadFull(in, question)
	_, _ = out.Write(Reply(question[:n], a))
}

// Greet is the dialling half of Answer. It reads until either end closes conn.
func Greet(conn io.ReadWriter) (advert.Advert, error) {
	question := newQuestion()
	_, _ = conn.Write(question) // if that fails, nothing comes back
	answer, _ := io.ReadAll(io.LimitReader(conn, lan.MaxUDP))
	if len(answer) == 0 {
		return advert.Advert{}, ErrSilent
	}
	return parseAnswer(question, answer)
}
