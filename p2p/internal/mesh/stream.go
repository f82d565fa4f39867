package mesh

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"github.com/hashicorp/go-msgpack/v2/codec"

	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
)

const (
	// maxStreams TCP connections are served at once, each for streamTime and
	// maxStreamBytes: enough for memberlist to list a full table.
	maxStreams     = 16
	streamTime     = 2 * time.Second
	maxStreamBytes = 32 << 10
)

var errBadList = errors.New("that is not a member list of this table")

func (m *Mesh) acceptStreams() {
	slots := make(chan struct{}, maxStreams)
	for {
		conn, err := m.tcp.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(errorPause)
			continue
		}
		source := lan.Plain(conn.RemoteAddr().(*net.TCPAddr).AddrPort())
		if len(slots) == maxStreams || m.faults.Load().Cut || !m.strangerAllowance(source.Addr()).Allow() {
			conn.Close()
			continue
		}
		slots <- struct{}{}
		m.routines.Go(func() {
			m.serveStream(m.newStream(conn))
			<-slots
		})
	}
}

func (m *Mesh) serveStream(s *stream) {
	defer s.Close()
	switch first, err := s.in.Peek(1); {
	case err != nil:
	case first[0] == frameBulk:
		m.receiveBulk(s.in)
	case first[0] != hello.FirstByte:
		select {
		case m.streams <- s:
			<-s.closed
		case <-s.closed:
		}
	case m.advert.Load() != nil:
		hello.Answer(s.Conn, s.in, *m.advert.Load())
	}
}

// stream carries one member list each way, within a bounded life. memberlist
// writes its list in one call; that is framed with its length, so that the reader
// can check all of it before memberlist sees any.
type stream struct {
	net.Conn
	framing framing
	in      *bufio.Reader
	list    io.Reader // once it has been checked
	closed  <-chan struct{}
	cancel  func()
}

func (m *Mesh) newStream(conn net.Conn) *stream {
	life := streamTime
	if m.maxBulk > 0 {
		life = bulkTime
	}
	ctx, cancel := context.WithTimeout(m.ctx, life)
	context.AfterFunc(ctx, func() { conn.Close() })
	return &stream{Conn: conn, framing: m.framing, in: bufio.NewReader(conn), closed: ctx.Done(), cancel: cancel}
}

func (s *stream) Write(list []byte) (int, error) {
	body := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(list))), list)
	if _, err := s.Conn.Write(s.framing.wrap(frameList, body)); err != nil {
		return 0, err
	}
	return len(list), nil
}

func (s *stream) Read(p []byte) (int, error) {
	if s.list == nil {
		list, err := s.framing.readList(s.in)
		if s.list = bytes.NewReader(list); err != nil {
			s.Close() // or memberlist would explain itself to a stranger
			return 0, err
		}
	}
	return s.list.Read(p)
}

func (s *stream) Close() error {
	s.cancel()
	return s.Conn.Close()
}

// readList takes only a list that claims a sane size. memberlist would set aside
// 100 MB on the word of a header, and it panics at an empty encrypted message.
func (f framing) readList(r io.Reader) ([]byte, error) {
	start := make([]byte, headerSize+4)
	if _, err := io.ReadFull(r, start); err != nil {
		return nil, err
	}
	kind, size := f.unwrap(start)
	if kind != frameList || binary.BigEndian.Uint32(size) > maxStreamBytes {
		return nil, errBadList
	}
	list := make([]byte, binary.BigEndian.Uint32(size))
	if _, err := io.ReadFull(r, list); err != nil {
		return nil, err
	}

	plain := list
	if f.aead != nil {
		// A type and a length come first, and are the additional data.
		const lead = 5
		if len(list) < lead || list[0] != listEncrypted {
			return nil, errBadList
		}
		plain = f.open(list[lead:], list[:lead])
	}
	var header struct{ Nodes, UserStateLen int }
	if len(plain) == 0 || plain[0] != listPushPull ||
		codec.NewDecoderBytes(plain[1:], new(codec.MsgpackHandle)).Decode(&header) != nil ||
		header.Nodes > 2*maxPeers || header.UserStateLen != 0 {
		return nil, errBadList
	}
	return list, nil
}
