package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	// An assignment is worth 25 points. The directed tests share theirs equally.
	directedPoints, calmPoints, faultsPoints = 15, 4, 6

	calmStage = "calm games"

	// These end code that never returns. The real source needs a small part of each.
	testLimit, simulateLimit = 30 * time.Second, 3 * time.Minute
	maxOutput                = 4000 // bytes of each test's
)

// marks are the whole report, or one test of it.
type marks struct {
	Name   string  `json:"name,omitempty"`
	Score  float64 `json:"score"`
	Max    float64 `json:"max_score"`
	Output string  `json:"output"`
	Tests  []marks `json:"tests,omitempty"`
}

func (m *marks) add(name string, points float64, failure error) {
	test := marks{Name: name, Score: points, Max: points}
	if failure != nil {
		text := failure.Error()
		test.Score, test.Output = 0, text[:min(len(text), maxOutput)]
	}
	m.Score, m.Max, m.Tests = m.Score+test.Score, m.Max+points, append(m.Tests, test)
}

// grade builds the source with one file of the hand-in at a time, so that a mistake in
// one assignment costs nothing in another.
func grade(source, handIn string, chosen []assignment) (report marks, err error) {
	if _, err = os.ReadDir(handIn); err == nil {
		handIn, err = filepath.Abs(handIn)
	}
	if err != nil {
		return report, fmt.Errorf("name the folder of a hand-in: %w", err)
	}
	scratch, err := os.MkdirTemp("", "lanset-course")
	if err != nil {
		return report, err
	}
	defer os.RemoveAll(scratch)
	for _, a := range chosen {
		if err := (grader{a, source, handIn, scratch}).mark(&report); err != nil {
			return report, err
		}
	}
	return report, nil
}

type grader struct {
	assignment
	source, handIn, scratch string
}

var testName = regexp.MustCompile(`(?m)^func (Test\w+)\(`)

// mark grades in stages: the directed tests, calm games, and games with faults. The
// simulator plays only once the stage before it has passed.
func (g grader) mark(report *marks) error {
	text, err := os.ReadFile(filepath.Join(g.source, strings.TrimSuffix(g.file, ".go")+"_test.go"))
	if err != nil {
		return err
	}
	tests, left := testName.FindAllStringSubmatch(string(text), -1), float64(directedPoints)
	program, broken := g.build("test", "-c", "-vet=off", "./"+path.Dir(g.file))
	failure := broken
	for i, test := range tests {
		err := broken
		if broken == nil {
			// Each runs alone, since a panic ends the program.
			err = g.execute(testLimit, path.Dir(g.file), "--- PASS: "+test[1], program, "-test.v", "-test.run=^"+test[1]+"$")
		}
		if err != nil {
			failure = errors.New("not played, since an earlier stage fails")
		}
		points := float64(int(4*left)/(len(tests)-i)) / 4 // in quarters, which add up exactly
		left -= points
		report.add(g.name+": "+test[1], points, err)
	}
	if failure == nil {
		program, failure = g.build("build", "./cmd/course")
	}
	play := func(stage string, points float64) {
		if picture := filepath.Join(g.handIn, g.name+"-failure.svg"); failure == nil {
			failure = g.execute(simulateLimit, ".", passed, program, "simulate", stage, picture)
		}
		report.add(g.name+": "+stage, points, failure)
	}
	play(calmStage, calmPoints)
	play("games with faults", faultsPoints)
	return nil
}

// build runs the go tool, with the student's file in place of the real one.
func (g grader) build(verb string, args ...string) (program string, err error) {
	theirs := filepath.Join(g.handIn, g.file)
	if info, err := os.Lstat(theirs); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("the hand-in has no file %s", g.file)
	}
	overlay, program := filepath.Join(g.scratch, "overlay.json"), filepath.Join(g.scratch, verb+".exe")
	list, err := json.Marshal(map[string]map[string]string{"Replace": {g.file: theirs}})
	if err := errors.Join(err, os.WriteFile(overlay, list, 0o600)); err != nil {
		return "", err
	}
	args = append([]string{verb, "-overlay", overlay, "-o", program}, args...)
	return program, g.execute(10*time.Minute, ".", "", "go", args...)
}

// execute fails unless a program exits well, in time, having printed a sign of success.
func (g grader) execute(limit time.Duration, dir, sign, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	var out head
	cmd.Dir, cmd.Env = filepath.Join(g.source, dir), append(os.Environ(), "GOPROXY=off")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &out, &out, time.Second
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return fmt.Errorf("stopped after %v: is there a loop that never ends?\n%s", limit, out)
	case err != nil:
		return fmt.Errorf("%s%w", out, err)
	case !strings.Contains(string(out), sign):
		return fmt.Errorf("it stopped before its end\n%s", out)
	}
	return nil
}

// head keeps the first megabyte, so that a print in an endless loop cannot fill the memory.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), 1<<20-len(*h))]...)
	return len(p), nil
}
