package sim

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var rewrite = flag.Bool("rewrite", false, "write what happened into the scenario files, and the seeds into the breaks")

// A rewrite changes only the expected messages. Each file's "until" and "expect"
// commands must hold all the same.
func TestScenarios(t *testing.T) {
	paths, err := filepath.Glob("scenarios/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := os.ReadFile(path)
			require.NoError(t, err)
			played, _, err := Script(file, Config{Seed: 1})
			if err != nil && !errors.Is(err, errUnexpected) {
				t.Fatalf("%v\n%s", err, played)
			}
			if *rewrite {
				require.NoError(t, os.WriteFile(path, []byte(played), 0o644))
				return
			}
			assert.Equal(t, strings.ReplaceAll(string(file), "\r\n", "\n"), played, "if the change is meant, run this test with -rewrite")
			assert.NoError(t, err)
		})
	}
}

func TestAScenarioSaysWhatIsWrongWithIt(t *testing.T) {
	for file, want := range map[string]string{
		"":                                `as in "peers 3"`,
		"claim p1":                        `line 1: a scenario starts by`,
		"peers 99":                        `"99" is not a number from 1 to 9`,
		"peers 2\npeers 2":                `line 2: the peers are seated already`,
		"peers 2\n\n# a note\nfly":        `line 4: there is no command "fly"; there are carry-on, claim`,
		"peers 2\nclaim p3":               `no peer "p3"; there are p1 to p2`,
		"peers 2\ncut p1":                 `too little is given; write it as in "cut p1 p2"`,
		"peers 2\nlose pings":             `"pings" is neither asks nor gossip`,
		"peers 2\nspread":                 `no claim has been sent yet`,
		"peers 2\nwatch\nwithhold p3":     `p3 has no seat`,
		"peers 2\ncut p1 p1":              `two different peers`,
		"peers 2\nresume p1":              `p1 is running`,
		"peers 2\npartition p1 p2":        `one side only`,
		"peers 2\nheal p1":                `too much is given`,
		"peers 2\nrun 50":                 `"50" is not a time such as 50ms`,
		"peers 1\nrun 6m\nrun 6m":         `line 3: a scenario lasts at most 10m`,
		"peers 2\ncrash p1\nclaim p1":     `p1 is down`,
		"peers 1\ncrash p1\njoin":         `nobody is there to join`,
		"peers 2\nuntil pigs fly":         `no line had "pigs fly" in it`,
		"peers 2\nexpect p1 card 10":      `and not "card 10"`,
		"peers 2\nshow\n----\np1: asleep": `line 3: ` + errUnexpected.Error(),
		strings.Repeat("#\n", MaxScript):  `at most 256 KiB`,
	} {
		_, _, err := Script([]byte(file), Config{Seed: 1})
		assert.ErrorContains(t, err, want)
	}
}

func TestEachCommandTakesItsOwnExample(t *testing.T) {
	for name, usage := range usages {
		before := "peers 3\nclaim p1\nrun 1ms\n"
		switch name {
		case "peers":
			before = ""
		case "resume":
			before += "crash p1\n"
		case "expect":
			before += "run 1s\n"
		}
		_, _, err := Script([]byte(before+usage), Config{Seed: 1})
		assert.NoError(t, err, usage)
	}
}

// Students choose their own faults. Short of two cheats, none may fail a check.
func TestRandomScenariosKeepThePromises(t *testing.T) {
	lines := []string{
		"claim p%d", "claim p%d p%d", "crash p%d", "resume p%d", "resume p%d", "leave p%d", "carry-on p%d", "join", "watch",
		"delay p%d 80ms", "loss 30%", "drop p%d p%d", "cut p%d p%d", "partition p%d p%d", "heal", "heal", "lose asks", "withhold p1", "lie p1",
		"run 5ms", "run 30ms", "run 700ms", "run 700ms", "run 3s", "show", "spread",
	}
	for seed := range uint64(12) {
		random, recording := rand.New(rand.NewPCG(seed, 0)), &Recording{Last: 50}
		s, script := newScenario(Config{Seed: seed, Record: recording}), "peers 4"
		require.NoError(t, s.do(script))
		for range 30 {
			line := lines[random.IntN(len(lines))]
			for strings.Contains(line, "%d") {
				line = strings.Replace(line, "%d", strconv.Itoa(1+random.IntN(len(s.nodes))), 1)
			}
			script += "\n" + line
			_ = s.do(line) // many are refused
			require.NoError(t, s.failure, "seed %d:\n%s", seed, script)
		}
		assert.NotEmpty(t, readSVG(t, recording.SVG()))
	}
}

func TestAScenarioReadsTheSameHoweverItWasSaved(t *testing.T) {
	const file = "peers 2\nclaim p2\n\nrun 1s\nexpect p1 p2 took 1\n"
	want, _, err := Script([]byte(file), Config{Seed: 1})
	require.NoError(t, err)
	assert.Contains(t, want, "p2's claim of card 1 is final")
	utf16 := "\xff\xfe" + strings.Join(strings.Split(file, ""), "\x00") + "\x00"
	for _, saved := range []string{"\ufeff" + file, strings.ReplaceAll(file, "\n", " \r\n"), strings.ReplaceAll(file, "\n", "\r"), utf16, want} {
		played, _, err := Script([]byte(saved), Config{Seed: 1})
		require.NoError(t, err)
		assert.Equal(t, want, played)
	}
}
