package main

import "github.com/spf13/cobra"

// A double click in Windows Explorer opens the home screen. Cobra would print
// "This is a command line tool" and exit.
func init() { cobra.MousetrapHelpText = "" }
