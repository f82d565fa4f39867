package mesh

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/hashicorp/go-msgpack/v2/codec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/p2p/internal/advert"
)

func listHeader(t testing.TB, nodes, userState int) []byte {
	var header []byte
	require.NoError(t, codec.NewEncoderBytes(&header, new(codec.MsgpackHandle)).Encode(
		map[string]int{"Nodes": nodes, "UserStateLen": userState}))
	return append([]byte{listPushPull}, header...)
}

// framed is what a stream would carry for a list.
func framed(f framing, list []byte) []byte {
	if f.aead != nil {
		lead := binary.BigEndian.AppendUint32([]byte{listEncrypted}, uint32(1+f.aead.Overhead()+len(list)))
		list = append(lead, f.seal(list, lead)...)
	}
	return f.wrap(frameList, slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(list))), list))
}

func TestOnlyASaneListReachesMemberlist(t *testing.T) {
	for _, secret := range []advert.Secret{nil, make([]byte, 32)} {
		f, err := newFraming(advert.Gate{}, secret)
		require.NoError(t, err)
		_, err = f.readList(bytes.NewReader(framed(f, listHeader(t, 32, 0))))
		require.NoError(t, err)

		for name, list := range map[string][]byte{
			"empty":           {},
			"a message":       {listUser, 0},
			"no header":       {listPushPull},
			"a million nodes": listHeader(t, 1<<20, 0),
			"20 MB of state":  listHeader(t, 1, 20<<20),
			"too long":        append(listHeader(t, 1, 0), make([]byte, maxStreamBytes)...),
		} {
			_, err = f.readList(bytes.NewReader(framed(f, list)))
			assert.ErrorIs(t, err, errBadList, name)
		}
	}
}

func TestMemberlistFormsAtAnOpenTable(t *testing.T) {
	t.Parallel()
	a, _, _ := trio(t, Config{})
	require.Eventually(t, func() bool { return a.list.NumMembers() == 3 }, giveUp, poll)
}

func FuzzList(f *testing.F) {
	f.Add(listHeader(f, 3, 0))
	f.Fuzz(func(t *testing.T, list []byte) {
		var open framing
		_, _ = open.readList(bytes.NewReader(list))
		if got, err := open.readList(bytes.NewReader(framed(open, list))); err == nil {
			require.Equal(t, list, got)
			require.EqualValues(t, listPushPull, got[0])
		}
	})
}
