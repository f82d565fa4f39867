package jsonl

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is the most bytes in one line of input.
const maxLine = 64 << 10

// Line is one line of input that is not blank.
type Line struct {
	Text string
	Err  error // set in place of Text, if the line is too long
}

// ReadLines sends each line of r, and closes the channel at the end of input. It
// takes any line ending, a byte-order mark, and the UTF-16 of Windows PowerShell.
func ReadLines(ctx context.Context, r io.Reader) <-chan Line {
	lines := make(chan Line)
	go func() {
		defer close(lines)
		in := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		var text []byte
		for more := true; more; {
			b, err := in.ReadByte()
			if more = err == nil; more && b != '\n' && b != '\r' {
				text = append(text[:min(len(text), maxLine)], b) // one byte too many marks a long line
				continue
			}
			// Files that were joined have a mark at the start of each.
			line := Line{Text: strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))}
			if len(text) > maxLine {
				line = Line{Err: fmt.Errorf("the line is longer than %d bytes", maxLine)}
			}
			if text = nil; line == (Line{}) {
				continue
			}
			select {
			case lines <- line:
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}
