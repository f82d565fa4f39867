package engine_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/game"
)

// Stored transcripts hold these hashes. If this test fails, old games no longer
// verify: undo the change, or give the rules a new version.
func TestHashesNeverChange(t *testing.T) {
	first := []string{
		"rounds=2", "mode=chain", "mode=ultra", "mode=puzzle", "solo", "sprint", "daily=2026-12-25",
		"mode=tactical rounds=2", "mode=tactical penalty=forfeit snatch=true fines=all turn-time=5s", "mode=tactical penalty=expose",
	}
	second := append(slices.Clone(first), "mode=ghost board=12", "mode=shuffle countdown=2s", "mode=memory", "mode=ultra-chain", "mode=ultra-puzzle",
		"deck=mega", "deck=four", "mode=tactical deck=four-mini idle-time=1s")
	third := append(slices.Clone(second), "mode=party boards=3", "even=true teams=2", "time-limit=20s")
	for version, games := range map[string][]string{"v1": first, "v2": second, "v3": third} {
		var got strings.Builder
		for _, flags := range games {
			fmt.Fprintf(&got, "%x %s\n", scriptedGame(t, flags+" "+version), flags)
		}
		pinned(t, "hashes-"+version, got.String())
	}
}

var pin = flag.String("pin", "", "write the hashes of a `version` of the rules that is not released yet, such as v4")

func pinned(t *testing.T, name, got string) {
	path := "testdata/" + name + ".txt"
	if *pin != "" && strings.HasSuffix(name, *pin) {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(want), "\r", ""), got, path)
}

// These files hold all that an engine was fed at tables of random play in every mode, with guests, votes, late
// moves and lost decks. The engine of version 2 recorded its own, some of version 1 among them, and their hashes.
func TestRecordedTablesPlayAsTheyDid(t *testing.T) {
	for _, name := range []string{"tables-v2", "tables-v3"} {
		packed, err := os.ReadFile("testdata/" + name + ".json.gz")
		require.NoError(t, err)
		text, err := gzip.NewReader(bytes.NewReader(packed))
		require.NoError(t, err)
		var tables []recording
		require.NoError(t, json.NewDecoder(text).Decode(&tables))
		var got strings.Builder
		for _, table := range tables {
			fmt.Fprintf(&got, "%x\n", table.digest(t))
		}
		pinned(t, name, got.String())
	}
}

type recording struct {
	Setup []byte
	Calls []struct {
		Peers []game.Peer
		Move  *game.Move
		Faces []int
		At    time.Duration
	}
}

func (r recording) digest(t *testing.T) []byte {
	rules, err := engine.DecodeRules(r.Setup)
	require.NoError(t, err)
	m, err := engine.New(rules)
	require.NoError(t, err)
	digest := sha256.New()
	for _, call := range r.Calls {
		switch {
		case call.Peers != nil:
			m.Roster(call.Peers, call.At)
		case call.Move != nil:
			m.Apply(*call.Move)
		case call.Faces != nil:
			m.Deal(call.Faces, call.At)
		default:
			m.Abandon(call.At)
		}
		hash := m.Hash()
		digest.Write(hash[:])
	}
	return digest.Sum(nil)[:16]
}

