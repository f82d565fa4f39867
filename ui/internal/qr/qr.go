// Package qr draws a QR code on a terminal.
package qr

import (
	"github.com/gdamore/tcell/v2"
	qrcode "github.com/skip2/go-qrcode"

	"lanset/ui/internal/paint"
)

// Draw puts a URL's code at the right of an area, and returns its width: 0 if it
// does not fit. The code is black on white whatever the terminal's theme, two
// modules to a cell, or with no block characters two cells to a module.
func Draw(c paint.Canvas, url string) (width int) {
	code, err := qrcode.New(url, qrcode.Low)
	if err != nil || c.Colours == 0 {
		return 0
	}
	modules := code.Bitmap() // with the quiet zone
	n := len(modules)
	w, h := n, (n+1)/2
	if c.ASCII {
		w, h = 2*n, n
	}
	if w > c.W || h > c.H {
		return 0
	}
	colour := func(x, y int) tcell.Color {
		if y < n && modules[y][x] {
			return c.Pick(0x000000, 16, 0)
		}
		return c.Pick(0xffffff, 231, 15)
	}
	for y := range h {
		for x := range w {
			if c.ASCII {
				c.Cell(c.W-w+x, y, " ", tcell.StyleDefault.Background(colour(x/2, y)))
			} else {
				c.Cell(c.W-w+x, y, "▄", tcell.StyleDefault.Background(colour(x, 2*y)).Foreground(colour(x, 2*y+1)))
			}
		}
	}
	return w
}
