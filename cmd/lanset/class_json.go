package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"lanset/engine"
	"lanset/ui/jsonl"
)

// classLine is the standings as --json prints them. docs/classroom.md has the format.
type classLine struct {
	Type   string           `json:"type"`
	Name   string           `json:"name"`
	Size   int              `json:"size"`
	Mode   engine.Mode      `json:"mode"`
	Chat   bool             `json:"chat"`
	Tables []classTableLine `json:"tables"`
	Pupils []classPupilLine `json:"pupils"`
}

type classTableLine struct {
	Number  int      `json:"table"`
	Phase   string   `json:"phase"`
	Pupils  int      `json:"pupils"`
	Deck    int      `json:"deck"`
	Waiting []string `json:"waiting"`
}

type classPupilLine struct {
	Rank      int    `json:"rank"`
	Name      string `json:"name"`
	Table     int    `json:"table"`
	Status    string `json:"status"`
	Score     int    `json:"score"`
	Games     int    `json:"games"`
	Wins      int    `json:"wins"`
	FastestMS int64  `json:"fastest_ms"`
}

// classRequest is one line from the teacher.
type classRequest struct {
	Do    string
	Path  string
	Pupil string
	Name  string
	Into  string
	Table int
	Size  *int
	Rules jsonl.Rules
}

func (t teacher) line() classLine {
	s := t.Standings()
	line := classLine{"class", s.Name, s.Size, s.Rules.Mode, !s.Rules.NoChat, []classTableLine{}, []classPupilLine{}}
	for _, table := range s.Tables {
		line.Tables = append(line.Tables, classTableLine{table.Number, table.Phase, table.Pupils, table.Deck, append([]string{}, s.Waiting[table.Number]...)})
	}
	for _, p := range s.Pupils {
		line.Pupils = append(line.Pupils, classPupilLine{p.Rank, p.Name, p.Table, p.Status, p.Score, p.Games, p.Wins, p.Fastest.Milliseconds()})
	}
	return line
}

// runJSON returns when the teacher leaves.
func (t teacher) runJSON(ctx context.Context, in io.Reader, w io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	out := bufio.NewWriter(w)
	report, lines := jsonl.Writer{Out: out}, jsonl.ReadLines(ctx, in)
	report.Listening(t.Standings().Addr)
	if t.url != "" {
		report.Web(t.url)
	}

	var last classLine
	var warning string
	for done := false; ; {
		if line := t.line(); !reflect.DeepEqual(line, last) {
			last = line
			_ = json.NewEncoder(out).Encode(line) // Flush reports a failed write
		}
		now := t.Standings().Warning
		if now != warning && now != "" {
			report.Problem(now)
		}
		warning = now
		if err := out.Flush(); err != nil || done {
			return err
		}
		select {
		case <-ctx.Done():
			done = true
		case <-t.Changed():
		case line, open := <-lines:
			if done = !open; done {
				continue
			}
			request, err := parseClassRequest(line)
			if err == nil {
				done, err = t.obey(request, report)
			}
			if err != nil {
				report.Problem(err.Error())
			}
		}
	}
}

func parseClassRequest(line jsonl.Line) (request classRequest, err error) {
	if line.Err != nil {
		return request, line.Err
	}
	if json.Unmarshal([]byte(line.Text), &request) != nil {
		return request, errors.New(`the line is not one JSON object such as {"do":"rules","rules":{"mode":"chain"},"size":3}`)
	}
	request.Do = strings.ToLower(strings.TrimSpace(request.Do))
	return request, nil
}

func (t teacher) obey(request classRequest, report jsonl.Writer) (done bool, err error) {
	switch request.Do {
	case "start":
		return false, t.Start()
	case "end":
		return false, t.End()
	case "reseat":
		return false, t.Reseat()
	case "rules":
		now := t.Standings()
		rules, err := request.Rules.Amend(now.Rules, ruleOfTheTeacher)
		if err != nil {
			return false, err
		}
		return false, t.SetRules(rules, *cmp.Or(request.Size, &now.Size))
	case "carry-on":
		return false, t.CarryOn(request.Table)
	case "rename":
		return false, t.Rename(request.Pupil, request.Name)
	case "remove":
		return false, t.Remove(request.Pupil)
	case "merge":
		return false, t.Merge(request.Pupil, request.Into)
	case "move":
		return false, t.Move(request.Pupil, request.Table)
	case "export":
		path := cmp.Or(request.Path, t.csv)
		if err = t.save(path); err == nil {
			report.Saved(path)
		}
		return false, err
	case "dismiss":
		t.Dismiss()
		return true, nil
	case "leave":
		return true, nil
	}
	return false, fmt.Errorf("unknown action %.40q: do start, end, reseat, rules, carry-on, rename, remove, merge, move, export, dismiss or leave", request.Do)
}
