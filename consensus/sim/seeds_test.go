package sim

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each stored seed plays a situation that once went wrong. It must pass, and its log must
// still show that situation.
func TestStoredSeeds(t *testing.T) {
	const path = "testdata/seeds.txt"
	lines := strings.Split(readText(t, path), "\n")
	logs, failures := map[uint64]*bytes.Buffer{}, map[uint64]error{}
	for i, line := range lines {
		number, pattern, _ := strings.Cut(line, " ")
		stored, err := strconv.ParseUint(number, 10, 64)
		if err != nil {
			continue
		}
		t.Run(strings.TrimPrefix(lines[i-1], "# "), func(t *testing.T) {
			situation := regexp.MustCompile(pattern)
			seed := hunt(t, stored, func(seed uint64) bool {
				if logs[seed] == nil {
					logs[seed] = new(bytes.Buffer)
					_, failures[seed] = Run(Config{Seed: seed, Log: logs[seed]})
				}
				return situation.Match(logs[seed].Bytes())
			})
			assert.NoError(t, failures[seed], "seed %d", seed)
			lines[i] = fmt.Sprint(seed, " ", pattern)
		})
	}
	if *rewrite {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o644))
	}
}
