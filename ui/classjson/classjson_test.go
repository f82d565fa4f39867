package classjson

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/internal/class"
	"lanset/ui/jsonl"
)

type fakeRoom struct{ asked []class.Command }

func (*fakeRoom) Standings() class.Standings {
	return class.Standings{Size: 4, Rules: engine.DefaultRules()}
}
func (*fakeRoom) Changed() <-chan struct{}           { return nil }
func (*fakeRoom) Export(path string) (string, error) { return path, nil }
func (f *fakeRoom) Do(c class.Command) error         { f.asked = append(f.asked, c); return nil }

func TestLinesBecomeCommands(t *testing.T) {
	var room fakeRoom
	var out strings.Builder
	require.NoError(t, Run(t.Context(), &room, strings.NewReader(`{"do":" Lock "}
{"do":"vouch","pupil":"p2","on":false}
{"do":"rules","rules":{"players":3}}
{"do":"export","path":"a.csv"}
{"do":"dismiss"}
{"do":"start"}`), &out))
	assert.Equal(t, []class.Command{
		{Do: class.Lock, On: true}, {Do: class.Vouch, Pupil: "p2"}, {Do: class.Dismiss, On: true},
	}, room.asked)
	assert.Contains(t, out.String(), "the teacher starts the tables")
	assert.Contains(t, out.String(), `{"type":"saved","path":"a.csv"}`)
}

func FuzzClassRequest(f *testing.F) {
	f.Add(`{"do":"rules","rules":{"mode":"tactical","snatch":true,"rounds":2},"size":3}`)
	f.Fuzz(func(t *testing.T, text string) {
		var room fakeRoom
		_, _ = obey(&room, text, jsonl.Writer{Out: io.Discard})
		if len(room.asked) > 0 && room.asked[0].Do == class.SetRules {
			_, err := engine.DecodeRules(room.asked[0].Rules.Encode())
			require.NoError(t, err)
		}
	})
}
