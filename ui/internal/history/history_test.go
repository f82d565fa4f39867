package history

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/internal/smallfile"
	"lanset/ui/internal/tabletest"
)

func mini() engine.Rules {
	rules := engine.DefaultRules()
	rules.Mini, rules.AutoDeal = true, 0
	return rules
}

// sweep has one player take every set of a game, each after the same thought.
// It returns how many there were.
func sweep(t *testing.T, s *tabletest.Session, thought time.Duration) (sets int) {
	for range 1000 {
		synctest.Wait()
		now := s.Snapshot()
		v := now.View
		if v.Phase == engine.Over {
			time.Sleep(time.Second)
			return sets
		}
		s.Shown(v.Race)
		if claims := v.Claims(); v.Phase == engine.Playing && len(claims) > 0 && len(now.Pending) == 0 {
			time.Sleep(thought)
			s.Act(engine.DoClaim, claims[0]...)
			sets++
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the game is stuck")
	return 0
}

// everyone does the same thing, and waits for it to take effect.
func everyone(verb engine.Verb, sessions ...*tabletest.Session) {
	time.Sleep(time.Second)
	for _, s := range sessions {
		s.Shown(s.Snapshot().View.Race) // a vote is on the cards that the voter has seen
		s.Act(verb)
	}
	time.Sleep(10 * time.Millisecond)
}

func gamesDir(t testing.TB) string { return filepath.Join(t.TempDir(), "games") }

func copyFile(t testing.TB, from, to string, change func([]byte) []byte) {
	data, err := os.ReadFile(from)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(to, change(data), 0o600))
}

func TestEachKeeperHasTheirOwnSide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lan := tabletest.New(t, 1)
		p1 := lan.Open("p1", "=cmd()", mini())
		time.Sleep(time.Second)
		p2, watcher := lan.Join("@p2", p1, false), lan.Join("p3", p1, true)
		dir1, dir2, watched := p1.SaveIn(gamesDir(t)), p2.SaveIn(gamesDir(t)), watcher.SaveIn(gamesDir(t))
		everyone(engine.DoStart, p1)
		first := sweep(t, p1, 2*time.Second)
		copyFile(t, p1.Snapshot().Saved, filepath.Join(dir1, "earlier copy.lanset"), bytes.Clone)
		everyone(engine.DoRematch, p1, p2)
		second := sweep(t, p1, 3*time.Second)
		everyone(engine.DoRematch, p1, p2)
		everyone(engine.DoEnd, p1, p2) // called off at once, so no game
		time.Sleep(time.Second)
		require.Equal(t, 3, p1.Snapshot().Link.Sealed)

		mine := Load(t.Context(), dir1)
		r := mine
		assert.Empty(t, mine.Skipped)
		assert.Equal(t, []int{2, 2, first + second}, []int{r.Games, r.Wins, r.Sets}, "a game saved twice counts once")
		assert.InDelta(t, 2000, int(r.Played[0].Median), 30)
		assert.InDelta(t, 3000, int(r.Played[1].Median), 30)
		// Elo by hand: 16 between equals, and then 32/(1+10^(32/400)) = 14.5.
		assert.Equal(t, []int{1216, 1231}, []int{r.Played[0].Rating, r.Rating})
		assert.Regexp(t, `^2 games · 2 wins · rating 1231 · fastest set 2\.0 s$`, mine.Line())
		assert.Equal(t, "2 games · 0 wins · rating 1169", Load(t.Context(), dir2).Line())
		require.FileExists(t, watcher.Snapshot().Saved)
		assert.Empty(t, Load(t.Context(), watched).Line(), "a spectator played no game")

		rows, err := csv.NewReader(bytes.NewReader(mine.CSV())).ReadAll()
		require.NoError(t, err)
		require.Len(t, rows, 3)
		assert.Equal(t, []string{"'=cmd()", "true", fmt.Sprint(first), "'@p2"}, []string{rows[1][1], rows[1][5], rows[1][6], rows[1][14]})
	})
}

