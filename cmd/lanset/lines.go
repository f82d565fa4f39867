package main

import (
	"bufio"
	"bytes"
	"context"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is the most bytes in one line of input.
const maxLine = 64 << 10

// inputLine is one line that is not blank.
type inputLine struct {
	text    string
	tooLong bool // and then text is empty
}

// readLines sends each line of r, and closes the channel at the end of input. It
// takes any line ending, a byte-order mark, and the UTF-16 of Windows PowerShell.
func readLines(ctx context.Context, r io.Reader) <-chan inputLine {
	lines := make(chan inputLine)
	go func() {
		defer close(lines)
		in := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		for more := true; more; {
			var line inputLine
			if line, more = readLine(in); line == (inputLine{}) {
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

func readLine(in *bufio.Reader) (line inputLine, more bool) {
	var text []byte
	for {
		b, err := in.ReadByte()
		if err != nil || b == '\n' || b == '\r' {
			if !line.tooLong {
				// Files that were joined have a mark at the start of each.
				line.text = string(bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))))
			}
			return line, err == nil
		}
		if line.tooLong = len(text) == maxLine; !line.tooLong {
			text = append(text, b)
		}
	}
}
