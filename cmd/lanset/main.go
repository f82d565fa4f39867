// Command lanset is the card game Set, played in terminals across a LAN with no
// server.
package main

import "lanset/cmd/internal/cli"

func main() { cli.Main(newRootCommand()) }

var usagef = cli.Usagef
