// Package verify checks transcripts of any game, and tells what they prove.
package verify

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/evening"
)

// The verdicts of verify.
const (
	verdictSound      = "sound"
	verdictSplit      = "split" // fewer than a majority carried on
	verdictUnfinished = "unfinished"
	verdictOtherGame  = "other-game" // which only that game can check
	verdictFault      = "fault"
)

// Reader plays a transcript by one game's rules.
type Reader func(transcript []byte) (Reading, error)

// OtherGame is a Reader's error for a file that is not its to judge. It goes on from the file's name.
type OtherGame string

func (o OtherGame) Error() string { return "it " + string(o) }

// Reading is what a game makes of a sound transcript.
type Reading struct {
	evening.Proof
	Unfinished bool
	Players    []Player
	View       json.RawMessage // a spectator's, at the end
	// In words, Scores come before the proof and Ending after it. Each is whole lines.
	Scores, Ending string
}

// findings are what verify tells of one file. docs/transcripts.md has the JSON.
type findings struct {
	Verdict string          `json:"verdict"`
	File    string          `json:"file"`
	Fault   string          `json:"fault,omitempty"`
	Table   string          `json:"table"`
	ID      string          `json:"id"`
	Hash    string          `json:"hash"`
	Keeper  string          `json:"keeper"`
	Steps   int             `json:"steps"`
	Epochs  int             `json:"epochs"`
	Players []Player        `json:"players"`
	Notes   []string        `json:"notes"`
	Parts   *parting        `json:"parts,omitempty"`
	View    json.RawMessage `json:"view,omitempty"`

	reading Reading
}

// Player is a seat in the last game, with the key that signed for it.
type Player struct {
	Name  string `json:"name"`
	Key   string `json:"key"`
	Score int    `json:"score"`
}

// parting is the first step at which a file differs from an earlier one of its table.
type parting struct {
	From string `json:"from"`
	Step int    `json:"step"`
}

// Files prints a verdict on each file, in words or as JSON. It returns the first
// reason why they do not prove one result.
func (read Reader) Files(w io.Writer, paths []string, asJSON bool) (failure error) {
	var checked []*findings
	for _, path := range paths {
		found := read.check(path)
		found.compare(checked)
		checked = append(checked, found)
		failure = cmp.Or(failure, found.failure())
		if !asJSON {
			found.print(w)
		} else if err := json.NewEncoder(w).Encode(found); err != nil {
			return err
		}
	}
	return failure
}

// check plays a file. One with a fault proves nothing, so nothing else is told of it.
func (read Reader) check(path string) *findings {
	f := &findings{Verdict: verdictFault, File: path, Players: []Player{}, Notes: []string{}}
	transcript, err := evening.Load(path)
	if err != nil {
		f.Fault = err.Error()
		return f
	}
	r, err := read(transcript)
	switch other, foreign := errors.AsType[OtherGame](err); {
	case foreign:
		f.Verdict, f.Fault = verdictOtherGame, path+" "+string(other)
		return f
	case err != nil:
		f.Fault = fmt.Sprintf("%s fails the check: %v", path, err)
		return f
	case r.Unfinished:
		f.Verdict, r.Proved = verdictUnfinished, r.Hashes[len(r.Hashes)-1]
	case r.ID != r.Opened:
		f.Verdict = verdictSplit
	default:
		f.Verdict = verdictSound
	}
	f.reading, f.Table, f.ID = r, seats.Clean(r.Name, engine.MaxChat), hex.EncodeToString(r.ID[:])
	f.Hash, f.Keeper = hex.EncodeToString(r.Proved[:]), hex.EncodeToString(r.KeeperKey[:])
	f.Steps, f.Epochs, f.View = len(r.Hashes), r.Epochs+1, r.View
	f.Players, f.Notes = append(f.Players, r.Players...), append(f.Notes, r.Notes...)
	return f
}

// compare notes where this file parts from an earlier one of the same table. One
// that only stops sooner tells the same story.
func (f *findings) compare(earlier []*findings) {
	for _, other := range earlier {
		if other.reading.Opened != f.reading.Opened {
			continue
		}
		ours, theirs := f.reading.Hashes, other.reading.Hashes
		for step := range min(len(ours), len(theirs)) {
			if ours[step] != theirs[step] {
				f.Parts = &parting{From: other.File, Step: step}
				return
			}
		}
	}
}

// failure is why this file makes verify exit with 1, or nil.
func (f *findings) failure() error {
	switch {
	case f.Fault != "":
		return errors.New(f.Fault)
	case f.Parts != nil:
		return fmt.Errorf("%s and %s tell different stories of one table: they part at step %d",
			f.Parts.From, f.File, f.Parts.Step)
	case f.Verdict == verdictUnfinished:
		return fmt.Errorf("%s is unfinished: it stops before the end of its last game, so it proves no result for it", f.File)
	}
	return nil
}

func (f *findings) print(w io.Writer) {
	if f.Fault != "" {
		fmt.Fprintf(w, "%s: %s\n", f.Verdict, f.Fault)
		return
	}
	fmt.Fprintf(w, "%s: table %q, id %.16s, %d steps in %d epochs\n", f.Verdict, f.Table, f.ID, f.Steps, f.Epochs)
	fmt.Fprint(w, f.reading.Scores)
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
	fmt.Fprint(w, f.reading.Ending)
}
