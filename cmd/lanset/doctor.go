package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"lanset/cmd/internal/cli"
	"lanset/p2p/doctor"
)

// The smallest terminal that every screen fits.
const needColumns, needRows = 80, 24

// findingLine is one line of --json.
type findingLine struct {
	Check string `json:"check"`
	doctor.Finding
}

func newDoctorCommand() *cobra.Command {
	var (
		cfg    doctor.Config
		dir    dataDir
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "doctor [TABLE or HOST:PORT]",
		Short: "Check this machine, or the path to a table, and say what to mend",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			out, failed := cmd.OutOrStdout(), false
			tell := func(check string, f doctor.Finding) {
				failed = failed || f.Grade == doctor.Failure
				if asJSON {
					_ = json.NewEncoder(out).Encode(findingLine{check, f}) // the exit code still tells
					return
				}
				printHanging(out, fmt.Sprintf("%-5s %-12s", f.Grade, check), f.Text)
				for _, advice := range f.Advice {
					printHanging(out, "      -", advice)
				}
			}
			cfg.DataDir = dir.path()
			if len(args) > 0 {
				err = doctor.Remote(cmd.Context(), cfg, strings.Join(args, " "), tell)
			} else if err = doctor.Local(cmd.Context(), cfg, tell); err == nil {
				tell("terminal", checkTerminal(out))
			}
			if err == nil && failed {
				return cli.ErrReported
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&cfg.Listen, "listen", "", "check only `HOST:PORT`, as a game given this flag would use")
	flags.BoolVar(&cfg.NoMDNS, "no-mdns", false, "send no multicast, and skip its checks")
	flags.StringVar(&cfg.Password, "password", "", "the table's password, to check it")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object per check")
	dir.addFlag(cmd)
	return cmd
}

// printHanging wraps text beside a head.
func printHanging(w io.Writer, head, text string) {
	line := head
	for word := range strings.FieldsSeq(text) {
		if len(line) > len(head) && len(line)+1+len(word) >= needColumns {
			fmt.Fprintln(w, line)
			line = strings.Repeat(" ", len(head))
		}
		line += " " + word
	}
	fmt.Fprintln(w, line)
}

func checkTerminal(out io.Writer) doctor.Finding {
	f := doctor.Finding{Grade: doctor.Warning}
	if !cli.IsTerminal(out) {
		f.Text = "the output is not a terminal"
		f.Advice = []string{"The screens need one. --plain and --json work without."}
		return f
	}
	columns, rows, _ := term.GetSize(int(out.(*os.File).Fd())) // an unknown size is too small
	kind := os.Getenv("TERM")
	f.Text = fmt.Sprintf("%dx%d", columns, rows)
	if kind != "" {
		f.Text += ", TERM=" + kind
	}
	switch {
	case kind == "dumb":
		f.Advice = []string{"This terminal cannot draw the screens. Use another, or --plain."}
	case columns < needColumns || rows < needRows:
		f.Advice = []string{fmt.Sprintf("Make the window at least %dx%d, or its font smaller.", needColumns, needRows)}
	case os.Getenv("NO_COLOR") != "":
		f.Grade, f.Text = doctor.OK, f.Text+"; NO_COLOR is set, so cards are drawn in plain characters"
	default:
		f.Grade = doctor.OK
	}
	return f
}
