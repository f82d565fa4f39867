// Package classjson runs a class with no screen: one JSON object a line, each way.
// docs/classroom.md has the format.
package classjson

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"lanset/internal/class"
	"lanset/ui/jsonl"
)

// request is one line from the teacher.
type request struct {
	class.Command
	Path  string
	On    *bool
	Size  *int
	Rules jsonl.Rules
}

// Run returns when the teacher leaves.
func Run(ctx context.Context, room class.Room, in io.Reader, w io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	out := bufio.NewWriter(w)
	report, lines, changed := jsonl.Writer{Out: out}, jsonl.ReadLines(ctx, in), room.Changed()
	door := room.Standings().Door
	if report.Listening(door.Addr); door.URL != "" {
		report.Web(door.URL)
	}

	var last, warning string
	for done := false; ; {
		s := room.Standings()
		line, _ := json.Marshal(struct { // plain data cannot fail
			Type string `json:"type"`
			class.Standings
		}{"class", s})
		if string(line) != last {
			last = string(line)
			_, _ = out.WriteString(last + "\n") // Flush reports a failed write
		}
		if s.Warning != warning && s.Warning != "" {
			report.Problem(s.Warning)
		}
		warning = s.Warning
		if err := out.Flush(); err != nil || done {
			return err
		}
		select {
		case <-ctx.Done():
			done = true
		case <-changed:
		case line, open := <-lines:
			err := line.Err
			if done = !open; open && err == nil {
				done, err = obey(room, line.Text, report)
			}
			if err != nil {
				report.Problem(err.Error())
			}
		}
	}
}

func obey(room class.Room, line string, report jsonl.Writer) (done bool, err error) {
	var r request
	if json.Unmarshal([]byte(line), &r) != nil {
		return false, errors.New(`the line is not one JSON object such as {"do":"rules","rules":{"mode":"chain"},"size":3}`)
	}
	c, now := r.Command, room.Standings()
	c.Do, c.On = class.Verb(strings.ToLower(strings.TrimSpace(string(c.Do)))), r.On == nil || *r.On
	switch c.Do {
	case "leave":
		return true, nil
	case "export":
		path, err := room.Export(r.Path)
		if err == nil {
			report.Saved(path)
		}
		return false, err
	case class.SetRules:
		if _, given := r.Rules[class.NoRule]; given {
			return false, errors.New(`unknown rule "players": the teacher starts the tables`)
		}
		c.Size = *cmp.Or(r.Size, &now.Size)
		if c.Rules, err = now.Rules.Amend(r.Rules); err != nil {
			return false, err
		}
	}
	return c.Do == class.Dismiss, room.Do(c)
}
