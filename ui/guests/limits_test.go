package guests

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnotherMachineHasFewSocketsAndSeats(t *testing.T) {
	var l limits
	open := func(from string) (*caller, func()) {
		return l.open(&http.Request{RemoteAddr: from + ":5000"})
	}
	var c *caller
	var done func()
	for range maxSocketsEach {
		c, done = open("10.0.0.7")
		require.NotNil(t, c)
	}
	refused, _ := open("10.0.0.7")
	other, _ := open("10.0.0.8")
	assert.Nil(t, refused)
	assert.NotNil(t, other)
	assert.Equal(t, seatBurst, c.seats.Burst())
	done()
	again, _ := open("10.0.0.7")
	assert.Same(t, c, again, "hanging up does not clear its count of seats")
}

func TestACrowdMayComeFromOneAddress(t *testing.T) {
	l := limits{crowd: 256}
	for range 256 {
		c, _ := l.open(&http.Request{RemoteAddr: "10.0.0.7:5000"})
		require.NotNil(t, c)
		require.True(t, c.seats.Allow())
	}
}

func TestWrongGuessesDoNotKeepOutASeatsHolder(t *testing.T) {
	var l limits
	c, _ := l.open(&http.Request{RemoteAddr: "10.0.0.7:5000"})
	c.guesses.SetLimit(1e-6)
	tried := 0
	admits := func(password string) bool { tried++; return password == "sesame" }
	holder, stranger := [32]byte{1}, [32]byte{2}
	require.NoError(t, l.check(c, "sesame", holder, admits))
	l.remember(holder)
	for range guessBurst {
		require.ErrorContains(t, l.check(c, "barley", stranger, admits), "not the table's password")
	}
	assert.ErrorContains(t, l.check(c, "sesame", stranger, admits), "too many")
	assert.ErrorContains(t, l.check(c, "barley", holder, admits), "too many")
	assert.NoError(t, l.check(c, "sesame", holder, admits))
	assert.Equal(t, 1+guessBurst, tried, "a right password is derived once")
}

func TestAPublicHostNameIsRefused(t *testing.T) {
	for host, status := range map[string]int{
		"example.com": http.StatusMisdirectedRequest, "10.0.0.5:7380": http.StatusNotFound, "desk.local:7380": http.StatusNotFound,
	} {
		answer := httptest.NewRecorder()
		guarded(http.NotFoundHandler()).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://"+host+"/", nil))
		assert.Equal(t, status, answer.Code, host)
	}
}
