package mesh

import (
	"bytes"
	"crypto/ed25519"
	"io"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/p2p/internal/advert"
)

func TestBulkArrivesWholeOnlyIfSealedAndWithinTheLimit(t *testing.T) {
	const limit = 1 << 20
	gate, secret := advert.NewGate("chalk")
	var ends [2]*Mesh
	for i := range ends {
		identity := ed25519.NewKeyFromSeed(slices.Repeat([]byte{byte(i)}, ed25519.SeedSize))
		m, err := Listen(Config{
			Listen: netip.MustParseAddrPort("127.0.0.1:0"), Identity: identity, Gate: gate, Secret: secret, MaxBulk: limit,
		})
		require.NoError(t, err)
		defer m.Close()
		ends[i] = m
	}
	from, to := ends[0], ends[1]
	key := to.router.key()
	from.Introduce(key, to.Addr())
	require.Eventually(t, func() bool {
		from.Send(key, []byte("hello"))
		return len(to.Take().Messages) > 0 && from.Locate([]consensus.Key{key}).IsValid()
	}, time.Minute, 5*time.Millisecond)
	large := func() []Message {
		return slices.DeleteFunc(to.Take().Messages, func(m Message) bool { return len(m.Data) <= MaxMessage })
	}

	data := bytes.Repeat([]byte("transcript"), 50_000)
	frame := func(body []byte) io.Reader { return bytes.NewReader(from.framing.wrap(frameBulk, body)) }
	to.receiveBulk(frame(slices.Concat(from.self[:], data)))
	to.receiveBulk(frame(from.framing.seal(slices.Concat(from.self[:], make([]byte, limit)), bulkLabel)))
	assert.Empty(t, large())

	from.SendBulk(t.Context(), key, data)
	var got []Message
	require.Eventually(t, func() bool { got = large(); return len(got) > 0 }, time.Minute, 5*time.Millisecond)
	assert.Equal(t, []Message{{from.router.key(), data}}, got)
}