func TestPersonalBests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, seed := gamesDir(t), 0
		play := func(rules engine.Rules, thought time.Duration, first ...engine.Verb) string {
			seed++
			s := tabletest.New(t, seed).Open("p1", "solo", rules)
			s.SaveIn(dir)
			for _, verb := range first {
				everyone(verb, s)
			}
			sweep(t, s, thought)
			return Load(t.Context(), dir).NewBest(s.Snapshot().Saved)
		}
		sprint := mini()
		sprint.Sprint = true
		assert.Contains(t, play(sprint, 4*time.Second), "Your first personal best (sprint, mini)")
		assert.Empty(t, play(sprint, 8*time.Second))
		assert.Regexp(t, `^New personal best \(sprint, mini\): 1\d\.\d s, down from [23]\d\.\d s\.$`, play(sprint, 2*time.Second))
		assert.Empty(t, play(sprint, time.Millisecond, engine.DoHint), "hinted")
		assert.Empty(t, play(sprint, time.Millisecond, engine.DoEnd), "given up")
		sprint.Practice = true
		assert.Empty(t, play(sprint, time.Millisecond), "practice")

		daily := engine.DefaultRules()
		daily.Solo, daily.Daily = true, "2026-12-24"
		assert.Contains(t, play(daily, 2*time.Second), "(daily puzzle)")
		daily.Daily = "2026-12-25"
		assert.Empty(t, play(daily, 20*time.Second))
		assert.Empty(t, play(daily, 100*time.Millisecond), "a second go is from memory")
		daily.Daily = "2026-12-26"
		assert.Empty(t, play(daily, time.Second, engine.DoEnd))
		assert.Empty(t, play(daily, 100*time.Millisecond), "so is one after giving up")

		puzzle := mini()
		puzzle.Solo, puzzle.Mode = true, engine.Puzzle
		assert.Empty(t, play(puzzle, time.Second*5, engine.DoNoSet), "a board was skipped")

		r := Load(t.Context(), dir)
		require.Len(t, r.Bests, 2)
		assert.Equal(t, []int{2, 3}, []int{r.Bests[0].Tries, r.Bests[1].Tries})
		assert.InDelta(t, 2000, int(r.Fastest), 30, "aided games hold no fastest set")
		assert.Zero(t, r.RatedGames)
	})
}

// sample fills a folder from a transcript that an earlier release saved.
func sample(t testing.TB) (dir, path string) {
	dir = gamesDir(t)
	path = filepath.Join(dir, "sample.lanset")
	require.NoError(t, os.Mkdir(dir, 0o700))
	copyFile(t, filepath.Join("testdata", "games", "sample.lanset"), path, bytes.Clone)
	require.NoError(t, readFile(path))
	return dir, path
}

func TestDamagedFilesAreNamedAndSkipped(t *testing.T) {
	dir, path := sample(t)
	want := Load(t.Context(), dir).Line()
	require.Contains(t, want, "1 game")
	copyFile(t, path, filepath.Join(dir, "cut.lanset"), func(b []byte) []byte { return b[:len(b)/2] })
	copyFile(t, path, filepath.Join(dir, "empty.LANSET"), func([]byte) []byte { return nil })
	copyFile(t, path, filepath.Join(dir, "notes.txt"), func([]byte) []byte { return nil })
	require.NoError(t, os.Mkdir(filepath.Join(dir, "folder.lanset"), 0o700))

	h := Load(t.Context(), dir)
	assert.Equal(t, want, h.Line())
	require.Len(t, h.Skipped, 3)
	for i, name := range []string{"cut.lanset: ", "empty.LANSET: ", "folder.lanset: "} {
		assert.Contains(t, h.Skipped[i], name)
	}
	copyFile(t, path, path, func(b []byte) []byte { b[len(b)/2]++; return b })
	assert.Empty(t, Load(t.Context(), dir).Line(), "the cache does not vouch for a changed file")
}

func TestHugeFilesAreRefusedAndTheCacheRebuilt(t *testing.T) {
	dir, _ := sample(t)
	cachePath, huge := filepath.Join(filepath.Dir(dir), "history.cache"), filepath.Join(dir, "huge.lanset")
	for path, size := range map[string]int64{cachePath: maxCache + 1, huge: smallfile.MaxTranscript + 1} {
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		require.NoError(t, os.Truncate(path, size))
	}
	h := Load(t.Context(), dir)
	assert.Equal(t, 1, h.Games)
	require.Len(t, h.Skipped, 1)
	assert.Contains(t, h.Skipped[0], "huge.lanset is too large: the limit is")
	assert.Len(t, readCache(cachePath), 1)
}

