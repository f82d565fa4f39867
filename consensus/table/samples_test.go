package table

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine"
)

var newSamples = flag.String("samples", "", "write the journals and the transcript of a table of each mode to this `folder`")

var modes = []engine.Mode{engine.Classic, engine.Tactical, engine.Chain, engine.Ultra, engine.Puzzle}

// story is what a stored sample must go on telling in every release.
func story(s Snapshot) string {
	text := fmt.Sprintf("step %d hash %x phase %s board %v\n", s.Link.Step, s.Link.Hash, s.View.Phase, s.View.Board)
	for _, seat := range s.View.Seats {
		text += fmt.Sprintf("%s score %d hand %v\n", seat.Name, seat.Score, seat.Hand)
	}
	return text
}

// A transcript carries the state hashes that its peers signed, so this also fails
// if the rules or a shuffle come to play an old game differently.
func TestStoredSamplesStillOpen(t *testing.T) {
	for _, version := range []string{"v1", "v2"} {
		for _, mode := range modes {
			sample := func(suffix string) []byte {
				data, err := os.ReadFile(filepath.Join("testdata", version, string(mode)+suffix))
				require.NoError(t, err)
				return data
			}
			view := replayed(t, sample(".lanset"))
			assert.Equal(t, mode, view.Rules.Mode)
			assert.NotEmpty(t, view.Result.Winners)

			p := &party{t: t, dir: t.TempDir()}
			require.NoError(t, os.WriteFile(filepath.Join(p.dir, "p2.journal"), sample(".journal"), 0o600))
			resumed, err := Game(Options{}).Resume(p.config("p2"))
			require.NoError(t, err)
			assert.Equal(t, string(sample(".txt")), story(resumed.Snapshot(0)))
		}
	}
}

// holdings is what each of a table's two laptops and its guest has.
func (p *party) holdings(guest browser) (text string) {
	for _, s := range []Snapshot{p.wait(time.Second), p.tables[1].Snapshot(p.now), guest.sees(anything)} {
		you := s.View.Seats[s.View.You]
		text += fmt.Sprintf("seat %d %s score %d hand %v\n", s.View.You, you.Name, you.Score, you.Hand)
	}
	return text
}

func anything(Snapshot, driver.Guest) bool { return true }

// end votes a game to its end, and returns its transcript.
func (p *party) end(guest browser) []byte {
	for _, at := range p.tables {
		p.do(at, engine.Action{Verb: engine.DoEnd})
	}
	guest.send(driver.GuestIntent{}, &engine.Action{Verb: engine.DoEnd})
	p.until(p.tables[0], func(s Snapshot) bool { return s.Proved != [32]byte{} })
	return transcriptOf(p.t, p.tables[0])
}

func TestWriteSamples(t *testing.T) {
	if *newSamples == "" {
		t.Skip("run with -samples testdata/vN/guests when a format gets a new version")
	}
	require.NoError(t, os.MkdirAll(*newSamples, 0o755))
	for _, way := range engine.Ways() {
		if way.Deck != engine.Ways()[0].Deck && way.ID != "four-junior" {
			continue
		}
		write := func(suffix string, data []byte) {
			require.NoError(t, os.WriteFile(filepath.Join(*newSamples, way.ID+suffix), data, 0o644))
		}
		p := withGuests(t, players(0), 2)
		changes := way.Changes()
		changes["pace"] = "0s"
		p.do(p.tables[0], engine.Action{Verb: engine.DoRules, Rules: changes})
		p.show(p.tables[0], "g1", 0).is(driver.Seated)
		guest := p.show(p.tables[1], "g1", 1).is(driver.Seated)
		p.do(p.tables[0], engine.Action{Verb: engine.DoStart})
		s := guest.sees(func(s Snapshot, _ driver.Guest) bool { return s.View.Phase == engine.Playing })
		if p.wait(time.Second); len(s.View.Claims()) > 0 {
			guest.send(driver.GuestIntent{}, new(claimOf(s)))
		}
		write(".txt", []byte(p.holdings(guest)))
		for _, name := range []string{"p1", "p2"} {
			journal, err := os.ReadFile(filepath.Join(p.dir, name+".journal"))
			require.NoError(t, err)
			write("-"+name+".journal", journal)
		}
		write(".lanset", p.end(guest))
	}
}

// Each of these tables had two laptops, and a guest who had moved from one to the other.
func TestAStoredTableWithGuestsPlaysOnByTodaysRules(t *testing.T) {
	stories, err := filepath.Glob("testdata/v*/guests/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, stories)
	for _, story := range stories {
		sample := func(suffix string) []byte {
			data, err := os.ReadFile(strings.TrimSuffix(story, ".txt") + suffix)
			require.NoError(t, err)
			return data
		}
		t.Run(story, func(t *testing.T) {
			p := &party{t: t, dir: t.TempDir()}
			for _, name := range []string{"p1", "p2"} {
				require.NoError(t, os.WriteFile(filepath.Join(p.dir, name+".journal"), sample("-"+name+".journal"), 0o600))
				resumed, err := Game(Options{}).Resume(p.config(name))
				require.NoError(t, err)
				p.tables = append(p.tables, resumed)
			}
			guest := p.show(p.tables[0], "g1", 2).is(driver.Seated)
			assert.Equal(t, string(sample(".txt")), p.holdings(guest))
			s := guest.sees(anything)
			assert.Equal(t, consensus.Protocol, s.Link.Protocol)
			assert.Zero(t, s.View.Rules.Version)
			assert.True(t, replayed(t, p.end(guest)).Result.Early)
			assert.True(t, replayed(t, sample(".lanset")).Seats[s.View.You].Guest)
		})
	}
}
