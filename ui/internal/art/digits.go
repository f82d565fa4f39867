package art

import (
	"strconv"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/paint"
)

// DigitRows and DigitColumns are the pitch of a big digit.
const DigitRows, DigitColumns = 3, 4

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
func NumberWidth(n int) int { return len(strconv.Itoa(n)) * DigitColumns }

// DrawNumber draws a number in big digits at the top left of c.
func DrawNumber(c paint.Canvas, n int, style tcell.Style) {
	font := blockDigits
	if c.ASCII {
		font = plainDigits
	}
	for i, digit := range strconv.Itoa(n) {
		at := int(digit - '0')
		if digit == '-' {
			at = 10
		}
		for y, row := range font {
			c.Print(i*DigitColumns, y, string([]rune(row)[at*DigitColumns:][:DigitColumns]), style)
		}
	}
}
