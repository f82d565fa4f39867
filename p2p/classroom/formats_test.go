package classroom

import (
	"crypto/ed25519"
	"encoding/json"
	"math"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/mesh"
)

const sample = "testdata/class-v1.json"

func TestTheLargestMessagesFitAPacket(t *testing.T) {
	name, addr := strings.Repeat("𝔸", engine.MaxName), strings.Repeat("a", maxAddr)
	seats := slices.Repeat([]result{{Score: -maxScore, Won: true, FastestMS: math.MaxUint32}}, engine.MaxSeats)
	most := offer{Serial: 1 << 20, Games: maxGames, Size: maxTranscript}
	rep := report{
		Seq: math.MaxUint64, Name: name, Serial: 1 << 20, Ready: true, Addr: addr, Seat: 31, Voucher: make([]byte, ed25519.SignatureSize),
		Game:  &scoresheet{Number: maxGames, Step: math.MaxInt32, Over: true, Deck: 256, Seats: seats},
		Offer: &most, Waiting: slices.Repeat([]int{31}, engine.MaxSeats), NoPassword: true,
	}
	part := report{Piece: &piece{Of: most, Offset: maxTranscript, Data: make([]byte, pieceSize)}}
	assert.LessOrEqual(t, len(encode(part)), mesh.MaxMessage-ed25519.SignatureSize)
	assert.LessOrEqual(t, len(encode(rep)), mesh.MaxMessage-ed25519.SignatureSize)
	got, err := decodeReport(encode(rep))
	require.NoError(t, err)
	assert.Equal(t, rep, got)

	o := order{Seq: math.MaxUint64, Name: name, Rules: engine.DefaultRules().Encode(), Addrs: []string{addr, addr, addr},
		Password: strings.Repeat("a", maxPassword), Fetch: &fetch{Of: most, From: maxTranscript}}
	assert.LessOrEqual(t, len(encode(o)), mesh.MaxMessage-ed25519.SignatureSize)
}

func TestOnlySignedMessagesAreTaken(t *testing.T) {
	gate, _ := advert.NewGate("")
	var links [2]link
	for i := range links {
		var err error
		identity := ed25519.NewKeyFromSeed(slices.Repeat([]byte{byte(i)}, ed25519.SeedSize))
		links[i], err = openLink(mesh.Config{Listen: netip.MustParseAddrPort("127.0.0.1:0"), Identity: identity, Gate: gate})
		require.NoError(t, err)
		defer links[i].Close()
	}
	from, to := links[0], links[1]
	from.Introduce(to.key(), []netip.AddrPort{to.Addr()})

	taken := 0
	require.Eventually(t, func() bool {
		from.Send(to.key(), []byte("unsigned"))
		from.Send(to.key(), append(ed25519.Sign(from.identity, signed(keyOf(9), []byte("for another"))), "for another"...))
		from.send(to.key(), []byte("signed"))
		for _, message := range to.take() {
			assert.Equal(t, "signed", string(message.Data))
			taken++
		}
		return taken >= 3
	}, time.Minute, 5*time.Millisecond)
}

func TestOpensTheFirstFormat(t *testing.T) {
	data, err := os.ReadFile(sample)
	require.NoError(t, err)
	s, err := decodeSaved(data)
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"p1": 5, "p2": 9, "p3": 4, "p4": 7}, (&lesson{roll: &s.Roll}).scores())

	recent, err := load(sample, s.Saved.Add(time.Hour))
	require.NoError(t, err)
	assert.NotNil(t, recent)
	nextWeek, err := load(sample, s.Saved.AddDate(0, 0, 7))
	require.NoError(t, err)
	assert.Nil(t, nextWeek)
}

func TestOpensTheSecondFormat(t *testing.T) {
	data, err := os.ReadFile("testdata/class-v2.json")
	require.NoError(t, err)
	s, err := decodeSaved(data)
	require.NoError(t, err)
	games := s.Roll.games()
	require.Len(t, games, 4)
	assert.Equal(t, "verified", games[0].Source)

	own, err := readPass("testdata/v1.pupil")
	require.NoError(t, err)
	assert.Equal(t, s.Roll.named("p1").Pass, publicKey(own.identity()))
	assert.Equal(t, s.Roll.named("p1").Table, own.Seat.Serial)
}

func TestAHugeClassFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "class.json")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, maxSaved+1))
	_, err := load(path, time.Now())
	assert.ErrorContains(t, err, "the limit is 64 MiB; --fresh puts it aside")
}

func TestADamagedOrNewerFileIsNamed(t *testing.T) {
	for content, want := range map[string]string{`{"version":1,"ro`: "damaged", `{"version":1}`: "damaged", `{"version":3,"roll":7}`: "newer lanset"} {
		path := filepath.Join(t.TempDir(), "class.json")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := load(path, time.Now())
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, path)
	}
}

// exercise does to a roll all that a room does.
func exercise(t *testing.T, r *roll) {
	for _, e := range r.Pupils {
		e.heard = r.now
		r.orderFor(e)
	}
	r.standings()
	_, _, _ = r.end(), r.start(), r.reseat()
	data, err := json.Marshal(saved{Version: savedVersion, Roll: *r})
	require.NoError(t, err)
	require.True(t, json.Valid(data))
}

func FuzzReport(f *testing.F) {
	f.Add(encode(report{Seq: 99, Name: "p1", Serial: 1, Ready: true, Seat: 1, Game: new(sheet(1, 5, true, 3, 4))}))
	f.Add(encode(report{Seq: 99, Name: "\x1b[2J", Serial: 1, Failed: true}))
	f.Fuzz(func(t *testing.T, data []byte) {
		rep, err := decodeReport(data)
		if err != nil {
			return
		}
		l := newLesson(2)
		l.arrive(1, 3)
		l.hear(keyOf(1), rep)
		l.hear(keyOf(4), rep)
		require.True(t, l.sound(), "a report made a class that could not be taken up again")
		exercise(t, l.roll)
	})
}

func FuzzOrder(f *testing.F) {
	f.Add(encode(order{Seq: 1, Name: "p1", Serial: 1, Rules: engine.DefaultRules().Encode(), Addrs: []string{"host:1"}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if o, err := decodeOrder(data); err == nil {
			require.LessOrEqual(t, len(o.Addrs), maxAddrs)
			require.NotContains(t, o.Name, "\x1b")
		}
	})
}

func FuzzSaved(f *testing.F) {
	data, err := os.ReadFile(sample)
	require.NoError(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := decodeSaved(data); err == nil {
			exercise(t, &s.Roll)
		}
	})
}
