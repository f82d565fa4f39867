// Package words puts numbers into English.
package words

import "fmt"

// Numbers names the sizes of a claim.
var Numbers = [...]string{"no", "one", "two", "three", "four", "five", "six"}

// Plural counts things, as in "1 card" and "3 cards".
func Plural(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}
