package art

import (
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/paint"
)

// DigitRows is the height of a big digit.
const DigitRows = 3

const digitColumns = 4

// The digits and the minus sign, in half blocks and in plain characters.
var (
	blockDigits = [DigitRows]string{
		"█▀█ ▄█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█     ",
		"█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█  ▀▀ ",
		"▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀     ",
	}
	plainDigits = [DigitRows]string{
		" _       _   _       _   _   _   _   _      ",
		"| |  |   _|  _| |_| |_  |_    | |_| |_|  __ ",
		"|_|  |  |_   _|   |  _| |_|   | |_|  _|     ",
	}
)

// NumberWidth is the room that DrawNumber takes.
func NumberWidth(n int) int { return len(strconv.Itoa(n)) * digitColumns }

// DrawNumber draws a number in big digits at the top left of c.
func DrawNumber(c paint.Canvas, n int, style tcell.Style) {
	font := blockDigits
	if c.ASCII {
		font = plainDigits
	}
	for i, digit := range strconv.Itoa(n) {
		at := strings.IndexRune("0123456789-", digit)
		for y, row := range font {
			c.Print(i*digitColumns, y, string([]rune(row)[at*digitColumns:][:digitColumns]), style)
		}
	}
}
