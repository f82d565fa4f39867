package guests

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/flynn/noise"
)

const (
	// writeLimit ends a socket that does not read. Only its own goroutines wait for it.
	writeLimit = 5 * time.Second
	// A sealed line is padded to a multiple of block bytes, since a card's name would show in its length.
	block = 256
)

var suite = noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256)

// wire carries a socket's lines, plain or sealed. Any goroutine may write, and one may read.
type wire struct {
	conn    *websocket.Conn
	writing sync.Mutex // keeps the messages in the order of their nonces
	in, out *noise.CipherState
}

// seal answers the first message of Noise's NN handshake, which page/noise.js sends in hex.
func (w *wire) seal(offer string) error {
	first, _ := hex.DecodeString(offer) // what is not hex is too short a message
	shake, err := noise.NewHandshakeState(noise.Config{CipherSuite: suite, Pattern: noise.HandshakeNN})
	if err != nil {
		return err
	}
	if _, _, _, err := shake.ReadMessage(nil, first); err != nil {
		return err
	}
	answer, in, out, err := shake.WriteMessage(nil, nil)
	if err != nil {
		return err
	}
	w.in, w.out = in, out
	return w.write(websocket.MessageBinary, answer)
}

func (w *wire) read(ctx context.Context) ([]byte, error) {
	_, line, err := w.conn.Read(ctx)
	if err != nil || w.in == nil {
		return line, err
	}
	return w.in.Decrypt(nil, nil, line)
}

// send writes a value as a line. A failure closes the connection, which ends the reading too.
func (w *wire) send(line any) {
	_ = json.NewEncoder(w).Encode(line)
}

// Write sends one line.
func (w *wire) Write(line []byte) (int, error) {
	if w.out == nil {
		return len(line), w.write(websocket.MessageText, line)
	}
	w.writing.Lock()
	defer w.writing.Unlock()
	padded := slices.Concat(line, bytes.Repeat([]byte(" "), block-len(line)%block))
	sealed, err := w.out.Encrypt(padded[:0], nil, padded)
	if err != nil {
		return 0, err
	}
	return len(line), w.write(websocket.MessageBinary, sealed)
}

func (w *wire) write(kind websocket.MessageType, message []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeLimit)
	defer cancel()
	return w.conn.Write(ctx, kind, message)
}
