// Package words puts numbers and lists into English.
package words

import (
	"fmt"
	"strings"
)

// Numbers names the sizes of a claim.
var Numbers = [...]string{"no", "one", "two", "three", "four", "five", "six"}

// Plural counts things, as in "1 card" and "3 cards".
func Plural(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// List joins words, as in "a, b or c".
func List(words []string, and string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + and + " " + words[last]
}