func TestCacheIsUsedAndDisposable(t *testing.T) {
	dir, _ := sample(t)
	path := filepath.Join(filepath.Dir(dir), "history.cache")
	want := Load(t.Context(), dir)
	assert.Empty(t, readCache(filepath.Join("testdata", "history.cache")), "version 1 is worked out again")
	assert.Empty(t, readCache(filepath.Join("testdata", "history-v3.cache")), "and so is version 3")
	assert.Equal(t, readCache(filepath.Join("testdata", "history-v4.cache")), readCache(path), "raise cacheVersion when this changes")
	assert.Equal(t, want, Load(t.Context(), dir))

	marked := readCache(path)
	for _, games := range marked {
		games[0].Table = "from the cache"
	}
	for name, spoil := range map[string]func([]byte) []byte{
		"cut":           func(b []byte) []byte { return b[:len(b)-2] },
		"changed":       func(b []byte) []byte { return bytes.Replace(b, []byte("the cache"), []byte("the cachE"), 1) },
		"other version": func(b []byte) []byte { return bytes.Replace(b, []byte("cache "), []byte("cache 9"), 1) },
	} {
		writeCache(path, marked)
		require.Equal(t, "from the cache", Load(t.Context(), dir).Played[0].Table)
		copyFile(t, path, path, spoil)
		assert.Equal(t, want, Load(t.Context(), dir), name)
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	assert.Empty(t, Load(stopped, dir).Line())
	assert.Len(t, readCache(path), 1, "stopping early forgets nothing")
}

func TestRatingAgainstSeveral(t *testing.T) {
	r := sumUp([]Game{
		{Score: 5, Rivals: []rival{{"hard bot", engine.Hard, 4}, {"hard bot (2)", engine.Hard, 6}, {"North", "", 5}, {"hard bot", "", 9}}},
		{Score: 9, Aided: true, Rivals: []rival{{"north", "", 0}}},
	})
	// A quarter of 32 each: (1 - 1/11) + (0 - 1/11) + 0 + (0 - 1/2) = 0.318.
	assert.Equal(t, 1203, r.Rating)
	var lines []string
	for i, o := range r.Opponents {
		lines = append(lines, fmt.Sprint(o.Name, " ", o.Bot, " ", o.Rating, " ", r.OpponentsTable()[i+1][2]))
	}
	assert.Equal(t, []string{"hard bot true 1600 1-0-1", "North false 1200 0-1-0", "hard bot false 1204 0-0-1"}, lines)
}

func TestSlowKinds(t *testing.T) {
	var g Game
	took := func(reaction time.Duration, codes ...string) {
		news := engine.News{Reaction: reaction}
		for _, code := range codes {
			card, err := engine.FullDeck.Parse(code)
			require.NoError(t, err)
			news.Cards = append(news.Cards, card)
		}
		g.Finds = append(g.Finds, findOf(news, engine.DefaultRules()))
	}
	took(time.Minute, "1RFO", "2GSS", "3POD") // too few to judge by
	for range minSample {
		took(2*time.Second, "1RFO", "2RFO", "3RFO")
		took(3*time.Second, "1RFO", "2GFO", "3PFO")
		took(9*time.Second, "1RFO", "1RSO", "1ROO")
	}
	r := sumUp([]Game{g})
	assert.Equal(t, []kind{
		{"1 feature differs", 10, 5500}, {"2 features differ", 5, 3000}, {"3 features differ", 0, 0}, {"all 4 differ", 1, 60000},
		{"numbers differ", 11, 3000}, {"colours differ", 6, 3000}, {"shadings differ", 6, 9000}, {"shapes differ", 1, 60000},
	}, r.Kinds)
	assert.Equal(t, "shadings differ", r.Slowest)
	assert.Empty(t, slowest([]kind{{"a", 9, 5000}, {"b", 9, 5400}}), "too close to tell")
}

func TestTimesAsText(t *testing.T) {
	assert.Equal(t, "2.6 s, quicker by 16 ms", gain(2561, 2577))
	assert.Equal(t, "[- 0.25 s 1.0 s 59.9 s 1:00.0 12:34.6]", fmt.Sprint([]Millis{0, 250, 999, 59940, 59960, 754550}))
}

func FuzzCache(f *testing.F) {
	var body bytes.Buffer
	require.NoError(f, gob.NewEncoder(&body).Encode(cache{{1}: manyGames(3)}))
	f.Add(body.Bytes())
	path := filepath.Join(f.TempDir(), "history.cache")
	f.Fuzz(func(t *testing.T, body []byte) {
		require.NoError(t, os.WriteFile(path, append(cacheHeader(body), body...), 0o600))
		for _, games := range readCache(path) {
			h := sumUp(games)
			assert.NotEmpty(t, h.Text())
			assert.NotEmpty(t, h.CSV())
			assert.Equal(t, len(games), h.Games)
		}
	})
}

// BenchmarkLoad reads 500 transcripts that the cache knows.
func BenchmarkLoad(b *testing.B) {
	dir, path := sample(b)
	for i := range 499 {
		copyFile(b, path, filepath.Join(dir, fmt.Sprint(i, ".lanset")), bytes.Clone)
	}
	Load(b.Context(), dir)
	for b.Loop() {
		Load(b.Context(), dir)
	}
}

// BenchmarkFirstRead is the cost of each transcript that the cache does not know.
func BenchmarkFirstRead(b *testing.B) {
	_, path := sample(b)
	for b.Loop() {
		require.NoError(b, readFile(path))
	}
}

func TestSprintsAndDailyPuzzlesLeadTheBestTimesWhateverTheirNames(t *testing.T) {
	var names []string
	for _, b := range bests([]Game{{Contest: "Alone"}, {Contest: "Solo sprint", Sprint: true}, {Contest: "Puzzle", Daily: "2026-01-01"}}) {
		names = append(names, b.Name)
	}
	assert.Equal(t, []string{"Puzzle", "Solo sprint", "Alone"}, names)
}

// meet opens a game of Junior's deck between p1 and p2, and saves it for p1.
func meet(t *testing.T) (p1, p2 *tabletest.Session, dir string) {
	lan, rules := tabletest.New(t, 1), mini()
	rules.Solo, rules.Players = false, 0
	p1 = lan.Open("p1", "den", rules)
	return p1, lan.Join("p2", p1, false), p1.SaveIn(gamesDir(t))
}

func TestAGameEndedBeforeHalfGivesNoWinOrRating(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p1, p2, dir := meet(t)
		everyone(engine.DoStart, p1)
		time.Sleep(5 * time.Second)
		v := p1.Snapshot().View
		p1.Shown(v.Race)
		time.Sleep(time.Second)
		p1.Act(engine.DoClaim, v.Claims()[0]...)
		everyone(engine.DoEnd, p1, p2)
		time.Sleep(5 * time.Second)
		r := Load(t.Context(), dir)
		require.Equal(t, []int{1, 1, 0, 0}, []int{r.Games, r.Sets, r.Wins, r.RatedGames})
		assert.Equal(t, "cut", r.Played[0].Outcome())
	})
}

func TestAHandicapIsNoPartOfASetsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p1, _, dir := meet(t)
		p1.Do(table.Intent{Action: &engine.Action{Verb: engine.DoHandicap, Delay: 2 * time.Second}})
		everyone(engine.DoStart, p1)
		sweep(t, p1, 500*time.Millisecond)
		r := Load(t.Context(), dir)
		assert.InDelta(t, 500, int(r.Fastest), 30)
		assert.Greater(t, int(r.Played[0].Took), 2500*r.Sets)
	})
}

func readFile(path string) error {
	_, err := (&file{path: path}).read(nil)
	return err
}

func TestAPartyTimesOnlyEachBoardsFirstSetAndMissesNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lan, rules := tabletest.New(t, 1), engine.DefaultRules()
		rules.Mode, rules.Boards, rules.Players = engine.Party, 2, 2
		p1 := lan.Open("p1", "den", rules)
		p2 := lan.Join("p2", p1, false)
		dir1, dir2 := p1.SaveIn(gamesDir(t)), p2.SaveIn(gamesDir(t))
		for p1.Snapshot().View.Round < 2 {
			time.Sleep(2 * time.Second)
			if v := p1.Snapshot().View; v.Phase == engine.Playing && len(v.Claims()) > 0 {
				p1.Shown(v.Race)
				time.Sleep(time.Second)
				p1.Act(engine.DoClaim, v.Claims()[0]...)
			}
		}
		time.Sleep(time.Minute)
		g := Load(t.Context(), dir1).Played[0]
		require.True(t, g.Won && g.Sets >= 3 && g.Title == "Party", g)
		assert.LessOrEqual(t, len(g.reactions()), 2)
		assert.Equal(t, 1216, g.Rating)
		assert.Empty(t, Load(t.Context(), dir2).Played[0].Missed)
	})
}
