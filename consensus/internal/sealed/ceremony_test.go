package sealed

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var testCtx = NewContext([32]byte{1}, 1, 1)

func secretOf(member int) Secret { return Secret{byte(member + 1)} }

func start(n int) *Ceremony { return NewCeremony(testCtx, make([][32]byte, n)) }

func pledged(t testing.TB, n int) *Ceremony {
	c := start(n)
	for m := range n {
		require.NoError(t, c.AddPledge(m, c.Pledge(secretOf(m), m)))
	}
	return c
}

func parted(t testing.TB, n int) *Ceremony {
	c := pledged(t, n)
	for m := range n {
		require.NoError(t, c.AddPart(m, c.Part(secretOf(m), m)))
	}
	return c
}

func makeKey(t testing.TB, n int) (*Key, []*KeyShare) {
	c := parted(t, n)
	shares := make([]*KeyShare, n)
	for m := range n {
		shares[m], _ = c.Share(secretOf(m), m)
		require.NotNil(t, shares[m])
	}
	return c.Key(), shares
}

// groups lists every group of one or more of n members.
func groups(n int) [][]int {
	var all [][]int
	for bits := 1; bits < 1<<n; bits++ {
		var group []int
		for m := range n {
			if bits>>m&1 == 1 {
				group = append(group, m)
			}
		}
		all = append(all, group)
	}
	return all
}

// pool interpolates a group's shares.
func pool(key *Key, shares []*KeyShare, group []int) *scalar {
	var values []*scalar
	for _, m := range group {
		values = append(values, shares[m].x)
	}
	return dot(key.lagrange(group), values)
}

// bump adds one to the scalar in a message's nth word.
func bump(data []byte, n int) []byte {
	r := reader{data: data[n*wordSize:]}
	return slices.Concat(data[:n*wordSize], encode(nil, plus(r.scalar(), one)), data[(n+1)*wordSize:])
}

func TestOnlyAMajorityHasTheKey(t *testing.T) {
	for n := 1; n <= 6; n++ {
		key, shares := makeKey(t, n)
		for _, group := range groups(n) {
			assert.Equal(t, 2*len(group) > n, equal(mulG(pool(key, shares, group)), key.y()), "%v of %d", group, n)
		}
	}
}

func TestBadPledge(t *testing.T) {
	c := start(3)
	data := c.Pledge(secretOf(0), 0)
	assert.ErrorIs(t, c.AddPledge(1, data), ErrProof, "another member's channel key")
	assert.ErrorIs(t, c.AddPledge(0, bump(data, 3)), ErrProof)
	assert.ErrorIs(t, c.AddPledge(0, data[1:]), ErrMalformed)
}

func TestBadPart(t *testing.T) {
	c := pledged(t, 3)
	data := c.Part(secretOf(0), 0)
	assert.ErrorIs(t, c.AddPart(0, c.Part(secretOf(9), 0)), ErrProof, "not what was pledged")
	assert.ErrorIs(t, c.AddPart(0, bump(data, 6)), ErrProof, "no proof of possession")
	// One term more would raise the threshold.
	assert.ErrorIs(t, c.AddPart(0, slices.Concat(data[:wordSize], data)), ErrMalformed)
	assert.NoError(t, c.AddPart(0, data))
}

func TestComplaintNamesTheCheat(t *testing.T) {
	c := parted(t, 3)
	require.NoError(t, c.AddPart(2, bump(c.Part(secretOf(2), 2), 3))) // two terms, then member 1's value
	share, _ := c.Share(secretOf(0), 0)
	assert.NotNil(t, share)
	share, complaint := c.Share(secretOf(1), 1)
	assert.Nil(t, share)
	accused, err := c.Judge(1, complaint)
	require.NoError(t, err)
	assert.Equal(t, 2, accused)
}

func TestFalseComplaint(t *testing.T) {
	c := parted(t, 3)
	e, _ := c.secrets(secretOf(1), 1)
	for name, complaint := range map[string][]byte{
		"the value is good":        c.complain(e, 1, 2),
		"not the two members' pad": c.complain(plus(e, one), 1, 2),
		"the accused is no member": bump(c.complain(e, 1, 2), 0),
	} {
		_, err := c.Judge(1, complaint)
		assert.ErrorIs(t, err, ErrProof, name)
	}
}
