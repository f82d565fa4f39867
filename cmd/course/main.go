// Command course makes the students' copy of lanset, and grades what they hand in. Run
// it from the root of the source. docs/course.md has the assignments.
//
//	go run ./cmd/course handout DIR [ASSIGNMENT...]
//	go run ./cmd/course grade DIR [ASSIGNMENT...]
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
)

// An assignment is one file of the real source, less the bodies of its marked functions.
// Its directed tests are in the file of the same name that ends in _test.go.
type assignment struct{ name, file string }

var assignments = []assignment{
	{"order", "consensus/internal/eventlog/order.go"},
	{"finality", "consensus/internal/eventlog/finality.go"},
	{"deal", "consensus/internal/deal/beacon.go"},
	{"paxos", "consensus/internal/paxos/paxos.go"},
}

var errUsage = errors.New("usage: go run ./cmd/course handout|grade DIR [order finality deal paxos]")

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 3 && args[0] == "simulate" { // grade runs this, in a build with the student's file
		return simulate(args[1] == calmStage, args[2])
	}
	if len(args) < 2 {
		return errUsage
	}
	dir, names := args[1], args[2:]
	chosen := slices.DeleteFunc(slices.Clone(assignments), func(a assignment) bool {
		return len(names) > 0 && !slices.Contains(names, a.name)
	})
	if len(chosen) < len(names) {
		return errUsage
	}
	if _, err := os.Stat(chosen[0].file); err != nil {
		return errors.New("run this from the root of lanset's source")
	}
	switch args[0] {
	case "handout":
		return handout(".", dir, chosen)
	case "grade":
		report, err := grade(".", dir, chosen)
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	return errUsage
}
