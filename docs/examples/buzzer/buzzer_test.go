package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"lanset/consensus/sim"
)

func TestTheBuzzerSurvivesFaults(t *testing.T) {
	for seed := range uint64(4) {
		if _, err := buzzers.Simulate(sim.Config{Seed: seed}); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestTheManualQuotesThisProgram(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(data), "\r", "")
	}
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("../../your-own-game.md"), -1)
	if len(blocks) == 0 {
		t.Error("the manual quotes nothing")
	}
	for _, block := range blocks {
		if !strings.Contains(read("main.go"), block[1]) {
			t.Errorf("main.go does not have:\n%s", block[1])
		}
	}
}