// scriptedGame digests every state of a game that depends on no bot and no dice.
func scriptedGame(t *testing.T, flags string) []byte {
	var deck []engine.Card // by the dealer's numbers
	size := len(rules(flags).PlayedDeck().Cards())
	prime := map[int]int{81: 83, 64: 67, 243: 269, 256: 269}[size]
	for n := 1; len(deck) < size; n = n * 2 % prime { // 2 generates the residues of each
		if n <= size {
			deck = append(deck, engine.Card(n-1))
		}
	}
	tb, digest := start(t, flags, 3, deck...), sha256.New()
	for step := 0; !over(tb.view()); step++ {
		require.Less(t, step, 5000)
		v := tb.See(step % len(tb.view().Seats))
		a := engine.Action{Verb: everyVerb[step/7%9], Text: "hello"}
		board := slices.DeleteFunc(slices.Clone(v.Board), func(c engine.Card) bool { return c == engine.NoCard })
		switch hand, claims := v.Seats[v.You].Hand, v.Claims(); {
		case v.Phase == engine.Paused:
			a.Verb = engine.DoPause
		case step%7 == 0:
		case step%29 == 28 && len(board) >= v.Pick:
			a = engine.Action{Verb: engine.DoClaim, Cards: board[:v.Pick]}
		case len(claims) > 0:
			a = engine.Action{Verb: engine.DoClaim, Cards: slices.MinFunc(claims, slices.Compare)}
		case len(hand) > 0:
			a = engine.Action{Verb: engine.DoDiscard, Cards: hand[:1]}
		case v.Rules.Mode == engine.Tactical:
			a.Verb = engine.DoPass
		default:
			a.Verb = engine.DoNoSet
		}
		_ = tb.Do(v.You, a) // which actions are refused is pinned too
		tb.Wait(700 * ms)
		hash := tb.Hash()
		digest.Write(hash[:])
	}
	return digest.Sum(nil)[:16]
}

// unhashed lists the fields that are not state, or that another field stands for.
var unhashed = map[string]string{
	"table.rules": "as encoded", "Match.next": "as encoded", "table.story": "not state", "Match.games": "not state", "table.news": "not state",
	"tally.ranking": "follows from the scores", "gameState.teams": "follows from the scores",
	"tally.times": "timesHash", "clock.stamp": "set by each call", "playfield.outcome": "set only within a call",
	"delayed.move": "as its body",
	"table.roster": "has its own", "Match.book": "by its wins and stars",
}

// borrowed reports whether a field points to a part that another holds.
func borrowed(f reflect.StructField) bool {
	return f.Type.Kind() == reflect.Func ||
		f.Type.Kind() == reflect.Pointer && (f.Anonymous || slices.Contains([]string{"clock", "game", "roster"}, f.Name))
}

// tamper changes each value under v in turn, calls check, and puts it back.
func tamper(v reflect.Value, name string, check func(name string)) {
	v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
	old := reflect.New(v.Type()).Elem()
	old.Set(v)
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Name() + "." + v.Type().Field(i).Name; unhashed[field] == "" && !borrowed(v.Type().Field(i)) {
				tamper(v.Field(i), field, check)
			}
		}
		return
	case reflect.Interface:
		if !v.IsNil() && v.Elem().Kind() == reflect.Pointer {
			tamper(v.Elem().Elem(), name, check)
		}
		return
	case reflect.Map: // of sightings
		if keys := v.MapKeys(); len(keys) > 0 && name == "layout.sights" {
			was := v.MapIndex(keys[0])
			v.SetMapIndex(keys[0], reflect.Value{})
			check(name)
			v.SetMapIndex(keys[0], was)
		}
		return
	case reflect.Pointer:
		if !v.IsNil() {
			tamper(v.Elem(), name, check)
		}
		return
	case reflect.Slice, reflect.Array:
		if v.Len() > 0 {
			tamper(v.Index(v.Len()-1), name, check)
		}
		return
	case reflect.Bool:
		v.SetBool(!v.Bool())
	case reflect.String:
		v.SetString(v.String() + "x")
	case reflect.Uint8, reflect.Uint16:
		v.SetUint(v.Uint() ^ 1)
	default:
		v.SetInt(v.Int() + 1)
	}
	check(name)
	v.Set(old)
}

