package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"lanset/consensus/sim"
	"lanset/internal/smallfile"
)

const wifiPeers, wifiRaces = 8, 50

// playWiFi races on each bad network, and prints what it cost the players.
func (s *simulation) playWiFi(cmd *cobra.Command) error {
	for _, wifi := range sim.WiFis() {
		report, err := sim.Party(s.Seed, cmp.Or(s.Peers, wifiPeers), wifi, wifiRaces)
		if err := cmp.Or(err, cmd.Context().Err()); err != nil {
			return fmt.Errorf("%s: %w", wifi.Name, err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%-22s %v\n", wifi.Name, report)
	}
	return nil
}

func (s *simulation) playRaces(cmd *cobra.Command) error {
	won, err := sim.Races(cmd.Context(), s.Config, s.races, s.delay)
	if err != nil {
		return err
	}
	if s.asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(won)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), `Of %d races with p3 %v away, the faster reaction won
%6d by reaction time, as lanset orders them
%6d by a plain Lamport counter
%6d by arrival at a host, p1
`, won.Races, s.delay, won.Reaction, won.Counter, won.Arrival)
	return err
}

func (s *simulation) playScript(cmd *cobra.Command) error {
	script, err := smallfile.Read(s.script, sim.MaxScript)
	if err != nil {
		return err
	}
	played, held, err := sim.Script(script, s.Config)
	fmt.Fprint(cmd.OutOrStdout(), strings.Map(printable, played))
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", s.script, err)
	case held < s.expect:
		return fmt.Errorf("%s needs at least %d expect lines, and has %d", s.script, s.expect, held)
	case held > 0:
		cmd.PrintErrln("expect lines that held:", held)
	}
	return nil
}

// printable drops the control characters that a file's comments may hold.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\t' && r != '\n' {
		return -1
	}
	return r
}

// draw writes what was recorded, also of a run that failed, if a path is given.
func (s *simulation) draw(cmd *cobra.Command, path string, content func() []byte) error {
	switch lines, last := s.recording.Lines(), s.recording.Last; {
	case path == "":
	case lines == 0:
		cmd.PrintErrln(path, "is not written: the run had nothing to draw")
	default:
		if err := os.WriteFile(path, content(), 0o644); err != nil {
			return fmt.Errorf("cannot save the run: %w", err)
		}
		if lines > last {
			cmd.PrintErrf("%s has the last %d of %d lines; --last and --to choose others\n", path, last, lines)
		}
	}
	return nil
}
