package advert

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
)

var sample = Advert{
	Version: 1, Kind: Table, Name: "Küche 七", ID: consensus.ID{1}, Member: consensus.Key{2},
	Gate: Gate{Salt: [16]byte{3}}, Mode: "tactical", Phase: "lobby", Seats: 3,
}

// Released programs read these very strings.
var sampleStrings = []string{
	"v=1", "name=S8O8Y2hlIOS4gw", "kind=table",
	"id=AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA", "member=AgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
	"salt=AwAAAAAAAAAAAAAAAAAAAA", "mode=tactical", "phase=lobby", "seats=3",
}

func TestEncoding(t *testing.T) {
	assert.Equal(t, sampleStrings, sample.Strings())
	got, err := Parse(append(slices.Clone(sampleStrings), "added=later", "bare"))
	require.NoError(t, err)
	assert.Equal(t, sample, got)
}

func TestLockedTableTellsNothingOfItsPlay(t *testing.T) {
	locked := sample
	locked.Gate.Locked = true
	assert.NotRegexp(t, "tactical|lobby|seats", strings.Join(locked.Strings(), " "))
	got, err := Parse(locked.Strings())
	require.NoError(t, err)
	assert.True(t, got.Gate.Locked)
	assert.Equal(t, sample.Name, got.Name)
}

func TestAnyNameFitsATXTString(t *testing.T) {
	long := sample
	long.Name = "\x1b[2J\u202e" + strings.Repeat("🃏", 200)
	for _, field := range long.Strings() {
		assert.LessOrEqual(t, len(field), 255)
	}
	got, err := Parse(long.Strings())
	require.NoError(t, err)
	assert.Equal(t, "[2J"+strings.Repeat("🃏", 39), got.Name)
}

func TestAnotherVersionSaysWhoMustUpgrade(t *testing.T) {
	got, err := Parse([]string{"v=99", "name=ZGVu", "id=something else"})
	require.NoError(t, err)
	assert.Equal(t, "den", got.Name)
	assert.ErrorContains(t, got.Compatible(), "you must upgrade")
	assert.ErrorContains(t, Advert{Version: Protocol - 1, Kind: Room}.Compatible(), "its players must upgrade")
	assert.ErrorContains(t, sample.Compatible(), "its players must upgrade")
	assert.NoError(t, Advert{Version: Protocol}.Compatible())
}

func TestMalformedAdverts(t *testing.T) {
	for _, bad := range []string{"v=", "v=0", "name=*", "kind=shop", "id=AQ", "member=", "salt=!", "lock=AA"} {
		_, err := Parse(append(slices.Clone(sampleStrings), bad))
		assert.Error(t, err, bad)
	}
}

func TestGate(t *testing.T) {
	gate, secret := NewGate("caf\u00e9")
	got, err := gate.Unlock("cafe\u0301")
	require.NoError(t, err)
	assert.Equal(t, secret, got)
	assert.Len(t, secret, 32)

	_, err = gate.Unlock("cafe")
	assert.ErrorIs(t, err, ErrWrongPassword)
	_, err = gate.Unlock("")
	assert.ErrorIs(t, err, ErrPasswordNeeded)
	assert.False(t, gate.Fits(nil))

	_, elsewhere := NewGate("caf\u00e9")
	assert.NotEqual(t, secret, elsewhere, "each table has its own salt")

	open, none := NewGate("")
	assert.False(t, open.Locked)
	assert.Nil(t, none)
}

func FuzzParse(f *testing.F) {
	f.Add(strings.Join(sampleStrings, "\n"))
	f.Add(strings.Join(sampleStrings, "\n") + "\nlock=AAAAAAAAAAAAAAAAAAAAAA\nkind=room")
	f.Add(strings.Join(sampleStrings, "\n") + "\nvia=[fe80::1%\x1b[2J]:7381")
	f.Add("v=2\nname=G1sySg")
	f.Fuzz(func(t *testing.T, text string) {
		a, err := Parse(strings.Split(text, "\n"))
		if err != nil {
			return
		}
		require.True(t, utf8.ValidString(a.Name))
		require.NotContains(t, a.Name+a.Mode+a.Phase+a.Via.String(), "\x1b")
		again, err := Parse(a.Strings())
		require.NoError(t, err)
		require.Equal(t, a, again)
	})
}
