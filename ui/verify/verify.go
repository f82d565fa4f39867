// Package verify checks transcripts of Set, and tells what they prove.
package verify

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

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

// Files prints a verdict on each file, in words or as JSON. It returns the first
// reason why they do not prove one result.
func Files(w io.Writer, paths []string, asJSON bool) (failure error) {
	var checked []*findings
	for _, path := range paths {
		found := check(path)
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
func check(path string) *findings {
	f := &findings{Verdict: verdictFault, File: path, Players: []keyedScore{}, Notes: []string{}}
	transcript, err := evening.Load(path)
	if err != nil {
		f.Fault = err.Error()
		return f
	}
	e, err := evening.Read(transcript, nil)
	switch {
	case errors.Is(err, engine.ErrOtherGame):
		f.Verdict, f.Fault = verdictOtherGame, path+" is not of Set: check it with that game's own verify"
		return f
	case err != nil:
		f.Fault = fmt.Sprintf("%s fails the check: %v", path, err)
		return f
	case e.Unfinished():
		f.Verdict, e.Proved = verdictUnfinished, e.Hashes[len(e.Hashes)-1]
	case e.ID != e.Opened:
		f.Verdict = verdictSplit
	default:
		f.Verdict = verdictSound
	}
	f.evening, f.Table, f.ID = e, seats.Clean(e.Name, engine.MaxChat), hex.EncodeToString(e.ID[:])
	f.Hash, f.Keeper = hex.EncodeToString(e.Proved[:]), hex.EncodeToString(e.KeeperKey[:])
	f.Steps, f.Epochs, f.Notes = len(e.Hashes), e.Epochs+1, append(f.Notes, e.Notes...)
	for i, seat := range e.Games[len(e.Games)-1].View.Seats {
		if key := e.Peers[e.Last.Seats[i].Peer].Key; !seat.Removed {
			f.Players = append(f.Players, keyedScore{seat.Name, hex.EncodeToString(key[:]), seat.Score})
		}
	}
	return f
}

// compare notes where this file parts from an earlier one of the same table. One
// that only stops sooner tells the same story.
func (f *findings) compare(earlier []*findings) {
	for _, other := range earlier {
		if other.evening.Opened != f.evening.Opened {
			continue
		}
		ours, theirs := f.evening.Hashes, other.evening.Hashes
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
		if !seat.Played && view.Phase != engine.Lobby {
			continue
		}
		var remarks string
		if seat.Team > 0 {
			remarks += fmt.Sprintf(" (team %d)", seat.Team)
		}
		if slices.Contains(winners, i) {
			remarks += " (winner)"
		}
		if seat.Bot != "" {
			remarks += " (bot)"
		}
		fmt.Fprintf(w, "%5d  %s%s\n", seat.Score, seat.Name, remarks)
	}
}
