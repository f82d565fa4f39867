package terminal

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/text/encoding/charmap"
)

// Locale returns the locale that decides the character set, such as "de_DE.UTF-8".
func Locale() string { return cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")) }

// spelling evens out the names of a character set: "ISO 8859-1", "iso88591".
var spelling = strings.NewReplacer("-", "", "_", "", " ", "", "windows", "cp", "ibm code page", "cp", "ibm", "cp")

// registerCharset teaches tcell the locale's character set. Every one of a byte
// a character is known. For any other, the screen keeps to ASCII.
func registerCharset(locale string) {
	locale, _, _ = strings.Cut(locale, "@")
	_, name, named := strings.Cut(locale, ".")
	if !named || tcell.GetEncoding(name) != nil {
		return
	}
	plain := spelling.Replace(strings.ToLower(name))
	charset := cmp.Or(tcell.GetEncoding(plain), tcell.GetEncoding("ASCII"))
	for _, known := range charmap.All {
		if spelling.Replace(strings.ToLower(fmt.Sprint(known))) == plain {
			charset = known
		}
	}
	tcell.RegisterEncoding(name, charset)
}
