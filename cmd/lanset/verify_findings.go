package main

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/internal/evening"
)

// The verdicts of verify.
const (
	verdictSound      = "sound"
	verdictSplit      = "split" // fewer than a majority carried on
	verdictUnfinished = "unfinished"
	verdictFault      = "fault"
)

// findings are what verify tells of one file. docs/transcripts.md has the JSON.
type findings struct {
	Verdict string       `json:"verdict"`
	File    string       `json:"file"`
	Fault   string       `json:"fault,omitempty"`
	Table   string       `json:"table"`
	ID      string       `json:"id"`
	Hash    string       `json:"hash"`
	Keeper  string       `json:"keeper"`
	Steps   int          `json:"steps"`
	Epochs  int          `json:"epochs"`
	Players []keyedScore `json:"players"`
	Notes   []string     `json:"notes"`
	Parts   *parting     `json:"parts,omitempty"`

	evening evening.Evening
	hashes  [][32]byte // by step
	peers   []consensus.PeerInfo
	proved  int // finished games whose epoch has closed
}

// keyedScore is a seat in the last game, with the key that signed for it.
type keyedScore struct {
	Name  string `json:"name"`
	Key   string `json:"key"`
	Score int    `json:"score"`
}

// parting is the first step at which a file differs from an earlier one of its table.
type parting struct {
	From string `json:"from"`
	Step int    `json:"step"`
}

// checkTranscript plays a file. One with a fault proves nothing, so nothing else is told of it.
func checkTranscript(path string) *findings {
	fault := func(err error) *findings {
		return &findings{Verdict: verdictFault, File: path, Fault: err.Error(), Players: []keyedScore{}, Notes: []string{}}
	}
	transcript, err := readTranscript(path)
	if err != nil {
		return fault(err)
	}
	f := &findings{Verdict: verdictSound, File: path, Players: []keyedScore{}, Notes: []string{}}
	e, err := evening.Read(transcript, f.visit)
	switch {
	case errors.Is(err, table.ErrUnfinished):
		f.Verdict, f.Hash = verdictUnfinished, hex.EncodeToString(f.hashes[len(f.hashes)-1][:])
	case err != nil:
		return fault(fmt.Errorf("%s fails the check: %w", path, err))
	case e.Split():
		f.Verdict = verdictSplit
	}
	f.evening, f.Table, f.ID = e, engine.Clean(e.Name, engine.MaxChat), hex.EncodeToString(e.ID[:])
	f.Keeper, f.Steps = hex.EncodeToString(e.KeeperKey[:]), len(f.hashes)
	for _, seat := range e.Games[len(e.Games)-1].View.Seats {
		if !seat.Removed {
			f.Players = append(f.Players, keyedScore{seat.Name, hex.EncodeToString(f.peers[seat.Peer].Key[:]), seat.Score})
		}
	}
	return f
}

func (f *findings) visit(frame table.Frame) {
	step := frame.Step
	f.hashes, f.peers = append(f.hashes, step.Hash), step.Peers
	if step.Peer < 0 {
		f.Epochs++
		// Chat and goodbyes follow a game's end, and differ by when each file was
		// saved. The step that closes the game's epoch is the same in all.
		if finished := frame.Match.Finished(); finished > f.proved {
			f.proved, f.Hash = finished, hex.EncodeToString(step.Hash[:])
		}
	}
	for _, note := range step.Notes {
		text := note.Text
		if note.Peer >= 0 && note.Peer < len(step.Peers) {
			text = engine.Clean(step.Peers[note.Peer].Name, engine.MaxName) + " " + text
		}
		f.Notes = append(f.Notes, fmt.Sprintf("note at step %d: %s", step.Number, text))
	}
}

// compare notes where this file parts from an earlier one of the same table. One
// that only stops sooner tells the same story.
func (f *findings) compare(earlier []*findings) {
	for _, other := range earlier {
		if other.evening.Opened != f.evening.Opened {
			continue
		}
		for step := range min(len(f.hashes), len(other.hashes)) {
			if f.hashes[step] != other.hashes[step] {
				f.Parts = &parting{From: other.File, Step: step}
				return
			}
		}
	}
}

// failure is why this file makes verify exit with 1, or nil.
func (f *findings) failure() error {
	switch {
	case f.Verdict == verdictFault:
		return errors.New(f.Fault)
	case f.Parts != nil:
		return fmt.Errorf("%s and %s tell different stories of one table: they part at step %d", f.Parts.From, f.File, f.Parts.Step)
	case f.Verdict == verdictUnfinished:
		return fmt.Errorf("%s is unfinished: it stops before the end of its last game, so it proves no result for that game", f.File)
	}
	return nil
}

func (f *findings) print(w io.Writer) {
	if f.Verdict == verdictFault {
		fmt.Fprintf(w, "%s: %s\n", f.Verdict, f.Fault)
		return
	}
	fmt.Fprintf(w, "%s: table %q, id %.16s, %d steps in %d epochs\n", f.Verdict, f.Table, f.ID, f.Steps, f.Epochs)
	for _, game := range f.evening.Games {
		printScores(w, game.View)
	}
	for _, note := range f.Notes {
		fmt.Fprintln(w, note)
	}
	if f.Verdict == verdictSplit {
		fmt.Fprintln(w, "Fewer than a majority carried on, so only they vouch for what followed.")
	}
	fmt.Fprintf(w, "file    %s\nhash    %s\nkeeper  %s\n", f.File, f.Hash, f.Keeper)
	for _, p := range f.Players {
		fmt.Fprintf(w, "key     %s  %s\n", p.Key, p.Name)
	}
	if f.Parts != nil {
		fmt.Fprintf(w, "It parts from %s at step %d.\n", f.Parts.From, f.Parts.Step)
	}
}

func printScores(w io.Writer, view engine.View) {
	var winners []int
	var ending string
	if view.Result == nil {
		ending = " (unfinished)"
	} else if winners = view.Result.Winners; view.Result.Early {
		ending = " (ended early)"
	}
	fmt.Fprintf(w, "game %d: %s%s\n", view.Game, view.Rules.Summary(), ending)
	for i, seat := range view.Seats {
		var remarks string
		if slices.Contains(winners, i) {
			remarks += " (winner)"
		}
		if seat.Bot != "" {
			remarks += " (bot)"
		}
		fmt.Fprintf(w, "%5d  %s%s\n", seat.Score, seat.Name, remarks)
	}
}
