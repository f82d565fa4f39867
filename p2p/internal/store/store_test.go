package store

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/mesh"
)

var sample = Ticket{
	Table: "den", Player: "p1", Listen: "127.0.0.1:0", NoMDNS: true,
	Gate: advert.Gate{Salt: [16]byte{1}, Locked: true, Check: [16]byte{2}}, Secret: advert.Secret{3},
	Memory: mesh.Memory{Port: 7381, Counter: 4, Peers: []mesh.Remembered{
		{Key: []byte{5}, Addrs: []netip.AddrPort{netip.MustParseAddrPort("10.0.0.2:7381")}, Record: []byte{6}},
	}},
}

func started(t *testing.T, dir string) *Slot {
	slot, warning, err := Create(dir, sample)
	require.NoError(t, err)
	require.Empty(t, warning)
	t.Cleanup(slot.Close)
	_, err = slot.Journal.WriteString("journal")
	require.NoError(t, err)
	return slot
}

func journals(entries ...Entry) (paths []string) {
	for _, e := range entries {
		paths = append(paths, e.JournalPath())
	}
	return paths
}

func TestOneHolderAtATime(t *testing.T) {
	dir := t.TempDir()
	older, newer := started(t, dir), started(t, dir)
	require.NoError(t, os.Chtimes(older.JournalPath(), time.Time{}, time.Now().Add(-time.Hour)))
	assert.Equal(t, journals(newer.Entry, older.Entry), journals(List(dir)...))

	_, err := newer.Open()
	assert.ErrorIs(t, err, ErrBusy)
	newer.Close()
	again, err := newer.Open()
	require.NoError(t, err)
	require.NoError(t, again.Damage)
	assert.Equal(t, again.Entry, List(dir)[0])
	ticket := again.Ticket
	assert.Equal(t, dir, ticket.Folder)
	ticket.Folder = ""
	assert.Equal(t, sample, ticket)

	again.Remove()
	older.Remove()
	_, err = newer.Open()
	assert.ErrorIs(t, err, ErrBusy, "a listing that is out of date")
	files, err := os.ReadDir(filepath.Join(dir, tablesDir))
	require.NoError(t, err)
	assert.Empty(t, files)
}

func TestOpeningReadsTheTicketAgain(t *testing.T) {
	slot, renamed := started(t, t.TempDir()), sample
	listed := List(slot.dir)[0]
	renamed.Renamed = "north"
	require.NoError(t, slot.WriteTicket(renamed))
	slot.Close()
	again, err := listed.Open()
	require.NoError(t, err)
	defer again.Close()
	assert.Equal(t, "north", again.Ticket.Renamed)
}

func TestSecretsAreForTheOwnerAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	slot := started(t, t.TempDir())
	for _, ext := range []string{journalExt, ticketExt} {
		info, err := os.Stat(slot.path(ext))
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
}

func TestUnwritableFolderFallsBack(t *testing.T) {
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, t.TempDir())
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, gamesDir), nil, 0o600))
	slot, warning, err := Create(dir, sample)
	require.NoError(t, err)
	defer slot.Close()
	assert.Contains(t, warning, "cannot write to the data folder "+dir)
	assert.Contains(t, warning, "kept in "+slot.dir)
	assert.Equal(t, os.TempDir(), filepath.Dir(slot.dir))
}

func TestFailedSaveKeepsTheLastTranscript(t *testing.T) {
	slot := started(t, t.TempDir())
	path, err := slot.SaveTranscript(write("first", nil))
	require.NoError(t, err)
	_, err = slot.SaveTranscript(write("sec", errors.New("disk full")))
	assert.ErrorContains(t, err, "disk full")

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "first", string(data))
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, files, 1)
}

func TestASeatIsPutAsideForADay(t *testing.T) {
	dir := t.TempDir()
	started(t, dir).PutAside()
	assert.Empty(t, List(dir))
	require.Len(t, ListWithSeats(dir), 1)
	slot, err := ListWithSeats(dir)[0].Open()
	require.NoError(t, err)
	assert.Equal(t, []Entry{slot.Entry}, ListWithSeats(dir))
	slot.PutAside()

	require.NoError(t, os.Chtimes(ListWithSeats(dir)[0].JournalPath(), time.Time{}, time.Now().Add(-seatLife-time.Minute)))
	assert.Equal(t, journals(started(t, dir).Entry), journals(ListWithSeats(dir)...))
}

func TestHugeFilesAreRefused(t *testing.T) {
	slot := started(t, t.TempDir())
	slot.Close()
	require.NoError(t, os.Truncate(slot.JournalPath(), maxJournal+1))
	_, err := slot.Open()
	assert.ErrorContains(t, err, "the limit is 256 MiB")
	require.NoError(t, os.Truncate(slot.path(ticketExt), maxTicket+1))
	assert.ErrorContains(t, List(slot.dir)[0].Damage, "the limit is 1 MiB")
}

// Windows refuses to replace a file that is open.
func TestSavingOutlastsAReader(t *testing.T) {
	slot := started(t, t.TempDir())
	save := func(text string) string {
		path, err := slot.SaveTranscript(write(text, nil))
		require.NoError(t, err)
		return path
	}
	reader, err := os.Open(save("first"))
	require.NoError(t, err)
	defer reader.Close()
	time.AfterFunc(100*time.Millisecond, func() { reader.Close() })
	data, err := os.ReadFile(save("second"))
	require.NoError(t, err)
	assert.Equal(t, "second", string(data))
}

func TestSlug(t *testing.T) {
	for name, want := range map[string]string{
		"P1's Table": "p1-s-table", `../..\con:`: "con", "🃏": "table", "七 並べ": "七-並べ",
		"abcdefghijklmnopqrstuvw xyz": "abcdefghijklmnopqrstuvw",
	} {
		assert.Equal(t, want, slug(name))
	}
}

func TestTicketOfVersion1(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("testdata", "v1.ticket"))
	require.NoError(t, err)
	got, err := decodeTicket(data)
	require.NoError(t, err)
	assert.Equal(t, sample, got)

	for i := range data {
		changed := slices.Clone(data)
		changed[i] ^= 4
		_, err := decodeTicket(changed)
		assert.Error(t, err, "byte %d changed", i)
		_, err = decodeTicket(data[:i])
		assert.Error(t, err, "cut at %d", i)
	}
	_, err = decodeTicket([]byte("lanset ticket 2 something\n"))
	assert.ErrorContains(t, err, "upgrade")
}

func FuzzTicket(f *testing.F) {
	data, err := encodeTicket(sample)
	require.NoError(f, err)
	f.Add(data[slices.Index(data, '\n')+1:])
	f.Add(data)
	f.Fuzz(func(t *testing.T, body []byte) {
		_, _ = decodeTicket(body)
		// A right checksum takes the fuzzer on to the JSON.
		if ticket, err := decodeTicket(append([]byte("lanset ticket 1 "+checksum(body)+"\n"), body...)); err == nil {
			_, err = encodeTicket(ticket)
			require.NoError(t, err)
		}
	})
}
