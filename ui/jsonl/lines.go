package jsonl

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"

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
		for more := true; more; {
			var line Line
			if line, more = readLine(in); line == (Line{}) {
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

func readLine(in *bufio.Reader) (line Line, more bool) {
	var text []byte
	for {
		b, err := in.ReadByte()
		if err == nil && b != '\n' && b != '\r' {
			if len(text) <= maxLine {
				text = append(text, b)
			}
		} else if len(text) > maxLine {
			return Line{Err: fmt.Errorf("the line is longer than %d bytes", maxLine)}, err == nil
		} else { // files that were joined have a mark at the start of each
			return Line{Text: string(bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))))}, err == nil
		}
	}
}
