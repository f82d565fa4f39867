package classroom

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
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

	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/class"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/mesh"
)

const sample = "testdata/class-v1.json"

func TestTheLargestMessagesFitAPacket(t *testing.T) {
	name, addr := strings.Repeat("𝔸", seats.MaxName), netip.MustParseAddrPort("[fe80::1%an-interface]:65535")
	results := slices.Repeat([]result{{Score: -maxScore, Won: true, FastestMS: math.MaxUint32, Wrong: new(999)}}, maxPlayers)
	most := offer{Serial: 1 << 20, Games: maxGames}
	rep := report{
		Seq: math.MaxUint64, applicant: applicant{Name: name}, Seat: 31, Voucher: make([]byte, ed25519.SignatureSize), Offer: most,
		Table: tableReport{
			Serial: 1 << 20, Ready: true, Addr: addr, Waiting: slices.Repeat([]int{31}, maxPlayers),
			Game: &scoresheet{Number: maxGames, Step: math.MaxInt32, Over: true, Deck: 256, Seats: results},
		},
	}
	assert.LessOrEqual(t, len(encode(rep)), mesh.MaxMessage-ed25519.SignatureSize)
	got, ok := decodeReport(encode(rep))
	require.True(t, ok)
	assert.Equal(t, rep, got)

	rules, err := engine.DefaultRules().With(map[string]string{
		"mode": "tactical", "fines": "think,miss,make,harsh,gift", "snatch": "true", "turn-time": "20s", "time-limit": "3m",
	})
	require.NoError(t, err)
	o := order{
		Seq: math.MaxUint64, Name: name, Next: rules.Encode(), Password: strings.Repeat("a", maxPassword),
		Wanted: most, Settled: most, Marks: driver.Class{Game: 999, Total: maxScore, Place: 256, Of: 256},
		Table: tableOrder{Rules: rules.Encode(), Addrs: []netip.AddrPort{addr, addr, addr}, Opener: addr, Returning: name},
	}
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
	from.Introduce(to.Key(), to.Addr())

	taken := 0
	require.Eventually(t, func() bool {
		from.Send(to.Key(), []byte("unsigned"))
		from.Send(to.Key(), append(ed25519.Sign(from.identity, signed(keyOf(9), []byte("for another"))), "for another"...))
		from.send(to.Key(), []byte("signed"))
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
	assert.Equal(t, map[string]int{"p1": 5, "p2": 9, "p3": 4, "p4": 7}, (&trial{lesson: s.Roll}).scores())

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
	games := s.Roll.standings().Games
	require.Len(t, games, 4)
	assert.Equal(t, "verified", games[0].Source)
	assert.Nil(t, games[0].Wrong, "they were not counted, which is not to say that there were none")

	own, err := readPass("testdata/v1.pupil")
	require.NoError(t, err)
	assert.Equal(t, s.Roll.named("p1").Pass, own.key())
	assert.Equal(t, s.Roll.named("p1").Table, own.Seat.Serial)
}

func TestOpensTheThirdFormat(t *testing.T) {
	data, err := os.ReadFile("testdata/class-v3.json")
	require.NoError(t, err)
	s, err := decodeSaved(data)
	require.NoError(t, err)
	again, err := json.Marshal(s)
	require.NoError(t, err)
	assert.JSONEq(t, string(data), string(again))
	assert.True(t, slices.ContainsFunc(s.Roll.Pupils, func(e *entry) bool { return e.Browser }))
	assert.NotNil(t, s.Roll.standings().Games[0].Wrong)
}

func TestABrowserOfTheSecondFormatKeepsItsRow(t *testing.T) {
	data, err := os.ReadFile("testdata/class-v2.json")
	require.NoError(t, err)
	s, err := decodeSaved(data)
	require.NoError(t, err)
	stem, secret := t.TempDir(), [32]byte{7}
	dir := filepath.Join(stem, "browsers", digest(fmt.Appendf(nil, "%x", secret))[:32], "classes")
	key, err := os.ReadFile("testdata/v1.pupil")
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.pupil"), key, 0o600))

	l := &s.Roll
	before := l.standings().Games
	l.findBrowsers(stem)
	e, _ := l.admit(keyOf(1), applicant{Pass: browserPass(secret), Back: true}, true)
	require.NotNil(t, e)
	assert.Equal(t, "p1", e.Name)
	assert.Equal(t, before, l.standings().Games)
}

func TestAHugeClassFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "class.json")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, maxSaved+1))
	_, err := load(path, time.Now())
	assert.ErrorContains(t, err, "the limit is 64 MiB; --fresh puts it aside")
}

func TestADamagedOrNewerFileIsNamed(t *testing.T) {
	for content, want := range map[string]string{`{"version":1,"ro`: "damaged", `{"version":1}`: "damaged", `{"version":4,"roll":7}`: "newer lanset"} {
		path := filepath.Join(t.TempDir(), "class.json")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := load(path, time.Now())
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, path)
	}
}

// exercise does to a lesson all that a room does.
func exercise(t *testing.T, l *lesson) {
	for _, e := range l.Pupils {
		e.heard = l.now
	}
	for _, g := range l.Tables {
		l.orders(g)
	}
	l.standings()
	l.reopenHosted()
	for _, verb := range []class.Verb{class.End, class.Start, class.Reseat} {
		_ = l.do(class.Command{Do: verb})
	}
	require.NotNil(t, l.standings().Pupils)
}

func FuzzReport(f *testing.F) {
	f.Add(encode(report{Seq: 99, Seat: 1, Table: tableReport{Serial: 2, Ready: true, Game: new(sheet(1, 5, true, 3, 4))}}))
	f.Add(encode(report{Seq: 99, applicant: applicant{Name: "\x1b[2J"}, Table: tableReport{Serial: 2, Failed: true}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		rep, ok := decodeReport(data)
		if !ok {
			return
		}
		l := newTrial(2)
		l.arrive(1, 3)
		l.hear(keyOf(1), rep)
		l.hear(keyOf(4), rep)
		require.True(t, l.sound(), "a report made a class that could not be taken up again")
		exercise(t, &l.lesson)
	})
}

func FuzzOrder(f *testing.F) {
	f.Add(encode(order{Seq: 1, Name: "p1", Table: tableOrder{Serial: 1, Rules: engine.DefaultRules().Encode()}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if o, ok := decodeOrder(data); ok {
			require.LessOrEqual(t, len(o.Table.Addrs), maxAddrs)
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
