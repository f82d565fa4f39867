package wire

import (
	"bytes"
	"crypto/ed25519"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAValueHasOneEncoding(t *testing.T) {
	item := Wrap(&Final{Count: 5})
	require.Equal(t, []byte{0x81, 0x05}, item.Body)
	for _, body := range [][]byte{{0x81, 0x18, 0x05}, {0x9f, 0x05, 0xff}, {0x81, 0x05, 0x00}, {0x81, 0x24}, {0xf6}} {
		assert.ErrorIs(t, Item{Kind: KindFinal, Body: body}.Open(&Final{}), ErrMalformed, "% x", body)
	}
	assert.ErrorIs(t, item.Open(&Boot{}), ErrMalformed)
}

func pieces(t *testing.T, item Item) (pieces []*Fragment) {
	for _, packet := range Pack(Header{}, [][]byte{item.Encode()}) {
		require.LessOrEqual(t, len(packet), MaxPacket)
		_, items, ok := Split(packet)
		require.True(t, ok)
		for item := range Items(items) {
			piece := new(Fragment)
			require.NoError(t, item.Open(piece))
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func TestPiecesOfSeveralSendingsAddUp(t *testing.T) {
	big := Item{Kind: KindEvent, Body: bytes.Repeat([]byte("abcdefg"), (MaxItem-100)/7), Sig: []byte{1}}
	var a Assembler
	for _, piece := range slices.Backward(pieces(t, big)[1:]) {
		_, done := a.Add(Key{1}, piece)
		require.False(t, done)
	}
	whole, done := a.Add(Key{1}, pieces(t, big)[0])
	require.True(t, done)
	assert.Equal(t, big, whole)
}

func TestUnfinishedItemsAreBoundedAndOneSenderEvictsOnlyItsOwn(t *testing.T) {
	var a Assembler
	honest := pieces(t, Item{Body: make([]byte, MaxPacket)})
	a.Add(Key{1}, honest[0])
	for i := range 200 {
		a.Add(Key{2}, &Fragment{Of: Prefix{byte(i)}, Count: 2, Data: []byte{0}})
	}
	_, done := a.Add(Key{1}, honest[1])
	assert.True(t, done)
	for i := range 200 {
		a.Add(Key{3, byte(i)}, &Fragment{Count: 2, Data: []byte{0}})
	}
	assert.Len(t, a.parts, maxParts)
}

func TestTheLargestAskFitsOnePacket(t *testing.T) {
	ask := Ask{
		Sent: math.MaxInt64, Epoch: 1 << 20, Counts: slices.Repeat([]int{1000}, MaxActive), Heads: make([]Prefix, MaxActive),
		Statuses: slices.Repeat([]Held{{Peer: 100, Version: 1 << 40}}, MaxActive), Values: make([]Hash, 2),
	}
	assert.Len(t, Pack(Header{}, [][]byte{Wrap(&ask).Encode()}), 1)
}

func FuzzItems(f *testing.F) {
	blank := func() []Message {
		return []Message{
			&Genesis{}, &Event{Seq: 1}, &Status{}, &Value{}, &Decision{}, &MemberRequest{}, &Ask{}, &Echo{}, &Ping{},
			&Fragment{Count: 1, Data: []byte{1}}, &Signature{}, &Identity{}, &Boot{}, &Vote{}, &Final{},
		}
	}
	for _, m := range blank() {
		f.Add(Wrap(m).Encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var a Assembler
		for item := range Items(data) {
			for _, m := range blank() {
				if item.Open(m) != nil {
					continue
				}
				assert.Equal(t, item.Body, Wrap(m).Body)
				if piece, ok := m.(*Fragment); ok {
					a.Add(Key{}, piece)
				}
			}
		}
	})
}

// Signatures come from curve25519-voi only for as long as this shows it to be the faster.
func BenchmarkSignatures(b *testing.B) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public, item := Key(key[ed25519.SeedSize:]), Sign(&Event{Seq: 1}, Hash{}, key)
	hash := item.Hash(Hash{})
	for name, check := range map[string]func() bool{
		"ours":     func() bool { return item.SignedBy(public, hash) },
		"standard": func() bool { return ed25519.Verify(public[:], hash[:], item.Sig) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if !check() {
					b.Fatal("a good signature failed")
				}
			}
		})
	}
}