func TestTheHashCoversEveryField(t *testing.T) {
	tampered := map[string]bool{}
	probe := func(m *engine.Match) {
		before := m.Hash()
		tamper(reflect.ValueOf(m).Elem(), "", func(name string) {
			tampered[name] = true
			if m.Hash() == before {
				t.Fatalf("%s is not hashed", name)
			}
		})
		m.TakeNews()
		m.View(0, nil)
		require.Equal(t, before, m.Hash())
	}
	for i, mode := range chaosModes {
		mode = strings.TrimPrefix(mode, "v1") // which hashes only the fields that it can change
		c := newChaos(t, mode, rand.New(rand.NewPCG(uint64(i), 0)).IntN)
		for step := range 200 {
			if c.step(); step%10 == 0 {
				probe(c.Match)
			}
		}
	}
	tb := start(t, "", 2, rows...)
	tb.all(engine.DoNoSet)
	tb.act(0, engine.Action{Verb: engine.DoKick, Target: 1})
	probe(tb.Match)
	before := tb.Hash()
	tb.Players().Seats[0].Lock[0]++
	assert.NotEqual(t, before, tb.Hash(), "the roster")
	for _, name := range []string{"draw.holder", "held.position", "hand.pile", "puzzle.found", "chain.last", "seat.kickers", "gameState.missed", "showing.until", "Find.Seats", "delayed.until"} {
		assert.True(t, tampered[name], "no state had a %s", name)
	}
}

func TestAuditCatchesAMisplacedCard(t *testing.T) {
	dealt, taken := tactical(t, ""), turns(t, "")
	taken.claim(1, engine.Won, gifted...)
	caught := map[string]bool{}
	for _, tb := range []table{dealt, taken} {
		tamper(reflect.ValueOf(tb.Match).Elem(), "", func(name string) { caught[name] = caught[name] || tb.Audit() != nil })
	}
	for _, name := range []string{"layout.board", "layout.spent", "layout.dealt", "held.position"} {
		assert.True(t, caught[name], name)
	}
}

func TestAViewSharesNothingWithTheMatch(t *testing.T) {
	for i, mode := range chaosModes {
		c := newChaos(t, mode, rand.New(rand.NewPCG(uint64(i), 1)).IntN)
		for range 20 {
			for range 10 {
				c.step()
			}
			v, before := c.See(0), c.Hash()
			tamper(reflect.ValueOf(&v).Elem(), "", func(name string) {
				if c.Hash() != before {
					t.Fatalf("%s is shared", name)
				}
			})
		}
	}
}

// weigh counts the bytes that a value holds on to.
func weigh(v reflect.Value) int {
	total := 0
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if !borrowed(v.Type().Field(i)) {
				total += weigh(v.Field(i))
			}
		}
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			total = int(v.Elem().Type().Size()) + weigh(v.Elem())
		}
	case reflect.Slice:
		total = v.Cap() * int(v.Type().Elem().Size())
		for i := range v.Len() {
			total += weigh(v.Index(i))
		}
	}
	return total
}

func TestTheStateDoesNotGrowWithTheRounds(t *testing.T) {
	tb := start(t, "rounds=101", 2)
	weightAt := func(round int) int {
		tb.playUntil(0, func(v engine.View) bool { return v.Round > round })
		tb.TakeNews()
		return weigh(reflect.ValueOf(tb.Match))
	}
	assert.Equal(t, weightAt(10), weightAt(100))
}

// BenchmarkClaim times a claim with its deal, a view and a hash, at a table of 8
// that has already played some rounds.
func BenchmarkClaim(b *testing.B) {
	for _, rounds := range []int{10, 100} {
		b.Run(fmt.Sprint("after-", rounds, "-rounds"), func(b *testing.B) {
			var tb *network
			claim := func() int {
				v := tb.See(0)
				if err := tb.Do(v.Race%8, engine.Action{Verb: engine.DoClaim, Cards: v.Claims()[0]}); err != nil {
					b.Fatal(err)
				}
				tb.Hash()
				tb.TakeNews()
				return v.Round
			}
			b.ReportAllocs()
			for round := 0; b.Loop(); round = claim() {
				if round == 0 || round > 2*rounds {
					b.StopTimer()
					tb, _ = newNetwork(rules("rounds=1000 auto-deal=0s players=8"), 1)
					tb.Join(strings.Fields("a b c d e f g h")...)
					for claim() <= rounds {
						continue
					}
					b.StartTimer()
				}
			}
		})
	}
}
