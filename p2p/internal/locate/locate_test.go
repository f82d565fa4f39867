package locate

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWaysToNameAMachine(t *testing.T) {
	for text, want := range map[string]machine{
		"den-pc": {"den-pc", ""}, "DEN_PC.local.": {"DEN_PC.local", ""}, "den-pc:7382": {"den-pc", "7382"},
		`\\den-pc`: {"den-pc", ""}, "p1@den-pc": {"den-pc", ""}, "http://den-pc:7380/": {"den-pc", ""},
		"udp://10.0.0.2:9": {"10.0.0.2", "9"}, "10.0.0.2 7382": {"10.0.0.2", "7382"}, "10.0.0.2:x": {"10.0.0.2", "x"},
		"[::1]": {"::1", ""}, "[fe80::1%eth0]:7": {"fe80::1%eth0", "7"}, "localhost": {"127.0.0.1", ""}, ":7381": {"127.0.0.1", "7381"},
		"": {}, "12:30": {}, "room 4": {}, "room 4:1": {}, "p1's": {}, "7": {}, "10.0.0.2 and friends": {},
	} {
		got, ok := parseMachine(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want != machine{}, ok, text)
	}
}

func TestResolve(t *testing.T) {
	for m, want := range map[machine]string{{"10.0.0.2", ""}: "[10.0.0.2:7381]", {"10.0.0.2", "80"}: "[10.0.0.2:80]", {"::1", ""}: "[[::1]:7381]"} {
		got, err := Finder{}.resolve(t.Context(), m)
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(got))
	}
	for _, port := range []string{"0", "99999", "x"} {
		_, err := Finder{}.resolve(t.Context(), machine{"10.0.0.2", port})
		assert.ErrorContains(t, err, "from 1 to 65535")
	}
}

func TestFold(t *testing.T) {
	assert.Equal(t, fold("Straße  ÖST's"), fold("STRASSE o\u0308st’s "))
}
