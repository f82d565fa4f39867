package mesh

import (
	"context"
	"io"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/p2p/internal/lan"
)

const (
	// frameBulk starts a stream that holds one Message, too large for a packet.
	frameBulk = 'B'
	// bulkTime lets a few megabytes cross a poor link.
	bulkTime = time.Minute
)

var bulkLabel = []byte("lanset bulk v1")

// SendBulk makes one attempt to send a message of any size over TCP, sealed as packets
// are, to a peer that has answered and has set Config.MaxBulk. It returns when that is over.
func (m *Mesh) SendBulk(ctx context.Context, to consensus.Key, data []byte) {
	ctx, cancel := context.WithTimeout(ctx, bulkTime)
	defer cancel()
	conn, err := lan.Dial(ctx, m.bound.Addr(), m.Locate([]consensus.Key{to}))
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	_, _ = conn.Write(m.framing.wrap(frameBulk, m.framing.seal(slices.Concat(m.self[:], data), bulkLabel))) // best effort
}

func (m *Mesh) receiveBulk(in io.Reader) {
	frame, _ := io.ReadAll(io.LimitReader(in, m.maxBulk)) // one that is cut short fails its seal or its signature
	_, body := m.framing.unwrap(frame)
	delegate{m}.NotifyMsg(m.framing.open(body, bulkLabel))
}
