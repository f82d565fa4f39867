package consensus

import (
	"crypto/sha256"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/wire"
)

func shortGame(t testing.TB) *room {
	m := newRoom(t, 2)
	m.move(m.peers[1], "deal")
	m.run(20 * time.Millisecond)
	m.move(m.peers[0], "end")
	m.run(50 * time.Millisecond)
	return m
}

func TestATranscriptReplaysToTheSameState(t *testing.T) {
	p := shortGame(t).peers[1]
	hashes := map[int][32]byte{}
	summary, err := Verify(p.transcript(t), newNotes, func(step Step) { hashes[step.Number] = step.Hash })
	require.NoError(t, err)
	assert.Equal(t, Summary{ID: p.table, Name: "room", Saved: time.Unix(1_800_000_000, 0), Keeper: 1, KeeperKey: p.key, Steps: summary.Steps, Epochs: 2, Protocol: Protocol, Finished: 1}, summary)
	hash := hashes[summary.Steps]
	assert.Equal(t, p.ledger.Origin(), hash[:wire.OriginSize])
}

func TestAnyChangedByteOrCutFailsATranscript(t *testing.T) {
	transcript := shortGame(t).peers[0].transcript(t)
	for at := range transcript {
		changed := slices.Clone(transcript)
		changed[at] ^= 1 << (at % 8)
		_, err := Verify(changed, newNotes, nil)
		require.Error(t, err, "byte %d changed", at)
		if at%7 == 0 {
			_, err = Verify(transcript[:at], newNotes, nil)
			require.Error(t, err, "cut at byte %d", at)
		}
	}
	_, err := Verify(append(transcript, 0), newNotes, nil)
	require.Error(t, err)
}

// The keeper can sign whatever it likes, so its signature must not be what catches it.
func TestAKeeperCannotRewriteTheGame(t *testing.T) {
	keeper := shortGame(t).peers[0]
	items := slices.Collect(wire.Items(keeper.transcript(t)[len(transcriptLine(Protocol)):]))
	last := len(items) - 2 // the last decision
	for want, edit := range map[string]func([]wire.Item) []wire.Item{
		"is out of order": func(items []wire.Item) []wire.Item {
			// These are the two reveals.
			items[last-2], items[last-3] = items[last-3], items[last-2]
			return items
		},
		"are not those that were decided": func(items []wire.Item) []wire.Item { return slices.Delete(items, last-1, last) },
		"has events but no decision":      func(items []wire.Item) []wire.Item { return items[:last] },
		"too few voters": func(items []wire.Item) []wire.Item {
			var d wire.Decision
			require.NoError(t, items[last].Open(&d))
			d.Votes = d.Votes[:1]
			items[last] = wire.Wrap(&d)
			return items
		},
	} {
		data := transcriptLine(Protocol)
		for _, item := range edit(slices.Clone(items[:last+1])) {
			data = append(data, item.Encode()...)
		}
		signature := wire.Sign(&wire.Signature{Keeper: keeper.key, Digest: sha256.Sum256(data)}, keeper.table, keeper.private)
		_, err := Verify(append(data, signature.Encode()...), newNotes, nil)
		require.ErrorContains(t, err, want)
	}
}

func TestAJournalCutAnywhereResumes(t *testing.T) {
	p := shortGame(t).peers[1]
	whole, last := p.disk.data, -1
	for size := 200; size <= len(whole); size += 37 {
		p.disk = &memory{data: slices.Clone(whole[:size])}
		r, err := Resume(p.config())
		require.NoError(t, err, "cut at byte %d", size)
		require.GreaterOrEqual(t, r.Info().Step, last)
		last = r.Info().Step
	}
	assert.Greater(t, last, 5)
}

func TestADamagedJournalIsReportedAndKept(t *testing.T) {
	p := shortGame(t).peers[1]
	p.disk.data[len(p.disk.data)/2] ^= 1
	before := slices.Clone(p.disk.data)
	_, err := Resume(p.config())
	require.ErrorIs(t, err, ErrDamaged)
	assert.Equal(t, before, p.disk.data)
}

func FuzzVerify(f *testing.F) {
	sound := shortGame(f).peers[0].transcript(f)
	f.Add(sound)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Verify(data, newNotes, nil); err == nil {
			assert.Equal(t, sound, data)
		}
	})
}

// FuzzResume wraps any records in a frame with good checksums.
func FuzzResume(f *testing.F) {
	p := shortGame(f).peers[1]
	var records []byte
	_, err := journal.Open(p.disk, func(payload []byte, _ int64) error { records = append(records, payload...); return nil })
	require.NoError(f, err)
	f.Add(records)
	f.Fuzz(func(t *testing.T, records []byte) {
		p := &tester{disk: &memory{}}
		j := journal.Create(p.disk)
		j.Append(records)
		require.NoError(t, j.Sync())
		before := slices.Clone(p.disk.data)
		r, err := Resume(p.config())
		if err != nil {
			assert.Equal(t, before, p.disk.data)
			return
		}
		r.Flush(0)
	})
}

// The opener's key alone makes a table's ID, so the opener can play the table again
// with keys of its own. Only the keys and the final hash tell the two apart.
func TestATableThatItsOpenerReplaysHasOtherKeysAndAnotherHash(t *testing.T) {
	ending := func(m *room) (last Step) {
		m.verified()
		_, err := Verify(m.peers[1].transcript(t), newNotes, func(step Step) { last = step })
		require.NoError(t, err)
		return last
	}
	forged := newRoom(t, 1)
	for _, name := range []string{"p1", "p2"} {
		p := &tester{name: name, disk: &memory{}}
		cfg := p.config()
		cfg.Secret[0]++
		var err error
		p.Replica, err = Join(cfg, forged.peers[0].table, forged.peers[0].key, false)
		require.NoError(t, err)
		forged.peers = append(forged.peers, p)
		forged.until("it is seated", p.playing)
	}
	played, replayed := ending(newRoom(t, 3)), ending(forged)
	assert.Equal(t, played.Table, replayed.Table)
	assert.Equal(t, played.Peers[1].Name, replayed.Peers[1].Name)
	assert.NotEqual(t, played.Peers[1].Key, replayed.Peers[1].Key)
	assert.NotEqual(t, played.Hash, replayed.Hash)
}
